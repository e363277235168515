package registry_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/internal/modelfile"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/store"
)

// skipsNames reports whether a model takes no notice of a @name.
func skipsNames(t *testing.T, model emotion.Model) bool {
	score := func(text string) float64 {
		return check(model.Predict(t.Context(), emotion.Document{Text: text})).Scores["joy"]
	}
	return score("room @好-happy") == score("room")
}

func TestOnlyNewModelsTakeTheNewNormalForm(t *testing.T) {
	examples := emotiontest.Examples()
	for _, name := range []string{"ngram", "ngram-learned", "network", "topic", "blend"} {
		path := filepath.Join("testdata/v1", name)
		old := check(registry.LoadFile(path + ".affect")).(*emotion.Trained)
		further := check(old.Scorer().Family().Fit(t.Context(), examples, emotion.Training{From: old, Epochs: 1}))
		if skipsNames(t, check(registry.Load(bytes.NewReader(saved(t, further))))) {
			t.Errorf("%s reads text differently after further training", name)
		}
	}
	fresh := check(check(registry.Preset("ngram")).Fit(t.Context(), examples, emotion.Training{}))
	if !skipsNames(t, check(registry.Load(bytes.NewReader(saved(t, fresh))))) {
		t.Error("a new model reads names")
	}
}

func TestVersion1SpecsAreMigrated(t *testing.T) {
	for old, want := range map[string]string{
		"{type: ngram, tokenizer: jieba}":                             "{type: ngram, tokenizer: {type: jieba, form: v1}}",
		"{type: blend, members: [{tokenizer: {type: gse, a: b}}]}":    "{type: blend, members: [{tokenizer: {type: gse, a: b, form: v1}}]}",
		"{type: network, sources: [{type: lexicon}]}":                 "{type: network, sources: [{type: lexicon}], tokenizer: {type: unicode, form: v1}}",
		"{type: network, sources: [{type: votes}]}":                   "{type: network, sources: [{type: votes}]}",
		"{type: ngram, tokenizer: {type: stems, tokenizer: learned}}": "{type: ngram, tokenizer: {type: stems, tokenizer: {type: learned, form: v1}}}",
	} {
		var file bytes.Buffer
		if err := modelfile.Write(&file, modelfile.Header{Spec: old, Target: "{}"}, store.New()); err != nil {
			t.Fatal(err)
		}
		first := strings.Replace(file.String(), `"version":"2"`, `"version":"1"`, 1)
		if got := check(registry.Inspect(strings.NewReader(first))).Spec; strings.TrimSpace(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
