package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/affect/affect/dataset/textfile"
)

// noSeparator splits a table of one column: no line holds it.
const noSeparator = "\n"

// delimited reads CSV and TSV. encoding/csv cannot bound a row or go back to the
// line after an unclosed quote, and either refuses stray quotes or lets them
// swallow rows.
type delimited struct {
	Table
	lines  *textfile.Lines
	spaced bool // a space follows each separator

	count        int          // of the rows below the header so far
	recent       [16][]string // the last rows, by their lines' numbers
	quotesBreaks bool         // an earlier cell has held a line break
}

func openDelimited(f *textfile.File, l Layout) (*Table, error) {
	lines, err := f.Lines()
	if err != nil {
		return nil, err
	}
	first, err := lines.NextFilled()
	if err != nil {
		return nil, err
	}
	if len(l.Separators) == 0 {
		l.Separators = Separators()
	}
	if declared := DeclaredSeparator(first); declared != "" {
		l.Separators = []string{declared}
	} else {
		lines.Back(first)
	}
	d := &delimited{lines: lines}
	d.next = d.nextRow
	if len(l.Header) > 0 {
		d.useHeader(l, first)
		return &d.Table, nil
	}
	return &d.Table, d.readHeader(l)
}

// DeclaredSeparator reads Excel's "sep=;" line, and is empty for any other.
func DeclaredSeparator(line string) string {
	if rest, ok := strings.CutPrefix(line, "sep="); ok && len(rest) == 1 && rest != `"` {
		return rest
	}
	return ""
}

func (d *delimited) useHeader(l Layout, first string) {
	d.Names, d.Separator = trimmed(l.Header), l.Separators[0]
	if len(d.Names) == 1 {
		d.Separator = noSeparator
		return
	}
	// Texts hold commas far more often than tabs.
	for _, separator := range append([]string{"\t"}, l.Separators...) {
		if len(Split(first, separator)) == len(d.Names) {
			d.Separator = separator
			return
		}
	}
}

func (d *delimited) readHeader(l Layout) error {
	var read []string
	index, err := l.findHeader(func() (Row, error) {
		line, err := d.lines.Next()
		if err != nil {
			return Row{}, err
		}
		read = append(read, line)
		cells, _ := l.splitHeader(line)
		return Row{d.lines.Position, cells}, nil
	})
	if err != nil {
		return err
	}
	d.lines.Back(read[index+1:]...)
	cells, separator := l.splitHeader(read[index])
	if len(cells) > MaxColumns {
		return textfile.At(d.lines.Position, ErrManyColumns)
	}
	d.Names, d.Separator = trimmed(cells), separator
	d.spaced = strings.Count(read[index], separator+" ") == len(cells)-1 && len(cells) > 1
	return nil
}

// splitHeader cuts line by the separator that shows the most known names, or
// else the most cells.
func (l Layout) splitHeader(line string) (cells []string, separator string) {
	cells, separator = Split(line, noSeparator), noSeparator
	_, mostKnown := l.Recognize(cells)
	for _, candidate := range l.Separators {
		split := Split(line, candidate)
		if _, known := l.Recognize(split); known > mostKnown || known == mostKnown && len(split) > len(cells) {
			cells, separator, mostKnown = split, candidate, known
		}
	}
	return cells, separator
}

func (d *delimited) nextRow() (Row, error) {
	for {
		line, err := d.lines.NextFilled()
		if err != nil {
			return Row{}, err
		}
		d.count++
		position := d.lines.Position
		cells, err := d.cells(line)
		switch {
		case err != nil:
			return Row{}, err
		case len(cells) > MaxColumns:
			return Row{}, textfile.BadRow(position, ErrManyColumns)
		case filled(cells) == 0 && line != `""`: // "" is an empty text in a lone column
			continue
		case !d.fits(cells):
			return Row{}, textfile.BadRow(position, fmt.Errorf(
				"the header has %d cells, but this row has %d; a text that holds %q or a line break needs double quotes around it",
				len(d.Names), len(cells), d.Separator))
		}
		d.recent[position.Line%len(d.recent)] = cells
		return Row{position, cells}, nil
	}
}

