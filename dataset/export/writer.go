// Package export writes predictions, one row for each row of input.
package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

// Format is a kind of output.
type Format string

// The formats that can be written.
const (
	Table Format = "table" // aligned text, for people
	JSONL Format = "jsonl"
	CSV   Format = "csv"
)

const bufferBytes = 64 << 10

// Options say how to write predictions.
type Options struct {
	Format     Format   // JSONL, CSV or Table
	Labels     []string // the model's, in the order to write their scores
	MultiLabel bool     // write the labels that hold, even where none does
	Carry      bool     // write the input's columns too
	Width      int      // of a table, in terminal cells; texts are cut to fit it unless it is zero
}

// Result is a row with its prediction. Results for one [Writer] must agree on
// whether they have a Rating and Evidence.
type Result struct {
	Row        dataset.Row
	Prediction emotion.Prediction
	Evidence   *emotion.Evidence // may be nil
}

// Writer writes a row for each result. It is buffered.
type Writer struct {
	out     *bufio.Writer
	layout  layout
	started bool
	scratch []byte
}

// layout is an output format. The first result settles its columns.
type layout interface {
	appendHeader(to []byte, first *Result) []byte
	appendRow(to []byte, r *Result) []byte
}

// NewWriter returns a Writer to w.
func NewWriter(w io.Writer, o Options) (*Writer, error) {
	writer := &Writer{out: bufio.NewWriterSize(w, bufferBytes)}
	switch o.Format {
	case JSONL:
		writer.layout = &jsonLayout{Options: o}
	case CSV:
		writer.layout = &csvLayout{Options: o}
	case Table:
		writer.layout = &tableLayout{Options: o}
	default:
		return nil, fmt.Errorf("cannot write the format %q; the formats are table, jsonl and csv", o.Format)
	}
	return writer, nil
}

// Write adds a result.
func (w *Writer) Write(r Result) error {
	w.scratch = w.layout.appendRow(w.appendHeader(w.scratch[:0], &r), &r)
	_, err := w.out.Write(w.scratch)
	return err
}

// Flush passes on what has been written.
func (w *Writer) Flush() error { return w.out.Flush() }

// Close flushes, after writing the header if there were no results. It does not
// close the underlying writer.
func (w *Writer) Close() error {
	if _, err := w.out.Write(w.appendHeader(nil, &Result{})); err != nil {
		return err
	}
	return w.Flush()
}

func (w *Writer) appendHeader(to []byte, first *Result) []byte {
	if w.started {
		return to
	}
	w.started = true
	return w.layout.appendHeader(to, first)
}

// hasID also holds for a row whose id column is empty, as later rows may fill it.
func hasID(r *dataset.Row) bool { return r.HasID || r.ID != "" }

// carriedNames names the input's columns so that none is taken or repeated.
func carriedNames(columns []dataset.Column, taken []string) []string {
	used := make(map[string]bool, len(columns)+len(taken))
	for _, name := range taken {
		used[strings.ToLower(name)] = true
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		name := cmp.Or(column.Name, "column_"+strconv.Itoa(i+1))
		if slices.ContainsFunc(taken, func(ours string) bool { return strings.EqualFold(ours, name) }) {
			name = "input_" + name
		}
		for used[strings.ToLower(name)] {
			name += "_" + strconv.Itoa(i+1)
		}
		names[i], used[strings.ToLower(name)] = name, true
	}
	return names
}

// line puts a row's values under the first row's columns, and returns those that
// have no place there. Only JSON objects can differ in their columns.
func line(r *dataset.Row, first []dataset.Column) (values []string, others []dataset.Column) {
	values = make([]string, len(first))
	for i, column := range r.Columns {
		if i >= len(first) || first[i].Name != column.Name {
			i = slices.IndexFunc(first, func(c dataset.Column) bool { return c.Name == column.Name })
		}
		if i < 0 {
			others = append(others, column)
		} else if !column.JSON || column.Value != "null" {
			values[i] = column.Value
		}
	}
	return values, others
}

// reasons lists the weightiest words, and the side sources, as "small +0.41".
func (r *Result) reasons() string {
	const most = 5
	if r.Evidence == nil {
		return ""
	}
	tokens := slices.Clone(r.Evidence.Tokens)
	slices.SortStableFunc(tokens, func(a, b emotion.Span) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	var reasons []string
	for _, token := range tokens[:min(len(tokens), most)] {
		if token.Weight != 0 {
			reasons = append(reasons, fmt.Sprintf("%s %+.2g", spanText(r.Row.Text, token), token.Weight))
		}
	}
	for _, source := range r.Evidence.Sources {
		reasons = append(reasons, fmt.Sprintf("(%s) %+.2g", source.Source, source.Weight))
	}
	return strings.Join(reasons, "  ")
}

func spanText(text string, s emotion.Span) string {
	if s.Start < 0 || s.Start > s.End || s.End > len(text) {
		return ""
	}
	return text[s.Start:s.End]
}

// appendNumber writes the digits that models compute, which are those of a float32.
func appendNumber(to []byte, x float64) []byte {
	if !(math.Abs(x) <= math.MaxFloat32) {
		return append(to, "null"...)
	}
	return strconv.AppendFloat(to, float64(float32(x)), 'g', -1, 32)
}
