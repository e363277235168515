package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
)

func TestParts(t *testing.T) {
	err := errors.Join(
		emotiontest.TestTokenizer(Stems{}),
		emotiontest.TestSentenceEncoder(Peak{}),
		emotiontest.TestDocumentEncoder(Peak{}),
		emotiontest.TestSideSource(Traffic{}),
	)
	if err != nil {
		t.Fatal(err)
	}
}

// Only the plugin's tokenizer makes these words the ones seen in training.
func TestTrainSaveLoadAndExplain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.affect")
	if err := train(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	for cue, label := range map[string]string{"Rudeness": "anger", "excellence": "joy", "loneliness": "sadness"} {
		text := "room " + cue
		why, err := explain(t.Context(), path, text)
		if err != nil {
			t.Fatal(err)
		}
		top := slices.MaxFunc(why.Tokens, func(a, b emotion.Span) int { return cmp.Compare(a.Weight, b.Weight) })
		if why.Label != label || text[top.Start:top.End] != cue || why.Sources[0].Source != "traffic" {
			t.Errorf("%q: got %+v", text, why)
		}
	}
}
