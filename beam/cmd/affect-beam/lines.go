package main

import (
	"bufio"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	affectbeam "github.com/affect/affect/beam"
	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/terminal"
	"github.com/affect/affect/lexicon"
)

func init() {
	register.DoFn3x0[string, func(emotion.Document), func(affectbeam.Rejected)](&parseFn{})
	register.DoFn3x1[context.Context, int, func(*string) bool, error](&writeFn{})
	register.Function1x2(formatTagged)
	register.Function1x2(formatRejected)
	register.Function2x2(gatherEntry)
	register.Function2x2(formatLexicon)
	register.Emitter1[emotion.Document]()
	register.Iter1[entry]()
	register.Iter1[string]()
}

// parseFn reads a line as the affect command would.
type parseFn struct {
	Format dataset.Format
	Fields []string // those that the job reads; nil is all
}

func (f *parseFn) ProcessElement(line string, emit func(emotion.Document), reject func(affectbeam.Rejected)) {
	if strings.TrimSpace(line) == "" {
		return
	}
	o := dataset.Options{Format: f.Format, Fields: f.Fields, Unlabeled: true}
	for row, err := range dataset.RowsFrom(strings.NewReader(line), "input", o) {
		if bad, ok := errors.AsType[*dataset.RowError](err); ok {
			err = bad.Err // its line number is not the file's
		}
		if err != nil {
			reject(affectbeam.Rejected{Document: emotion.Document{Text: line}, Reason: err.Error()})
		} else {
			emit(row.Document)
		}
	}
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
	if !strings.Contains(f.Path, "://") {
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