// fits reports whether cells differ from the header by empty ones at most.
func (d *delimited) fits(cells []string) bool {
	shared := min(len(cells), len(d.Names))
	return filled(cells[shared:]) == 0 && filled(d.Names[shared:]) == 0
}

// cells returns those of the row that starts with line.
func (d *delimited) cells(line string) ([]string, error) {
	position := d.lines.Position
	// Most programs that write TSV quote nothing, so a quote there may be just text.
	mayBeUnquoted := d.Separator == "\t" && d.whole(line)
	const (
		enoughRows  = 3       // to take the quote for text without looking further
		maxRowLines = 1 << 20 // bounds the search for a closing quote among very short lines
	)
	var (
		further  []string
		size     = len(line)
		likeRows = mayBeUnquoted && !d.quotesBreaks
		readErr  error
	)
	cells, closed := splitRow(line, d.Separator, d.spaced, func() (next string, ok bool) {
		if next, readErr = d.lines.Next(); readErr != nil {
			return "", false
		}
		further, size = append(further, next), size+len(next)+1
		likeRows = likeRows && (d.whole(next) || textfile.Blank(next))
		settled := likeRows && len(further) >= enoughRows && !textfile.Blank(next)
		return next, !settled && size <= textfile.MaxRowBytes && len(further) < maxRowLines
	})
	if ignoreEOF(readErr) != nil {
		return nil, readErr
	}
	spans := len(further) > 0
	stray := !closed || mayBeUnquoted && !d.fits(cells) || spans && (likeRows || d.swallows(cells, line, further))
	if !stray {
		d.quotesBreaks = d.quotesBreaks || spans
		return cells, nil
	}
	d.lines.Back(further...)
	switch {
	case mayBeUnquoted:
		return strings.Split(line, d.Separator), nil
	case closed:
		return nil, textfile.BadRow(position, fmt.Errorf(
			`one cell seems to hold rows %d to %d (lines %d to %d), between two stray quotes; put such a text in quotes, and write its own as ""`,
			d.count+1, d.count+filled(further), position.Line+1, position.Line+len(further)))
	}
	return nil, textfile.BadRow(position, errors.New(`a cell opens with a quote that is not closed; write a quote inside quotes as ""`))
}

// swallows reports whether a cell of many lines is really rows between two stray
// quotes: each line has the cells of a row, and in some other column they
// have what that column holds, such as a label seen before or an id.
func (d *delimited) swallows(cells []string, first string, further []string) bool {
	if len(cells) != len(d.Names) {
		return false
	}
	var (
		spanning = slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") })
		known    = append(d.recent[:], cells)
		usual    = make([]int, len(cells))
	)
	for _, line := range append([]string{first}, further...) {
		if textfile.Blank(line) {
			continue
		} else if !d.whole(line) {
			return false
		}
		for i, cell := range strings.Split(line, d.Separator) {
			inColumn := func(row []string) bool { return i < len(row) && alike(cell, row[i]) }
			if i != spanning && !textfile.Blank(cell) && slices.ContainsFunc(known, inColumn) {
				usual[i]++
			}
		}
	}
	return slices.Max(usual) > 1 // one is the row's own cell
}

// alike reports whether two values differ in their numbers at most.
func alike(a, b string) bool {
	const longest = 100 // of an id, a label or a date
	return len(a) <= longest && len(b) <= longest &&
		slices.Equal(strings.FieldsFunc(a, unicode.IsDigit), strings.FieldsFunc(b, unicode.IsDigit))
}

// whole reports whether line is a row when quotes mean nothing.
func (d *delimited) whole(line string) bool {
	return strings.Count(line, d.Separator)+1 == len(d.Names)
}
