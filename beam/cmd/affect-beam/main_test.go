package main

import (
	"encoding/json/v2"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/ptest"

	affectbeam "github.com/affect/affect/beam"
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

func TestDatesFollowTheOrderOfTheirFile(t *testing.T) {
	row := func(date string) string { return `{"text":"good","time":"` + date + "\"}\n" }
	for _, c := range []struct {
		date, other string
		given       dataset.DateOrder
		want        string
	}{
		{"03/04/2024", "25/04/2024", "", "2024-04-03"},
		{"03/04/2024", "04/25/2024", "", "2024-03-04"},
		{"03.04.2024", "04.25.2024", "", "2024-03-04"},
		{"03/04/2024", "2024-01-01", dataset.MonthFirst, "2024-03-04"},
		{"03/04/2024", "2024-01-01", "", `column "time": "03/04/2024": the order of day, month and year is ambiguous; give --date_order`},
		{"soon", "2024-01-01", "", `column "time": "soon": not a date; write it like 2012-03-01T10:30:00+08:00`},
	} {
		var got string
		parse := parseFn{Format: dataset.JSONL, Fields: []string{"text", "time"}, DateOrder: c.given}
		err := parse.ProcessElement(t.Context(), file(t, "{oops}\n"+row(c.other)+row(c.date)), row(c.date),
			func(doc emotion.Document) { got = doc.Time.Format(time.DateOnly) }, func(r affectbeam.Rejected) { got = r.Reason })
		if err != nil || got != c.want {
			t.Errorf("%s beside %s: got %q and %v, want %q", c.date, c.other, got, err, c.want)
		}
	}
}

func TestWorkersGetThisVeryProgram(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("workers run Linux")
	}
	defer func(was string) { *jobopts.WorkerBinary = was }(*jobopts.WorkerBinary)
	for given, want := range map[string]string{"": must(os.Executable()), "another": "another"} {
		*jobopts.WorkerBinary = given
		_ = job{}.run(t.Context())
		if *jobopts.WorkerBinary != want {
			t.Errorf("given %q, workers get %q, not %q", given, *jobopts.WorkerBinary, want)
		}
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
		"--date_order":    {kind: "lexicon", format: "lines", input: input, output: output, dateOrder: "day"},
		"absent/words":    {kind: "lexicon", format: "lines", input: input, output: filepath.Join(t.TempDir(), "absent/words")},
		"absent/rejects":  {kind: "lexicon", format: "lines", input: input, output: output, rejects: filepath.Join(t.TempDir(), "absent/rejects")},
		"of its own":      {kind: "lexicon", format: "lines", input: input, output: "words", rejects: "./words"},
		"one tokenizer":   {kind: "lexicon", format: "lines", input: input, output: output, tokenizer: "words"},
	} {
		if err := j.run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
