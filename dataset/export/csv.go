package export

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/internal/terminal"
)

// csvLayout writes what Excel expects: a byte-order mark, CRLF, and no formulas.
type csvLayout struct {
	grid
	buffer  bytes.Buffer
	encoder *csv.Writer
}

func (c *csvLayout) appendHeader(to []byte, first *Result) []byte {
	return c.appendNames(to, c.settle(first))
}

func (c *csvLayout) appendNames(to []byte, names []string) []byte {
	c.encoder = csv.NewWriter(&c.buffer)
	if !c.Terminal {
		to = append(to, "\ufeff"...)
	}
	return c.appendCells(to, names)
}

func (c *csvLayout) appendRow(to []byte, r *Result) []byte { return c.appendCells(to, c.cells(r)) }

func (c *csvLayout) appendCells(to []byte, cells []string) []byte {
	for i, cell := range cells {
		if c.Terminal {
			cell = terminal.Escape(cell)
		}
		if startsFormula(cell) {
			cell = "'" + cell
		}
		cells[i] = cell
	}
	c.buffer.Reset()
	_ = c.encoder.Write(cells) // buffers never fail
	c.encoder.Flush()
	// The encoder's own CRLF would change the line breaks within cells too.
	to = append(to, c.buffer.Bytes()[:c.buffer.Len()-1]...)
	return append(appendIf(to, !c.Terminal, '\r'), '\n')
}

var decimal = regexp.MustCompile(`^[+-]?\d+(\.\d+)?$`)

func startsFormula(cell string) bool {
	cell = strings.TrimSpace(cell)
	first, _ := utf8.DecodeRuneInString(cell)
	return strings.ContainsRune("=+-@＝＋－＠", first) && !decimal.MatchString(cell)
}
