package main

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/registry"
)

func TestAllThreeFilesWork(t *testing.T) {
	const reviews = "../data/en-reviews.csv"
	ctx, folder := t.Context(), filepath.Join(t.TempDir(), "out")
	if err := run(ctx, t.Output(), reviews, reviews, folder); err != nil {
		t.Fatal(err)
	}
	vectors, err1 := embeddings.ReadFile(ctx, filepath.Join(folder, "vectors.txt"), embeddings.Filter{})
	polarities, err2 := lexicon.ReadFile(filepath.Join(folder, "lexicon.tsv"))
	model, err3 := registry.LoadFile(filepath.Join(folder, "pmi-rae.affect"))
	if err := errors.Join(err1, err2, err3); err != nil {
		t.Fatal(err)
	}
	if _, ok := vectors.Lookup("good"); !ok || polarities["good"] <= 0 || polarities["terrible"] >= 0 {
		t.Errorf("the vectors are of %q, and the lexicon is %v", vectors.Vocabulary.Words(), polarities)
	}
	for text, label := range map[string]string{"good and friendly": "positive", "terrible and rude": "negative"} {
		if p, err := model.Predict(ctx, emotion.Document{Text: text}); err != nil || p.Label != label {
			t.Errorf("%q: %v, %v", text, p, err)
		}
	}
}
