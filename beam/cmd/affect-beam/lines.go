package main

import (
	"bufio"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	affectbeam "github.com/affect/affect/beam"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/terminal"
	"github.com/affect/affect/lexicon"
)

func init() {
	register.DoFn3x1[context.Context, int, func(*string) bool, error](&writeFn{})
	register.Function1x2(formatTagged)
	register.Function1x2(formatRejected)
	register.Function2x2(gatherEntry)
	register.Function2x2(formatLexicon)
	register.Iter1[entry]()
	register.Iter1[string]()
}

// formatTagged includes the text, since a pipeline does not keep the rows' order.
func formatTagged(t affectbeam.Tagged) (string, error) {
	p := t.Prediction
	return jsonLine(struct {
		ID     string             `json:"id,omitempty"`
		Label  string             `json:"label"`
		Labels []string           `json:"labels,omitempty"`
		Scores map[string]float64 `json:"scores"`
		Rating *float64           `json:"rating,omitempty"`
		Text   string             `json:"text"`
	}{t.Document.ID, p.Label, p.Labels, p.Scores, p.Rating, t.Document.Text})
}

func formatRejected(r affectbeam.Rejected) (string, error) {
	return jsonLine(struct {
		ID    string `json:"id,omitempty"`
		Error string `json:"error"`
		Text  string `json:"text"`
	}{r.Document.ID, r.Reason, r.Document.Text})
}

func jsonLine(value any) (string, error) {
	line, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return string(terminal.EscapeJSON(line)) + "\n", err
}

type entry struct {
	Word     string
	Polarity float64
}

func gatherEntry(word string, polarity float64) (int, entry) { return 0, entry{word, polarity} }

func formatLexicon(_ int, next func(*entry) bool) (string, error) {
	words := lexicon.Lexicon{}
	for one := (entry{}); next(&one); {
		words[one.Word] = one.Polarity
	}
	var text strings.Builder
	err := words.Write(&text)
	return text.String(), err
}

// write joins texts in one file. Unlike textio.Write, it replaces a local file
// atomically, and does so even when there are no texts.
func write(s beam.Scope, path string, texts beam.PCollection) {
	s = s.Scope("write")
	texts = beam.Flatten(s, texts, beam.Create(s, ""))
	beam.ParDo0(s, &writeFn{path}, beam.GroupByKey(s, beam.AddFixedKey(s, texts)))
}

type writeFn struct{ Path string }

func (f *writeFn) ProcessElement(ctx context.Context, _ int, next func(*string) bool) error {
	writeAll := func(w io.Writer) error {
		out := bufio.NewWriter(w)
		for text := ""; next(&text); {
			if _, err := out.WriteString(text); err != nil {
				return err
			}
		}
		return out.Flush()
	}
	if isLocal(f.Path) {
		return atomicfile.Write(f.Path, writeAll)
	}
	files, err := filesystem.New(ctx, f.Path)
	if err != nil {
		return err
	}
	defer files.Close()
	object, err := files.OpenWrite(ctx, f.Path)
	if err != nil {
		return err
	}
	if err := writeAll(object); err != nil {
		return err // without Close, which would publish the part written
	}
	return object.Close()
}

func isLocal(path string) bool { return !strings.Contains(path, "://") }

// checkOutput finds what would otherwise fail at the end of the job.
func checkOutput(ctx context.Context, path string) error {
	if isLocal(path) {
		return atomicfile.Check(path)
	}
	files, err := filesystem.New(ctx, path)
	if err != nil {
		return err
	}
	return files.Close()
}
