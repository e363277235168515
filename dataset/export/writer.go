// Package export writes predictions, one row for each row of input: as a table
// for people, JSON Lines, CSV or an Excel workbook. Its memory does not grow
// with the rows, and users' text stays text in each. [WriteSheets] writes other
// results in the same formats.
package export

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

// Format is a kind of output.
type Format string

// The formats that can be written.
const (
	Table Format = "table" // aligned text
	JSONL Format = "jsonl"
	CSV   Format = "csv"
	XLSX  Format = "xlsx"
)

var extensions = map[string]Format{".csv": CSV, ".jsonl": JSONL, ".ndjson": JSONL, ".xlsx": XLSX}

// foreign are the extensions that promise what no Format gives.
var foreign = []string{".gz", ".zip", ".xls", ".xlsm", ".ods", ".parquet", ".tsv", ".xml", ".html", ".pdf"}

// FormatFor returns the format to write to a file of this name, which is empty
// for a stream. The chosen format may be empty, and must not contradict the name.
func FormatFor(name string, chosen Format) (Format, error) {
	extension := strings.ToLower(filepath.Ext(name))
	named := extensions[extension]
	if extension == ".json" && chosen != "" {
		named = JSONL // but not by default, as the lines are no one JSON value
	}
	switch {
	case named != "" && chosen != "" && chosen != named:
		return "", fmt.Errorf("the name %s says %s, and the format says %s", name, named, chosen)
	case named != "":
		return named, nil
	case chosen != "" && !slices.Contains(foreign, extension):
		return chosen, nil
	case extension == "" || extension == ".txt":
		return Table, nil
	}
	return "", fmt.Errorf("cannot write a %s file; end the name with .csv, .xlsx, .jsonl or .txt", extension)
}

// Options say how to write predictions.
type Options struct {
	Format     Format
	Labels     []string // the model's, in the order to write their scores
	MultiLabel bool     // write the labels that hold, even where none does
	Carry      bool     // write the input's columns too
	Width      int      // of a table, in terminal cells; texts are cut to fit it unless it is zero
	Terminal   bool     // CSV is to be shown, and so must hold no control characters

	// Samples has a row from each input, if there are several. The first result
	// settles the columns, and theirs get a place too.
	Samples []dataset.Row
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
	sink    sink
	samples []dataset.Row
	started bool
	result  Result // a copy that spares each result an allocation
}

// sink is the output of one format.
type sink interface {
	header(first *Result) error
	row(r *Result) error
	output
}

type output interface {
	flush() error
	finish() error
	discard()
}

// NewWriter returns a Writer to w. The caller should defer Discard.
func NewWriter(w io.Writer, o Options) (*Writer, error) {
	writer := &Writer{samples: o.Samples}
	switch o.Format {
	case JSONL:
		writer.sink = newText(w, &jsonLayout{Options: o})
	case CSV:
		writer.sink = newText(w, &csvLayout{Options: o})
	case Table:
		writer.sink = newText(w, &tableLayout{Options: o})
	case XLSX:
		writer.sink = &workbook{Options: o, book: emptyBook(w)}
	default:
		return nil, errFormat(o.Format)
	}
	return writer, nil
}

func errFormat(f Format) error {
	return fmt.Errorf("cannot write the format %q; the formats are table, jsonl, csv and xlsx", f)
}

// Write adds a result. If the format cannot hold it, the error is a
// [*dataset.RowError], and further results may still be written.
func (w *Writer) Write(r Result) error {
	if err := w.start(&r); err != nil {
		return err
	}
	w.result = r
	return w.sink.row(&w.result)
}

// Flush passes on what has been written, except that a workbook waits for Close.
func (w *Writer) Flush() error { return w.sink.flush() }

// Close completes the output, which has a header even if there were no results.
// It does not close the underlying writer.
func (w *Writer) Close() error {
	defer w.Discard()
	if err := w.start(&Result{}); err != nil {
		return err
	}
	return w.sink.finish()
}

// Discard gives up an output that was not closed, and removes the temporary
// file that a large workbook has.
func (w *Writer) Discard() { w.sink.discard() }

func (w *Writer) start(first *Result) error {
	if w.started {
		return nil
	}
	w.started = true
	return w.sink.header(&Result{widen(first.Row, w.samples), first.Prediction, first.Evidence})
}

// layout is a format that is plain text.
type layout interface {
	appendHeader(to []byte, first *Result) []byte
	appendRow(to []byte, r *Result) []byte
}

// text is the sink of a layout.
type text struct {
	layout  layout
	out     *bufio.Writer
	scratch []byte
}

func newText(w io.Writer, l layout) *text {
	return &text{layout: l, out: bufio.NewWriterSize(w, 64<<10)}
}

func (t *text) header(first *Result) error { return t.write(t.layout.appendHeader(nil, first)) }
func (t *text) row(r *Result) error        { return t.write(t.layout.appendRow(t.scratch[:0], r)) }
func (t *text) flush() error               { return t.out.Flush() }
func (t *text) finish() error              { return t.out.Flush() }
func (t *text) discard()                   {}

func (t *text) write(line []byte) error {
	t.scratch = line
	_, err := t.out.Write(line)
	return err
}
