package main

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/registry"
)

func TestAllThreeFilesWork(t *testing.T) {
	if testing.Short() {
		t.Skip("trains a network")
	}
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
	set, err := dataset.Read(ctx, reviews, dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if metrics, err := emotion.Evaluate(ctx, model, set.Examples); err != nil || metrics.Accuracy < 0.9 {
		t.Errorf("accuracy on the training rows is %v (%v)", metrics.Accuracy, err)
	}
}
