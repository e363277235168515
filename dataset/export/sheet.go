package export

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/internal/terminal"
)

// Heading is the name of a column, and the width that its cells usually need.
type Heading struct {
	Name  string
	Width int
}

// Given is a cell of the input. A workbook holds it as a number if that loses nothing.
type Given string

// SheetWriter writes tables of other results than predictions, and is as careful
// with users' text as [Writer] is. It is buffered.
type SheetWriter struct {
	format   Format
	out      output
	book     book
	text     *text // unless the format is XLSX
	csv      csvLayout
	table    tableLayout
	headings []Heading
}

// WriteSheets writes to w the tables that fill starts and adds to. It heeds the
// Format, Width and Terminal of the options.
func WriteSheets(w io.Writer, o Options, fill func(*SheetWriter) error) error {
	s := &SheetWriter{format: o.Format}
	switch o.Format {
	case XLSX:
		s.book = emptyBook(w)
		s.out = &s.book
	case JSONL, CSV, Table:
		s.csv.Options, s.table.Options, s.text = o, o, newText(w, nil)
		s.out = s.text
	default:
		return errFormat(o.Format)
	}
	defer s.out.discard()
	if err := fill(s); err != nil {
		return err
	}
	return s.out.finish()
}

// Start begins a table. Only a workbook has a use for its name, or can hold several.
func (s *SheetWriter) Start(name string, headings ...Heading) error {
	if len(headings) == 0 || s.headings != nil && s.format != XLSX {
		return errors.New("a table needs a column, and only a workbook holds several tables")
	}
	s.headings = headings
	names, widths := make([]string, len(headings)), make([]int, len(headings))
	for i, h := range headings {
		names[i], widths[i] = h.Name, max(h.Width, displayWidth(h.Name))
	}
	switch s.format {
	case XLSX:
		const narrowest, padding = 8, 2
		for i := range widths {
			widths[i] = max(widths[i], narrowest) + padding
		}
		return s.book.start(name, names, widths)
	case CSV:
		return s.text.write(s.csv.appendNames(nil, names))
	case Table:
		s.table.widths = widths
		return s.line(names)
	}
	return nil
}

// Add writes a row with a cell for each heading: a string, a [Given], an int, a float64, or nil for none.
func (s *SheetWriter) Add(values ...any) error {
	if len(values) != len(s.headings) || s.headings == nil {
		return fmt.Errorf("a row has %d cells for %d headings", len(values), len(s.headings))
	}
	cells := make([]dataset.Column, len(values))
	texts := make([]string, len(values))
	for i, value := range values {
		cells[i] = s.cell(value)
		cells[i].Name, texts[i] = s.headings[i].Name, cells[i].Value
	}
	switch s.format {
	case XLSX:
		if err := s.book.fits(texts); err != nil {
			return err
		}
		return s.book.add(texts, func(i int) bool { return cells[i].JSON })
	case CSV:
		return s.text.write(s.csv.appendCells(s.text.scratch[:0], texts))
	case Table:
		return s.line(texts)
	}
	object := appendEach(append(s.text.scratch[:0], '{'), cells, appendMember, '}')
	return s.text.write(terminal.EscapeJSON(append(object, '\n')))
}

// cell marks numbers, and in JSON Lines null, as JSON.
func (s *SheetWriter) cell(value any) dataset.Column {
	switch value := value.(type) {
	case nil:
		if s.format == JSONL {
			return dataset.Column{Value: "null", JSON: true}
		}
		return dataset.Column{}
	case int:
		return dataset.Column{Value: strconv.Itoa(value), JSON: true}
	case float64:
		if s.format == Table {
			return dataset.Column{Value: strconv.FormatFloat(value, 'f', 3, 64)}
		}
		return dataset.Column{Value: string(appendNumber(nil, value)), JSON: true}
	case Given:
		return dataset.Column{Value: string(value), JSON: s.format == XLSX && shortNumber.MatchString(string(value))}
	}
	return dataset.Column{Value: fmt.Sprint(value)}
}

func (s *SheetWriter) line(cells []string) error {
	last := len(cells) - 1
	return s.text.write(s.table.appendLine(s.text.scratch[:0], cells[:last], cells[last]))
}

// Flush passes on what has been written, except that a workbook waits for the end.
func (s *SheetWriter) Flush() error { return s.out.flush() }
