package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// titleRows is how many rows are searched for a table's header.
const titleRows = 20

var errManyColumns = fmt.Errorf("the row is over the limit of %d columns", MaxColumns)

// findHeader returns the index of the header among the rows that next gives
// until it has no more. It asks for no more rows than it needs.
func findHeader(next func() ([]string, bool), c Columns) (int, error) {
	var (
		widest     []string
		afterBlank bool
		lone       = -1 // a usual name alone in its row: a header, or a title like "Comment"
	)
	for i := range titleRows {
		cells, more := next()
		if !more {
			break
		}
		width := filled(cells)
		if width == 0 {
			afterBlank = true
			continue
		}
		hasText, known := c.recognize(cells)
		// A data row can hold a word like "review" too, but is no wider than those above.
		header := hasText && (known > 1 || afterBlank || width > filled(widest))
		switch {
		case lone >= 0 && (!hasText || known == 1):
			return lone, nil
		case header && width > 1:
			return i, nil
		case header:
			lone = i
		}
		if afterBlank = false; width > filled(widest) {
			widest = cells
		}
	}
	switch {
	case lone >= 0:
		return lone, nil
	case widest == nil:
		return 0, errNoRows
	case c.Text != "" && c.Text != None:
		return 0, missingColumn(roleText, c.Text, widest)
	}
	return 0, fmt.Errorf("%w; if these are data and not names, give the names with --header, as in --header label,text, "+
		"or take each line as a text with --input-format lines", missingColumn(roleText, "", widest))
}

var errNoRows = errors.New("no rows")

func filled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if !blank(cell) {
			n++
		}
	}
	return n
}

// looksLikeHeader tells a header from a sentence such as "Great, comment".
func looksLikeHeader(line string, c Columns) bool {
	if declaredSeparator(line) != "" {
		return true
	}
	for _, separator := range separators {
		cells := splitLine(line, separator)
		hasText, known := c.recognize(cells)
		unspaced := separator == "\t" || !strings.Contains(line, separator+" ") && !slices.ContainsFunc(cells, isPhrase)
		if len(cells) > 1 && (known > 1 || hasText && unspaced) {
			return true
		}
	}
	return false
}

func isPhrase(cell string) bool {
	return strings.Count(cell, " ") > 2 || strings.ContainsAny(cell, "!?！？。，")
}

// table gives cells their column names.
type table struct{ names []string }

func newTable(header []string) table {
	names := make([]string, len(header))
	for i, name := range header {
		names[i] = strings.TrimSpace(name)
	}
	return table{names}
}

// named is the number of columns up to the last that has a name.
func (t table) named() int {
	n := len(t.names)
	for n > 0 && t.names[n-1] == "" {
		n--
	}
	return n
}

// fits reports whether cells differ from the header by empty ones at most.
func (t table) fits(cells []string) bool {
	return len(cells) >= t.named() && (len(cells) <= len(t.names) || filled(cells[len(t.names):]) == 0)
}

// repeats reports whether cells are the header again, as in files joined end to end.
func (t table) repeats(cells []string) bool { return len(cells) > 1 && slices.Equal(cells, t.names) }

func (t table) record(position Position, cells []string) record {
	columns := make([]Column, len(t.names))
	for i, name := range t.names {
		columns[i].Name = name
		if i < len(cells) {
			columns[i].Value = cells[i]
		}
	}
	return record{position, columns}
}
