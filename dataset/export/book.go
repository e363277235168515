package export

import (
	"archive/zip"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// Excel's limits, past which a workbook is refused rather than cut.
const (
	MaxSheetRows      = excelize.TotalRows - 1  // below the header
	MaxCellCharacters = excelize.TotalCellChars // in UTF-16, where an emoji counts twice
)

const (
	firstSheet = "Sheet1"
	textFormat = 49 // Excel's "@", under which even an edited cell stays text
)

var errSheetFull = fmt.Errorf("a sheet holds only %d rows; write CSV or JSON Lines", MaxSheetRows)

// book writes the sheets of a workbook in turn. Nothing in them is a formula or a date.
type book struct {
	out       io.Writer
	file      *excelize.File
	textStyle int

	sheet *excelize.StreamWriter
	names []string
	rows  int // written so far, with the header
}

func emptyBook(w io.Writer) book { return book{out: w, file: excelize.NewFile()} }

// start ends any earlier sheet. Widths are by column, and zero leaves Excel's own.
func (b *book) start(sheet string, names []string, widths []int) (err error) {
	if len(names) > excelize.MaxColumns {
		return fmt.Errorf("%d columns, and a sheet holds %d; write CSV or JSON Lines", len(names), excelize.MaxColumns)
	}
	if b.sheet == nil {
		b.textStyle, err = b.file.NewStyle(&excelize.Style{NumFmt: textFormat})
		err = cmp.Or(err, b.file.SetSheetName(firstSheet, sheet))
	} else if err = b.sheet.Flush(); err == nil {
		_, err = b.file.NewSheet(sheet)
	}
	if err != nil {
		return err
	}
	if b.sheet, err = b.file.NewStreamWriter(sheet); err != nil {
		return err
	}
	for i, width := range widths {
		if width > 0 {
			err = cmp.Or(err, b.sheet.SetColWidth(i+1, i+1, float64(min(width, excelize.MaxColumnWidth))))
		}
	}
	b.names, b.rows = names, 0
	frozen := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return cmp.Or(err, b.sheet.SetPanes(frozen), b.add(names, func(int) bool { return false }))
}

// fits refuses a row with a cell that Excel would cut.
func (b *book) fits(cells []string) error {
	for i, cell := range cells {
		if len(cell) <= MaxCellCharacters {
			continue
		}
		if n := len(utf16.Encode([]rune(cell))); n > MaxCellCharacters {
			return fmt.Errorf("column %.40q has %d characters, and a workbook's cell holds %d; write CSV or JSON Lines", b.names[i], n, MaxCellCharacters)
		}
	}
	return nil
}

// shortNumber matches the numbers that Excel keeps and shows whole. Longer ones,
// and those with a zero in front or behind, may be ids, codes or versions.
var shortNumber = regexp.MustCompile(`^(0|-?[1-9]\d{0,8}|-?(0|[1-9]\d{0,8})\.\d{0,5}[1-9])$`)

func (b *book) add(cells []string, isNumber func(column int) bool) error {
	if b.rows > MaxSheetRows {
		return errSheetFull
	}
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

func (b *book) flush() error { return nil }

func (b *book) finish() error {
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

func (b *book) discard() { _ = b.file.Close() } // it fails only to remove what is gone
