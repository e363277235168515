package export

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/dataset"
)

// csvLayout writes what Excel expects: a byte-order mark, CRLF, and no formulas.
type csvLayout struct {
	Options
	carried                         []dataset.Column
	id, rating, explanation, others bool

	buffer  bytes.Buffer
	encoder *csv.Writer
}

func (c *csvLayout) appendHeader(to []byte, first *Result) []byte {
	c.encoder = csv.NewWriter(&c.buffer)
	c.encoder.UseCRLF = true
	c.MultiLabel = c.MultiLabel || first.Prediction.Labels != nil
	c.Carry = c.Carry && len(first.Row.Columns) > 0
	c.id, c.rating, c.explanation = hasID(&first.Row), first.Prediction.Rating != nil, first.Evidence != nil
	c.others = c.Carry && first.Row.Keyed

	ours := appendIf([]string{"label"}, c.MultiLabel, "labels")
	ours = appendIf(ours, c.rating, "rating")
	for _, label := range c.Labels {
		ours = append(ours, "score_"+label)
	}
	ours = appendIf(ours, c.explanation, "explanation")
	ours = appendIf(ours, c.others, "other_columns")
	input := append(appendIf(nil, c.id, "id"), "text")
	if c.Carry {
		c.carried, input = first.Row.Columns, carriedNames(first.Row.Columns, ours)
	}
	return c.appendCells(append(to, "\ufeff"...), append(input, ours...))
}

func (c *csvLayout) appendRow(to []byte, r *Result) []byte {
	p := &r.Prediction
	cells := append(appendIf(nil, c.id, r.Row.ID), r.Row.Text)
	var others []dataset.Column
	if c.Carry {
		cells, others = line(&r.Row, c.carried)
	}
	cells = appendIf(append(cells, p.Label), c.MultiLabel, strings.Join(p.Labels, ";"))
	rating, object := "", ""
	if p.Rating != nil {
		rating = string(appendNumber(nil, *p.Rating))
	}
	cells = appendIf(cells, c.rating, rating)
	for _, label := range c.Labels {
		cells = append(cells, string(appendNumber(nil, p.Scores[label])))
	}
	cells = appendIf(cells, c.explanation, r.reasons())
	if len(others) > 0 {
		object = string(appendEach([]byte{'{'}, others, appendMember, '}'))
	}
	return c.appendCells(to, appendIf(cells, c.others, object))
}

func (c *csvLayout) appendCells(to []byte, cells []string) []byte {
	for i, cell := range cells {
		if startsFormula(cell) {
			cells[i] = "'" + cell
		}
	}
	c.buffer.Reset()
	_ = c.encoder.Write(cells) // buffers never fail
	c.encoder.Flush()
	return append(to, c.buffer.Bytes()...)
}

var decimal = regexp.MustCompile(`^[+-]?\d+(\.\d+)?$`)

func startsFormula(cell string) bool {
	cell = strings.TrimSpace(cell)
	first, _ := utf8.DecodeRuneInString(cell)
	return strings.ContainsRune("=+-@＝＋－＠", first) && !decimal.MatchString(cell)
}

func appendIf[T any](to []T, wanted bool, item T) []T {
	if wanted {
		return append(to, item)
	}
	return to
}
