// Package table reads rows of cells from CSV, TSV and xlsx files as people save them.
//
// [Open] reads a table of records below a header, which it finds among any titles.
// [Rows] reads a list that may have no header, such as a lexicon.
package table

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/affect/affect/dataset/textfile"
)

// Limits on tables, set well above real use.
const (
	MaxColumns       = 16384
	MaxWorkbookBytes = 1 << 30 // unpacked
)

// ErrManyColumns is the fault of a row over [MaxColumns].
var ErrManyColumns = fmt.Errorf("the row is over the limit of %d columns", MaxColumns)

// Row is the cells of one row. A workbook's dates are written like
// "2012-03-01 10:30:00", and its numbers in full, whatever their formats show.
type Row struct {
	textfile.Position
	Cells []string
}

// Layout says how to find a table in a file.
type Layout struct {
	Separators []string // to choose from, the likeliest first; [Separators] if empty
	Sheet      string   // of a workbook; the one visible sheet that has a header if empty
	Header     []string // the column names, if the file has none

	// Recognize reports whether cells name the column that the caller cannot do
	// without, and how many columns that it knows they name. It is not needed
	// with a Header.
	Recognize func(cells []string) (essential bool, known int)
}

// Separators lists the marks that split cells.
func Separators() []string { return []string{",", "\t", ";", "|"} }

// Table is an open table.
type Table struct {
	Names     []string
	Separator string // empty for a workbook

	next func() (Row, error)
}

// Open finds the header of the table in f. A file with no rows at all gives
// [io.EOF], and one with no header a [*NoHeaderError].
func Open(f *textfile.File, l Layout) (*Table, error) {
	if f.Zip {
		return openWorkbookTable(f, l)
	}
	return openDelimited(f, l)
}

// Next returns the next row, with a cell for each name, or [io.EOF]. It passes over
// empty rows and repeats of the header, and can go on after a [*textfile.RowError].
func (t *Table) Next() (Row, error) {
	for {
		row, err := t.next()
		if err != nil {
			return Row{}, err
		}
		if len(row.Cells) > 1 && slices.Equal(row.Cells, t.Names) { // files joined end to end
			continue
		}
		if missing := len(t.Names) - len(row.Cells); missing > 0 {
			row.Cells = append(row.Cells, make([]string, missing)...)
		}
		row.Cells = row.Cells[:len(t.Names)]
		return row, nil
	}
}

func trimmed(cells []string) []string {
	names := make([]string, len(cells))
	for i, name := range cells {
		names[i] = strings.TrimSpace(name)
	}
	return names
}

func filled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if !textfile.Blank(cell) {
			n++
		}
	}
	return n
}

// ignoreEOF is for a search that the end of the file may cut short.
func ignoreEOF(err error) error {
	if err == io.EOF { //nolint:errorlint // never wrapped
		return nil
	}
	return err
}
