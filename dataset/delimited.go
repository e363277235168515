package dataset

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

var separators = []string{",", "\t", ";", "|"}

// noSeparator splits a table of one column: no line holds it.
const noSeparator = "\n"

// delimited reads CSV and TSV. encoding/csv cannot bound a row or go back to the
// line after an unclosed quote, and either refuses stray quotes or lets them
// swallow rows.
type delimited struct {
	table
	lines     *lines
	separator string
	spaced    bool // a space follows each separator

	previous     []string
	quotesBreaks bool // an earlier cell has held a line break
}

func openDelimited(l *lines, format Format, o Options) (source, error) {
	d := &delimited{lines: l}
	candidates := separators
	if format == TSV {
		candidates = []string{"\t", ",", ";", "|"}
	}
	first, err := l.nextFilled()
	if errors.Is(err, io.EOF) {
		return noRows, nil
	} else if err != nil {
		return source{}, err
	}
	if declared := declaredSeparator(first); declared != "" {
		candidates = []string{declared}
	} else {
		l.back(first)
	}
	if len(o.Header) > 0 {
		d.useHeader(o.Header, first, candidates)
	} else if err := d.readHeader(candidates, o.Columns); errors.Is(err, errNoRows) {
		return noRows, nil
	} else if err != nil {
		return source{}, err
	}
	return source{next: d.next, decimalComma: d.separator == ";"}, nil
}

var noRows = source{next: func() (record, error) { return record{}, io.EOF }}

// declaredSeparator reads Excel's "sep=;" line.
func declaredSeparator(line string) string {
	if rest, ok := strings.CutPrefix(line, "sep="); ok && len(rest) == 1 && rest != `"` {
		return rest
	}
	return ""
}

func (d *delimited) useHeader(names []string, first string, candidates []string) {
	d.table, d.separator = newTable(names), candidates[0]
	if len(names) == 1 {
		d.separator = noSeparator
		return
	}
	// Texts hold commas far more often than tabs.
	for _, separator := range append([]string{"\t"}, candidates...) {
		if len(splitLine(first, separator)) == len(names) {
			d.separator = separator
			return
		}
	}
}

func (d *delimited) readHeader(candidates []string, c Columns) error {
	var (
		read    []string
		readErr error
	)
	index, err := findHeader(func() ([]string, bool) {
		var line string
		if line, readErr = d.lines.next(); readErr != nil {
			return nil, false
		}
		read = append(read, line)
		cells, _ := splitHeader(line, candidates, c)
		return cells, true
	}, c)
	if readErr != nil && !errors.Is(readErr, io.EOF) {
		return readErr
	} else if err != nil {
		return err
	}
	d.lines.back(read[index+1:]...)
	cells, separator := splitHeader(read[index], candidates, c)
	if len(cells) > MaxColumns {
		return at(d.lines.Position, errManyColumns)
	}
	d.table, d.separator = newTable(cells), separator
	d.spaced = strings.Count(read[index], separator+" ") == len(cells)-1 && len(cells) > 1
	return nil
}

// splitHeader cuts line by the separator that shows the most known names, or
// else the most cells.
func splitHeader(line string, candidates []string, c Columns) (cells []string, separator string) {
	cells, separator = splitLine(line, noSeparator), noSeparator
	_, mostKnown := c.recognize(cells)
	for _, candidate := range candidates {
		split := splitLine(line, candidate)
		if _, known := c.recognize(split); known > mostKnown || known == mostKnown && len(split) > len(cells) {
			cells, separator, mostKnown = split, candidate, known
		}
	}
	return cells, separator
}

func (d *delimited) next() (record, error) {
	for {
		line, err := d.lines.nextFilled()
		if err != nil {
			return record{}, err
		}
		position := d.lines.Position
		cells, err := d.row(line)
		switch {
		case err != nil:
			return record{}, err
		case len(cells) > MaxColumns:
			return record{}, &RowError{position, errManyColumns}
		case filled(cells) == 0 && line != `""`, d.repeats(cells): // "" is an empty text in a lone column
			continue
		case !d.fits(cells):
			return record{}, &RowError{position, fmt.Errorf(
				"the header has %d cells, but this row has %d; a text that holds %q or a line break needs double quotes around it",
				len(d.names), len(cells), d.separator)}
		}
		d.previous = cells
		return d.record(position, cells), nil
	}
}

