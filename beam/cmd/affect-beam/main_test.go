package main

import (
	"encoding/json/v2"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/ptest"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/registry"
)

func TestMain(m *testing.M) { ptest.MainWithDefault(m, "prism") }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func file(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func TestTag(t *testing.T) {
	model := must(must(registry.Preset("ngram")).Fit(t.Context(), []emotion.Example{
		{Document: emotion.Document{Text: "很好"}, Label: "up"}, {Document: emotion.Document{Text: "太差"}, Label: "down"},
	}, emotion.Training{}))
	j := job{kind: "tag", format: "jsonl", model: file(t, ""), output: file(t, "older"),
		input: file(t, "\uFEFF{\"id\":7,\"Review\":\"太差\",\"time\":\"soon\"}\r\n\r\n{\"text\":oops}\r\n")}
	if err := errors.Join(registry.SaveFile(j.model, model), j.run(t.Context())); err != nil {
		t.Fatal(err)
	}
	var got struct {
		ID, Text string
		emotion.Prediction
	}
	want := must(model.Predict(t.Context(), emotion.Document{Text: "太差"}))
	if err := json.Unmarshal([]byte(read(j.output)), &got, json.MatchCaseInsensitiveNames(true)); err != nil || got.ID != "7" || got.Text != "太差" || got.Label != want.Label || !maps.Equal(got.Scores, want.Scores) {
		t.Errorf("got %s, want %+v", read(j.output), want)
	}
	if rejects := read(j.output + ".rejects.jsonl"); strings.Count(rejects, "\n") != 1 || !strings.Contains(rejects, "oops") {
		t.Errorf("rejected %q", rejects)
	}
}

func TestLexicon(t *testing.T) {
	j := job{kind: "lexicon", format: "lines", tokenizer: "unicode", positive: file(t, "bullish\n"), output: file(t, ""), rejects: file(t, "older"),
		input: file(t, strings.Repeat("bullish rally\nbad slump\n", 6))}
	if err := j.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	var want strings.Builder
	words := must(lexicon.PMI{Positive: []string{"bullish"}}.Build(t.Context(), dataset.Texts(j.input, dataset.Options{Format: dataset.Lines})))
	if err := words.Write(&want); err != nil || len(words) != 4 || read(j.output) != want.String() || read(j.rejects) != "" {
		t.Errorf("got %q and rejected %q, want %q", read(j.output), read(j.rejects), want.String())
	}

	j.input = file(t, "no seeds\n")
	if err := j.run(t.Context()); err == nil || read(j.output) != want.String() {
		t.Errorf("a run without seeds gave %v, and left %q of the older file", err, read(j.output))
	}
}

func TestMistakesAreFoundBeforeRunning(t *testing.T) {
	input, output := file(t, "good"), file(t, "")
	for want, j := range map[string]job{
		"--job must":      {},
		"needs --model":   {kind: "tag", format: "lines", input: input, output: output},
		"would destroy":   {kind: "lexicon", format: "lines", input: input + "*", output: input},
		"no file matches": {kind: "lexicon", format: "lines", input: input + "-*", output: output},
		"model":           {kind: "tag", format: "lines", input: input, output: output, model: file(t, "text")},
		"one tokenizer":   {kind: "lexicon", format: "lines", input: input, output: output, tokenizer: "words"},
	} {
		if err := j.run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
