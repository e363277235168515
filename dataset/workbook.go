package dataset

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

func openWorkbook(r io.Reader, name string, o Options) (_ source, err error) {
	packed, err := io.ReadAll(io.LimitReader(r, MaxWorkbookBytes/4+1))
	if err != nil {
		return source{}, err
	}
	if err := checkArchive(packed); err != nil {
		return source{}, err
	}
	var book *excelize.File
	defer func() {
		if err != nil && book != nil {
			book.Close()
		}
	}()
	defer survive(&err)
	if book, err = excelize.OpenReader(bytes.NewReader(packed)); err != nil {
		return source{}, damagedWorkbook(err)
	}
	sheets := book.GetSheetList()
	if o.Sheet != "" {
		i := slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, o.Sheet) })
		if i < 0 {
			return source{}, fmt.Errorf("no sheet %s for --sheet; the sheets are %s", quote(o.Sheet), quoteAll(sheets))
		}
		sheets = sheets[i : i+1]
	}
	if len(o.Header) == 0 {
		if sheets, err = tableSheets(book, sheets, o); err != nil {
			return source{}, err
		}
		if len(sheets) > 1 {
			return source{}, fmt.Errorf("the sheets %s all hold texts; choose with --sheet", quoteAll(sheets))
		}
	}
	if len(sheets) == 0 {
		return source{next: noRows.next, close: func() { book.Close() }}, nil
	}
	s, err := openSheet(book, name, sheets[0], o)
	if err != nil {
		return source{}, err
	}
	return source{next: s.next, close: func() { s.close(); book.Close() }}, nil
}

// tableSheets keeps the sheets that have a text column. If none has, it says
// what is wrong with the first that is not empty.
func tableSheets(book *excelize.File, sheets []string, o Options) (tables []string, fault error) {
	for _, name := range sheets {
		if visible, _ := book.GetSheetVisible(name); !visible && len(sheets) > 1 {
			continue
		}
		s, err := openSheet(book, "", name, o)
		if err == nil {
			s.close()
			tables = append(tables, name)
		} else if fault == nil && !errors.Is(err, errNoRows) {
			fault = fmt.Errorf("sheet %s: %w", quote(name), err)
		}
	}
	if len(tables) > 0 {
		return tables, nil
	}
	return nil, fault
}

// checkArchive goes by the sizes that the archive claims; archive/zip holds it to them.
func checkArchive(packed []byte) error {
	errLarge := fmt.Errorf("the workbook is over the limit of %d MiB, or %d MiB unpacked; save it as CSV",
		MaxWorkbookBytes/4>>20, MaxWorkbookBytes>>20)
	if len(packed) > MaxWorkbookBytes/4 {
		return errLarge
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return damagedWorkbook(err)
	}
	var size int64
	for _, file := range archive.File {
		size += int64(min(file.UncompressedSize64, MaxWorkbookBytes+1))
	}
	switch {
	case size > MaxWorkbookBytes:
		return errLarge
	case size > unpackLimit(int64(len(packed))):
		return errBomb
	case !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.Contains(strings.ToLower(f.Name), "workbook.xml") }):
		return errors.New("a zip archive, but not an xlsx workbook; unpack it, or save it as xlsx or CSV")
	}
	return nil
}

// damagedWorkbook does not wrap its cause, which may be io.EOF.
func damagedWorkbook(cause error) error {
	return fmt.Errorf("not an xlsx workbook, or a damaged one: %s", quote(cause.Error()))
}

// survive turns a panic of excelize on a damaged workbook into an error.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = damagedWorkbook(fmt.Errorf("%v", cause))
	}
}

// sheet reads each row twice: as stored, which keeps every digit, and as shown,
// which tells dates and truth values from numbers.
type sheet struct {
	table
	Position
	stored, shown *excelize.Rows
	from1904      bool
	unread        [][]string
}

func openSheet(book *excelize.File, file, name string, o Options) (_ *sheet, err error) {
	s := &sheet{table: newTable(o.Header), File: file}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if properties, err := book.GetWorkbookProps(); err == nil && properties.Date1904 != nil {
		s.from1904 = *properties.Date1904
	}
	if s.stored, err = book.Rows(name); err != nil {
		return nil, damagedWorkbook(err)
	}
	if s.shown, err = book.Rows(name); err != nil {
		return nil, damagedWorkbook(err)
	}
	if len(o.Header) > 0 {
		return s, nil
	}
	var (
		read    [][]string
		readErr error
	)
	index, err := findHeader(func() (cells []string, more bool) {
		if cells, readErr = s.cells(); readErr == nil {
			read = append(read, cells)
		}
		return cells, readErr == nil
	}, o.Columns)
	if readErr != nil && !errors.Is(readErr, io.EOF) {
		return nil, readErr
	} else if err != nil {
		return nil, err
	}
	s.table, s.unread, s.Line = newTable(read[index]), read[index+1:], index+1
	return s, nil
}

func (s *sheet) close() {
	for _, rows := range []*excelize.Rows{s.stored, s.shown} {
		if rows != nil {
			rows.Close()
		}
	}
}

func (s *sheet) next() (record, error) {
	for {
		cells, err := s.cells()
		s.Line++
		if err != nil {
			return record{}, at(s.Position, err)
		}
		if filled(cells[:min(len(cells), len(s.names))]) > 0 && !s.repeats(cells) {
			return s.record(s.Position, cells), nil
		}
	}
}

func (s *sheet) cells() (cells []string, err error) {
	defer survive(&err)
	if len(s.unread) > 0 {
		cells, s.unread = s.unread[0], s.unread[1:]
		return cells, nil
	}
	if !s.stored.Next() || !s.shown.Next() {
		return nil, cmp.Or(s.stored.Error(), io.EOF)
	}
	if cells, err = s.stored.Columns(excelize.Options{RawCellValue: true}); err != nil {
		return nil, damagedWorkbook(err)
	}
	shown, err := s.shown.Columns()
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	for i := range min(len(cells), len(shown)) {
		if cells[i] != shown[i] {
			cells[i] = s.value(cells[i], shown[i])
		}
	}
	return cells, nil
}

var shownAsDate = regexp.MustCompile(`^\d+[-/.]\d+[-/.]\d|^\d+[-/]\d+$|\d:\d|\d[年月]|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)

// value spells a formatted cell in a way that no locale changes.
func (s *sheet) value(stored, shown string) string {
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	if shown == "TRUE" || shown == "FALSE" {
		return strings.ToLower(shown)
	}
	if t, ok := excelTime(stored, s.from1904); ok && shownAsDate.MatchString(shown) {
		switch {
		case number < 1:
			return t.Format(time.TimeOnly)
		case t.Equal(t.Truncate(24 * time.Hour)):
			return t.Format(time.DateOnly)
		}
		return t.Format(time.DateTime)
	}
	if isDigits(stored) {
		return stored
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
