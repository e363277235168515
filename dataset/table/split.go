package table

import "strings"

// Split cuts a line that stands alone into cells.
func Split(line, separator string) []string {
	spaced := separator != "\t" // between tabs, a space keeps the quote after it as text
	cells, closed := splitRow(line, separator, spaced, func() (string, bool) { return "", false })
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
