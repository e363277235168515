// Package dataset reads documents from files as people save them.
//
// [Rows] streams a file, [Read] loads one for training or evaluation, and
// [Texts] gives only its texts, as often as needed. Each takes any [Format],
// gzipped or not, or a folder that has a folder of texts for each label.
// Package export writes one row of predictions for each row read.
package dataset

import (
	"io"
	"iter"
	"sync"

	"github.com/affect/affect/dataset/table"
	"github.com/affect/affect/dataset/textfile"
	"github.com/affect/affect/emotion"
)

// Limits on files, set well above real use. Those on texts and labels are
// [emotion.MaxTextBytes] and [emotion.MaxLabels].
const (
	MaxRowBytes      = textfile.MaxRowBytes
	MaxColumns       = table.MaxColumns
	MaxRows          = 10_000_000               // for Read; streams have no limit
	MaxWorkbookBytes = table.MaxWorkbookBytes   // an xlsx file, unpacked
	MaxPackingRatio  = textfile.MaxPackingRatio // gzip and xlsx, once they unpack to over 32 MiB
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Options say what a file does not say itself. The zero value reads most files.
type Options struct {
	Format    Format   // found from the file's name and first line if empty
	Encoding  string   // such as "gb18030"; UTF-8 if empty; a byte-order mark overrides it
	Sheet     string   // of a workbook; the one with a text column if empty
	Header    []string // column names for a table that has no header row
	Columns   Columns
	DateOrder DateOrder

	// Labels are those of a model or of its training data. A label that differs
	// from one of them only in spelling, as "Joy " does from "joy", is replaced by
	// it. So is a vote's name in a row without a label; others are in lower case.
	Labels []string
	// Fields names those of a Document that the job reads, as [emotion.Trained.Fields]
	// does; nil is all. The others are not parsed, so no fault in them stops the job.
	// The text, the id, further columns, and votes that stand for a label are always read.
	Fields []string
	// BadTime is told of each time that cannot be read, which is then left zero. It
	// is for training, where the model's fields are not yet known and few read time.
	BadTime func(*RowError)
	// Unlabeled leaves labels unread, as prediction has no use for them.
	Unlabeled bool
	// KeepColumns has [Read] keep each row as the file has it, to write it again.
	KeepColumns bool
	// Skip is told of each bad row, which is then left out. Without it, the
	// first bad row ends the reading. A fault of the whole file always does.
	Skip func(*RowError)
	// Notice, if set, is told which columns were taken for labels by their values,
	// and how many rows have no label.
	Notice func(string)
}

// Row is an example as a file has it.
type Row struct {
	emotion.Example
	Position
	Columns []Column // the whole row, in the file's order

	// What package export needs to write the row as it was.
	Keyed      bool // other rows may have other columns
	HasID      bool // it has a column for ID, though that may be empty
	NumericID  bool // ID was a JSON number
	TextColumn int  // the index of the text in Columns
}

// Column is one value of a row.
type Column struct {
	Name, Value string
	JSON        bool // Value is JSON other than a string: a number, a list, null...
}

type (
	// Position is the place where a row starts.
	Position = textfile.Position
	// RowError is a fault of one row, which [Options.Skip] can pass over.
	RowError = textfile.RowError
	// OptionError is a fault that setting one of the [Options] may mend.
	OptionError = textfile.OptionError
)

func (c Column) null() bool   { return c.JSON && c.Value == "null" }
func (c Column) object() bool { return c.JSON && c.Value[0] == '{' }
func (c Column) array() bool  { return c.JSON && c.Value[0] == '[' }
func (c Column) nested() bool { return c.object() || c.array() }

// Rows streams the rows of a file, a folder or [Stdin], in bounded memory. The
// caller may keep them. An error is the last thing yielded.
func Rows(path string, o Options) iter.Seq2[Row, error] { return pathRows(path, o, predicting) }

// RowsFrom is [Rows] for a reader. Its name appears in errors, and hints at the
// format as a file's does. A row is yielded as soon as its last line arrives.
func RowsFrom(r io.Reader, name string, o Options) iter.Seq2[Row, error] {
	return readerRows(r, name, o, predicting)
}

// Texts streams the texts at path that are not blank, and can be ranged over
// many times. As a pipe can be read only once, its texts are kept in memory.
func Texts(path string, o Options) iter.Seq2[string, error] {
	skip := o.Skip
	reported := map[Position]bool{}
	var mu sync.Mutex
	if skip != nil {
		o.Skip = func(bad *RowError) { // once a row, not once a pass
			mu.Lock()
			defer mu.Unlock()
			if !reported[bad.Position] {
				reported[bad.Position] = true
				skip(bad)
			}
		}
	}
	texts := func(yield func(string, error) bool) {
		for row, err := range pathRows(path, o, textOnly) {
			if (err != nil || !textfile.Blank(row.Text)) && !yield(row.Text, err) {
				return
			}
		}
	}
	if isPipe(path) {
		return remembered(texts)
	}
	return texts
}

// remembered ranges over once when first needed, and then repeats it.
func remembered(once iter.Seq2[string, error]) iter.Seq2[string, error] {
	load := sync.OnceValues(func() (texts []string, _ error) {
		for text, err := range once {
			if err != nil {
				return nil, err
			}
			texts = append(texts, text)
		}
		return texts, nil
	})
	return func(yield func(string, error) bool) {
		texts, err := load()
		if err != nil {
			yield("", err)
		}
		for _, text := range texts {
			if !yield(text, nil) {
				return
			}
		}
	}
}

// DateOrderOf reads r until a date shows whether the day or the month comes first, for a
// program that then reads the file in parts. The order is empty if no date shows it.
func DateOrderOf(r io.Reader, name string, o Options) (DateOrder, error) {
	return lookAhead(reading{o, predicting, name, r}, dateOrder)
}
