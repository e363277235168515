package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/affect/affect/dataset/textfile"
)

// workbook reads xlsx files (ECMA-376). The row iterator of excelize cannot serve:
// it ends quietly at faulty XML, and shows neither formulas nor number formats.
type workbook struct {
	file   string
	parts  map[string]*zip.File // by partName
	sheets []sheetEntry

	strings      []string
	formats      []numberKind // by style
	from1904     bool
	uncalculated bool // saved by a program that leaves formulas for Excel to work out
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

func openWorkbookTable(f *textfile.File, l Layout) (*Table, error) {
	book, err := openWorkbook(f, l.Sheet)
	if err != nil {
		return nil, err
	}
	var (
		table *Table
		names []string
		fault error // of the first sheet that is not empty
	)
	for _, entry := range book.sheets {
		t, err := book.openTable(entry, l)
		if none, ok := errors.AsType[*NoHeaderError](err); ok {
			none.Sheet, fault = entry.Name, cmp.Or(fault, err)
		} else if ignoreEOF(err) != nil {
			return nil, err
		} else if err == nil {
			table, names = t, append(names, entry.Name)
		}
	}
	switch len(names) {
	case 0:
		return nil, cmp.Or(fault, io.EOF)
	case 1:
		return table, nil
	}
	return nil, textfile.Needs(fmt.Errorf("the sheets %s all hold texts", textfile.Quote(names...)), "Sheet")
}

func (b *workbook) openTable(entry sheetEntry, l Layout) (*Table, error) {
	s, err := b.openSheet(entry)
	if err != nil {
		return nil, err
	}
	t := &Table{Names: trimmed(l.Header)}
	if len(l.Header) == 0 {
		var read []Row
		index, err := l.findHeader(func() (Row, error) {
			row, err := s.next()
			if err != nil {
				return row, err
			}
			if n := len(read); n > 0 && row.Line > read[n-1].Line+1 { // empty rows are not stored
				s.unread, row = append(s.unread, row), Row{Line: row.Line - 1}
			}
			read = append(read, row)
			return row, nil
		})
		if err != nil {
			return nil, err
		}
		t.Names, s.unread = trimmed(read[index].Cells), append(read[index+1:], s.unread...)
	}
	t.next = func() (Row, error) {
		for {
			if row, err := s.next(); err != nil || filled(row.Cells[:min(len(row.Cells), len(t.Names))]) > 0 {
				return row, err
			}
		}
	}
	return t, nil
}

// openFirstSheet finds one with rows. For a list of several columns, it passes over a sheet of notes in one.
func openFirstSheet(f *textfile.File, name string, columns bool) (next func() (Row, error), _ error) {
	book, err := openWorkbook(f, name)
	if err != nil {
		return nil, err
	}
	for _, entry := range book.sheets {
		switch s, err := book.openSheet(entry); {
		case ignoreEOF(err) != nil:
			return nil, err
		case err != nil:
		case !columns || book.hasColumns(entry):
			return s.next, nil
		case next == nil:
			next = s.next
		}
	}
	if next == nil {
		return nil, io.EOF
	}
	return next, nil
}

// hasColumns is also true of a damaged sheet, so that reading it reports the fault.
func (b *workbook) hasColumns(entry sheetEntry) bool {
	s, err := b.openSheet(entry)
	for i := 0; i < titleRows && err == nil; i++ {
		var row Row
		if row, err = s.next(); filled(row.Cells) > 1 {
			return true
		}
	}
	return ignoreEOF(err) != nil
}

// openWorkbook keeps the named sheet, or else the visible ones.
func openWorkbook(f *textfile.File, sheet string) (*workbook, error) {
	parts, err := unzip(f)
	if err != nil {
		return nil, err
	}
	b := &workbook{file: f.Name, parts: parts}
	if err := b.load(); err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range b.sheets {
		names = append(names, entry.Name)
	}
	b.sheets = slices.DeleteFunc(b.sheets, func(entry sheetEntry) bool {
		if sheet != "" {
			return !strings.EqualFold(entry.Name, sheet)
		}
		return entry.State != "" && entry.State != "visible" && len(names) > 1
	})
	if sheet != "" && len(b.sheets) == 0 {
		return nil, textfile.Needs(fmt.Errorf("no sheet %s among %s", textfile.Quote(sheet), textfile.Quote(names...)), "Sheet")
	}
	return b, nil
}

// unzip goes by the sizes that the archive claims; archive/zip holds it to them.
func unzip(r io.Reader) (map[string]*zip.File, error) {
	errLarge := fmt.Errorf("the workbook is over the limit of %d MiB, or %d MiB unpacked; save it as CSV",
		MaxWorkbookBytes/4>>20, MaxWorkbookBytes>>20)
	packed, err := io.ReadAll(io.LimitReader(r, MaxWorkbookBytes/4+1))
	if err != nil {
		return nil, err
	} else if len(packed) > MaxWorkbookBytes/4 {
		return nil, errLarge
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, damaged(err)
	}
	var size int64
	parts := map[string]*zip.File{}
	for _, file := range archive.File {
		size += int64(min(file.UncompressedSize64, MaxWorkbookBytes+1))
		parts[partName(file.Name)] = file
	}
	if size > MaxWorkbookBytes {
		return nil, errLarge
	}
	return parts, textfile.CheckPacking(int64(len(packed)), size)
}

func partName(name string) string {
	return path.Join("/", strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

// damaged does not wrap its cause, which may be io.EOF.
func damaged(cause error) error {
	return fmt.Errorf("not an xlsx workbook, or a damaged one: %.100q", cause.Error())
}

func (b *workbook) load() error {
	root, _ := b.related("/")
	main := root["officeDocument"]
	if !strings.HasSuffix(main, ".xml") || !strings.Contains(main, "workbook") {
		return errors.New("a zip archive, but not an xlsx workbook; unpack it, or save it as xlsx or CSV")
	}
	related, err := b.related(main)
	if err != nil {
		return err
	}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	if err := b.decode(main, &book); err != nil {
		return err
	}
	b.from1904, b.uncalculated = book.Properties.From1904, book.Calculation.OnLoad
	seen := map[string]bool{}
	for _, entry := range book.Sheets {
		if entry.part = related[entry.ID]; !seen[entry.part] {
			b.sheets, seen[entry.part] = append(b.sheets, entry), true
		}
	}
	return cmp.Or(b.loadStrings(related["sharedStrings"]), b.loadFormats(related["styles"]))
}

// related gives the parts that a part refers to, by their ids and by their kinds.
func (b *workbook) related(part string) (map[string]string, error) {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	folder, name := path.Split(part)
	err := b.decode(folder+"_rels/"+name+".rels", &list)
	related := map[string]string{}
	for _, r := range list.Relationship {
		if !path.IsAbs(r.Target) {
			r.Target = folder + r.Target
		}
		related[r.ID], related[path.Base(r.Type)] = partName(r.Target), partName(r.Target)
	}
	return related, err
}

func (b *workbook) open(part string) (io.Reader, error) {
	if b.parts[part] == nil {
		return nil, damaged(fmt.Errorf("no part %s", part))
	}
	r, err := b.parts[part].Open() // in memory, so it need not be closed
	if err != nil {
		return nil, damaged(err)
	}
	return r, nil
}

func (b *workbook) decode(part string, into any) error {
	r, err := b.open(part)
	if err != nil {
		return err
	}
	if err := xml.NewDecoder(r).Decode(into); err != nil {
		return damaged(err)
	}
	return nil
}

func (b *workbook) loadStrings(part string) error {
	if b.parts[part] == nil { // a cell that needs one says so
		return nil
	}
	s, err := b.scan(part)
	for err == nil {
		var start xml.StartElement
		if start, err = s.nextStart(0); err == nil && start.Name.Local == "si" {
			var c cell
			err = s.readCell(&c)
			b.strings = append(b.strings, unescape(c.value))
		}
	}
	return ignoreEOF(err)
}