// row returns the cells of the row that starts with line.
func (d *delimited) row(line string) ([]string, error) {
	position := d.lines.Position
	// Most programs that write TSV quote nothing, so a quote there may be just text.
	mayBeUnquoted := d.separator == "\t" && d.whole(line)
	const enoughRows = 3 // to take the quote for text without looking further
	var (
		further  []string
		size     = len(line)
		likeRows = mayBeUnquoted && !d.quotesBreaks
		readErr  error
	)
	cells, closed := splitRow(line, d.separator, d.spaced, func() (next string, ok bool) {
		if next, readErr = d.lines.next(); readErr != nil {
			return "", false
		}
		further, size = append(further, next), size+len(next)+1
		likeRows = likeRows && (d.whole(next) || blank(next))
		settled := likeRows && len(further) >= enoughRows && !blank(next)
		return next, !settled && size <= MaxRowBytes && len(further) < maxRowLines
	})
	if readErr != nil && !errors.Is(readErr, io.EOF) {
		return nil, readErr
	}
	spans := len(further) > 0
	stray := !closed || mayBeUnquoted && !d.fits(cells) || spans && (likeRows || d.swallows(cells, line, further))
	if !stray {
		d.quotesBreaks = d.quotesBreaks || spans
		return cells, nil
	}
	d.lines.back(further...)
	if mayBeUnquoted {
		return strings.Split(line, d.separator), nil
	}
	return nil, &RowError{position, errors.New(`a cell opens with a quote that is not closed; write a quote inside quotes as ""`)}
}

// swallows reports whether a cell of many lines is really rows between two stray
// quotes: each line has the cells of a row, and one of them, a label say, repeats
// what this row or the one before has in that column.
func (d *delimited) swallows(cells []string, first string, further []string) bool {
	if len(cells) != len(d.names) {
		return false
	}
	repeats := make([]int, len(cells))
	spans := slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") })
	for _, line := range append([]string{first}, further...) {
		if !d.whole(line) {
			return false
		}
		for i, cell := range strings.Split(line, d.separator) {
			if i != spans && !blank(cell) && (cell == cells[i] || i < len(d.previous) && cell == d.previous[i]) {
				repeats[i]++
			}
		}
	}
	return slices.Max(repeats) > 1 // one is the row's own cell
}

// maxRowLines bounds the search for a closing quote among very short lines.
const maxRowLines = 1 << 20

// whole reports whether line is a row when quotes mean nothing.
func (d *delimited) whole(line string) bool {
	return strings.Count(line, d.separator)+1 == len(d.names)
}

// splitLine cuts a line that stands alone.
func splitLine(line, separator string) []string {
	cells, closed := splitRow(line, separator, true, func() (string, bool) { return "", false })
	if !closed {
		return strings.SplitN(line, separator, MaxColumns+1)
	}
	return cells
}

// splitRow cuts a row into cells, calling more for the further lines of a quoted
// one. Quotes are text unless they enclose a whole cell.
func splitRow(line, separator string, spaced bool, more func() (string, bool)) (cells []string, closed bool) {
	for found := true; found && len(cells) <= MaxColumns; {
		if spaced {
			line = strings.TrimLeft(line, " ")
		}
		var cell string
		if rest, quoted := strings.CutPrefix(line, `"`); quoted {
			content, after, spans, ok := unquote(rest, more)
			after, found = strings.CutPrefix(strings.TrimLeft(after, " "), separator)
			if ok && (found || after == "") {
				cells, line = append(cells, content), after
				continue
			}
			if !ok || spans {
				return nil, false
			}
		}
		cell, line, found = strings.Cut(line, separator)
		cells = append(cells, cell)
	}
	return cells, true
}

// unquote reads up to the closing quote, and reports whether that took more lines.
func unquote(line string, more func() (string, bool)) (content, after string, spans, ok bool) {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(line, `"`)
		doubled := strings.HasPrefix(rest, `"`)
		if found && !doubled && b.Len() == 0 {
			return before, rest, spans, true
		}
		b.WriteString(before)
		switch {
		case doubled:
			b.WriteByte('"')
			line = rest[1:]
		case found:
			return b.String(), rest, spans, true
		default:
			if line, spans = more(); !spans {
				return "", "", false, false
			}
			b.WriteByte('\n')
		}
	}
}
