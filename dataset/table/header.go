package table

import (
	"fmt"
	"io"
	"slices"

	"github.com/affect/affect/dataset/textfile"
)

// titleRows is how many rows are searched for a table's header.
const titleRows = 20

// NoHeaderError says that no row near the top was recognized as a header.
type NoHeaderError struct {
	Sheet  string   // of a workbook
	Widest []string // the row most like a header
}

func (e *NoHeaderError) Error() string { return "no header among " + textfile.Quote(e.Widest...) }

// findHeader returns the index of the header among the rows that next gives. It
// asks for no more rows than it needs.
func (l Layout) findHeader(next func() (Row, error)) (int, error) {
	var (
		rows       []Row
		widest     []string
		afterBlank bool
		lone       = -1 // a usual name alone in its row: a header, or a title like "Comment"
	)
	for i := range titleRows {
		row, err := next()
		if ignoreEOF(err) != nil {
			return 0, err
		} else if err != nil {
			break
		}
		rows = append(rows, row)
		width := filled(row.Cells)
		if width == 0 {
			afterBlank = true
			continue
		}
		essential, known := l.Recognize(row.Cells)
		// A data row can hold a word like "review" too, but is no wider than those above.
		header := essential && (known > 1 || afterBlank || width > filled(widest))
		switch {
		case lone >= 0 && (!essential || known == 1):
			return lone, onlyTitlesAbove(rows[lone], rows[:lone])
		case header && width > 1:
			return i, onlyTitlesAbove(row, rows[:i])
		case header:
			lone = i
		}
		if afterBlank = false; width > filled(widest) {
			widest = row.Cells
		}
	}
	switch {
	case lone >= 0:
		return lone, onlyTitlesAbove(rows[lone], rows[:lone])
	case widest == nil:
		return 0, io.EOF
	}
	return 0, &NoHeaderError{Widest: widest}
}

// onlyTitlesAbove refuses a header that sorting or joining has left among the
// rows. Titles fill few cells, or have an empty row below them.
func onlyTitlesAbove(header Row, above []Row) error {
	width, apart := filled(header.Cells), false
	for _, row := range slices.Backward(above) {
		n := filled(row.Cells)
		apart = apart || n == 0
		if n > 2 && n >= width || !apart && n > width/2 {
			return textfile.At(header.Position, fmt.Errorf("this header has what seems to be data above it, as in row %d; "+
				"move it to the top, or delete the rows above if they are titles", row.Line))
		}
	}
	return nil
}
