package export

import (
	"archive/zip"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/affect/affect/dataset"
)

// Excel's limits, past which a workbook is refused rather than cut.
const (
	MaxSheetRows      = excelize.TotalRows - 1  // below the header
	MaxCellCharacters = excelize.TotalCellChars // in UTF-16, where an emoji counts twice
)

const (
	sheetName  = "Sheet1"
	textFormat = 49 // Excel's "@", under which even an edited cell stays text
	textWidth  = 60
)

// workbook writes one sheet, in which nothing is a formula or a date.
type workbook struct {
	grid
	out   io.Writer
	file  *excelize.File
	sheet *excelize.StreamWriter
	rows  int // written so far, with the header

	names     []string
	idColumn  int // among the carried ones
	textStyle int
}

func newWorkbook(w io.Writer, o Options) *workbook {
	return &workbook{Options: o, out: w, file: excelize.NewFile()}
}

func (b *workbook) header(first *Result) (err error) {
	if b.names = b.settle(first); len(b.names) > excelize.MaxColumns {
		return fmt.Errorf("%d columns, and a sheet holds %d; write CSV or JSON Lines", len(b.names), excelize.MaxColumns)
	}
	b.idColumn = slices.IndexFunc(b.carried, func(c dataset.Column) bool { return b.id && c.Value == first.Row.ID })
	if b.textStyle, err = b.file.NewStyle(&excelize.Style{NumFmt: textFormat}); err != nil {
		return err
	}
	if b.sheet, err = b.file.NewStreamWriter(sheetName); err != nil {
		return err
	}
	text := b.inputs // counted from 1
	if b.Carry {
		text = min(first.Row.TextColumn+1, b.inputs)
	}
	frozen := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	if err := cmp.Or(b.sheet.SetColWidth(text, text, textWidth), b.sheet.SetPanes(frozen)); err != nil {
		return err
	}
	return b.add(b.names, func(int) bool { return false })
}

func (b *workbook) row(r *Result) error {
	if b.rows > MaxSheetRows {
		return fmt.Errorf("%v: a sheet holds only %d rows; write CSV or JSON Lines", r.Row.Position, MaxSheetRows)
	}
	cells := b.cells(r)
	for i, cell := range cells {
		if len(cell) <= MaxCellCharacters {
			continue
		}
		if n := len(utf16.Encode([]rune(cell))); n > MaxCellCharacters {
			return &dataset.RowError{Position: r.Row.Position, Err: fmt.Errorf(
				"column %.40q has %d characters, and a workbook's cell holds %d; write CSV or JSON Lines", b.names[i], n, MaxCellCharacters)}
		}
	}
	return b.add(cells, func(i int) bool {
		return b.isScore(i) || i < len(b.carried) && i != b.idColumn && cells[i] != r.Row.Text && shortNumber.MatchString(cells[i])
	})
}

// shortNumber matches the numbers that Excel keeps and shows whole. Longer ones,
// and those with a zero in front or behind, may be ids, codes or versions.
var shortNumber = regexp.MustCompile(`^(0|-?[1-9]\d{0,8}|-?(0|[1-9]\d{0,8})\.\d{0,5}[1-9])$`)

func (b *workbook) add(cells []string, isNumber func(column int) bool) error {
	values := make([]any, len(cells))
	for i, cell := range cells {
		if isNumber(i) {
			if number, err := strconv.ParseFloat(cell, 64); err == nil {
				values[i] = number
			}
		} else if cell != "" {
			values[i] = excelize.Cell{StyleID: b.textStyle, Value: cell}
		}
	}
	b.rows++
	return b.sheet.SetRow("A"+strconv.Itoa(b.rows), values)
}

func (b *workbook) flush() error { return nil }

func (b *workbook) finish() error {
	if b.sheet == nil {
		return errors.New("the workbook has no header")
	}
	if err := b.sheet.Flush(); err != nil {
		return err
	}
	// By itself, excelize would pack the whole file in memory first.
	out := bufio.NewWriter(b.out)
	b.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(out) })
	return cmp.Or(b.file.Write(io.Discard), out.Flush())
}

func (b *workbook) discard() { _ = b.file.Close() } // it fails only to remove what is gone
