package dataset

import (
	"errors"
	"io"
	"iter"
	"os"
	"sync"

	"github.com/affect/affect/dataset/textfile"
)

// purpose is what rows are read for.
type purpose int

const (
	predicting purpose = iota // every row counts, blank lines too
	learning
	textOnly
)

// record is a row before its columns are understood.
type record struct {
	Position
	columns []Column
	// questions are the columns that annotators filled, each with its fault if it has one.
	questions map[string]error
}

// source is an open file of some format.
type source struct {
	next func() (record, error) // ends with io.EOF; can go on after a *RowError

	fixed     bool   // the format names the columns, not the user
	keyed     bool   // each record names its own columns
	separator string // of a table's cells
	workbook  bool
}

// reading is one file and how to read it.
type reading struct {
	Options
	purpose purpose
	name    string
	reader  io.Reader // nil if name is a path to open
}

func pathRows(path string, o Options, p purpose) iter.Seq2[Row, error] {
	if path == Stdin {
		return readerRows(os.Stdin, "stdin", o, p)
	}
	return reading{o, p, path, nil}.rows
}

func readerRows(r io.Reader, name string, o Options, p purpose) iter.Seq2[Row, error] {
	return reading{o, p, name, r}.rows
}

// isPipe reports whether path can be read only once.
func isPipe(path string) bool {
	info, err := os.Stat(path)
	return path == Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

func (r reading) rows(yield func(Row, error) bool) {
	err := r.DateOrder.validate()
	if err == nil {
		err = r.withSource(func(src source) error { return r.decodeAll(src, yield) })
	}
	if err != nil {
		yield(Row{}, err)
	}
}

// withSource opens the file for use, and sees that any error names it.
func (r reading) withSource(use func(source) error) error {
	var (
		src source
		err error
	)
	if r.reader != nil {
		src, err = open(r.reader, r.name, r.Options, r.purpose)
	} else if info, statErr := os.Stat(r.name); statErr == nil && info.IsDir() {
		src, err = openFolder(r.name, r.Options, r.purpose)
	} else {
		file, openErr := os.Open(r.name)
		if openErr != nil {
			return openErr
		}
		defer file.Close()
		src, err = open(file, r.name, r.Options, r.purpose)
	}
	if err == nil {
		err = use(src)
	}
	if errors.Is(err, io.EOF) { // before any header
		return nil
	}
	return textfile.At(Position{File: r.name}, err)
}

func (r reading) decodeAll(src source, yield func(Row, error) bool) error {
	d := newDecoder(src, r.Options, r.purpose)
	if r.reader == nil && !isPipe(r.name) {
		d.dates.lookAhead = sync.OnceValue(func() DateOrder {
			order, _ := lookAhead(r, dateOrder) // faults are left for the reading proper to meet
			return order
		})
		d.counts.lookAhead = sync.OnceValue(func() string {
			mark, _ := lookAhead(r, func(d *decoder) string { return d.counts.decimalMark })
			return mark
		})
	}
	for {
		var row Row
		rec, err := src.next()
		if err == nil {
			err = d.decode(rec, &row)
		}
		switch {
		case err == nil:
			if !yield(row, nil) {
				return nil
			}
		case errors.Is(err, io.EOF):
			return d.schema.finish()
		case !r.skips(err):
			return err
		}
	}
}

// lookAhead reads the file anew, until the decoder has learned how it writes something.
func lookAhead[T ~string](r reading, learned func(*decoder) T) (custom T, err error) {
	r.BadTime = func(*RowError) {}
	err = r.withSource(func(src source) error {
		d := newDecoder(src, r.Options, r.purpose)
		for ; custom == ""; custom = learned(d) {
			if rec, err := src.next(); err == nil {
				_ = d.decode(rec, new(Row))
			} else if !isBadRow(err) {
				return err
			}
		}
		return nil
	})
	return custom, err
}

func dateOrder(d *decoder) DateOrder { return d.dates.order }

func isBadRow(err error) bool { return errors.As(err, new(*RowError)) }

// skips reports whether err is a bad row that the user has been told of.
func (o *Options) skips(err error) bool {
	bad, ok := errors.AsType[*RowError](err)
	if !ok || o.Skip == nil {
		return false
	}
	o.Skip(bad)
	return true
}
