package export

import (
	"fmt"
	"slices"

	"github.com/affect/affect/dataset"
)

// TextWidth suits a column of texts.
const TextWidth = 60

// workbook writes predictions to one sheet.
type workbook struct {
	grid
	book
	idColumn int // among the carried ones
}

func (b *workbook) header(first *Result) error {
	names := b.settle(first)
	b.idColumn = slices.IndexFunc(b.carried, func(c dataset.Column) bool { return b.id && c.Value == first.Row.ID })
	text := b.inputs - 1
	if b.Carry {
		text = min(first.Row.TextColumn, text)
	}
	return b.start(firstSheet, names, append(make([]int, text), TextWidth))
}

func (b *workbook) row(r *Result) error {
	cells := b.cells(r)
	if err := b.fits(cells); err != nil {
		return &dataset.RowError{Position: r.Row.Position, Err: err}
	}
	err := b.add(cells, func(i int) bool {
		return b.isScore(i) || i < len(b.carried) && i != b.idColumn && cells[i] != r.Row.Text && shortNumber.MatchString(cells[i])
	})
	if err != nil {
		return fmt.Errorf("%v: %w", r.Row.Position, err)
	}
	return nil
}
