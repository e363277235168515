package fusion_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/registry"
)

// The labelled texts lack the words asked about, so only the lexicon can know them.
func TestLexiconKnowsWordsThatHaveNoLabels(t *testing.T) {
	var examples []emotion.Example
	for range 100 {
		examples = append(examples,
			emotion.Example{Text: "good", Label: "up"},
			emotion.Example{Text: "bad", Label: "down"})
	}
	unlabeled := func(yield func(string, error) bool) {
		for range 50 {
			if !yield("good roomy", nil) || !yield("bad damp", nil) {
				return
			}
		}
	}
	file := filepath.Join(t.TempDir(), "words.tsv")
	for name, test := range map[string]struct {
		source   fusion.Lexicon
		training emotion.Training
	}{
		"learned": {training: emotion.Training{Unlabeled: unlabeled}},
		"given":   {source: fusion.Lexicon{Lexicon: lexicon.FromLists([]string{"Good", "roomy"}, []string{"bad", "damp"})}},
		"file":    {source: fusion.Lexicon{File: file}},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			check(os.WriteFile(file, []byte("good\t1\nroomy\t1\nbad\t-1\ndamp\t-1\n"), 0o600))
			test.training.AllRows, test.training.Epochs = true, 60
			model, err := emotion.Network{Classifier: fusion.Softmax{}, Sources: []emotion.SideSource{test.source}}.Fit(t.Context(), examples, test.training)
			check(err)
			var saved bytes.Buffer
			check(registry.Save(&saved, model))
			check(os.Remove(file))
			loaded, err := registry.Load(&saved)
			check(err)
			for text, want := range map[string]string{"roomy": "up", "damp": "down", "not roomy": "down"} {
				before, err := model.Predict(t.Context(), emotion.Document{Text: text})
				check(err)
				after, err := loaded.Predict(t.Context(), emotion.Document{Text: text})
				check(err)
				if before.Label != want || !maps.Equal(before.Scores, after.Scores) {
					t.Errorf("%q: got %v, and %v once loaded; want %s", text, before, after, want)
				}
			}
		})
	}
}

func TestLexiconFallsBackOnTheSeeds(t *testing.T) {
	examples := []emotion.Example{{Text: "a", Label: "x"}, {Text: "b", Label: "y"}}
	notices := ""
	training := emotion.Training{Epochs: 1, Notice: func(s string) { notices += s }}
	_, err := emotion.Network{Classifier: fusion.Softmax{}, Sources: []emotion.SideSource{fusion.Lexicon{}}}.Fit(t.Context(), examples, training)
	if err != nil || !strings.Contains(notices, "built-in") {
		t.Errorf("got %v and the notices %q", err, notices)
	}
}
