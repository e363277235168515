package export

import (
	"slices"
	"strings"

	"github.com/affect/affect/dataset"
)

// grid is the columns of CSV and of a workbook.
type grid struct {
	Options
	carried                         []dataset.Column
	id, rating, explanation, others bool

	inputs  int // the columns before the label
	numbers int // the first of the rating and the scores
}

// settle fixes the columns by the first result, and returns their names.
func (g *grid) settle(first *Result) []string {
	g.MultiLabel = g.MultiLabel || first.Prediction.Labels != nil
	g.Carry = g.Carry && len(first.Row.Columns) > 0
	g.id, g.rating, g.explanation = hasID(&first.Row), first.Prediction.Rating != nil, first.Evidence != nil
	g.others = g.Carry && first.Row.Keyed

	ours := appendIf([]string{"label"}, g.MultiLabel, "labels")
	labels := len(ours)
	ours = appendIf(ours, g.rating, "rating")
	for _, label := range g.Labels {
		ours = append(ours, "score_"+label)
	}
	ours = appendIf(ours, g.explanation, "explanation")
	ours = appendIf(ours, g.others, "other_columns")
	input := append(appendIf(nil, g.id, "id"), "text")
	if g.Carry {
		g.carried, input = first.Row.Columns, carriedNames(first.Row.Columns, ours)
	}
	g.inputs, g.numbers = len(input), len(input)+labels
	return slices.Concat(input, ours)
}

// isScore reports whether a column holds a score or the rating.
func (g *grid) isScore(column int) bool {
	end := g.numbers + len(g.Labels)
	return g.numbers <= column && column < end || g.rating && column == end
}

func (g *grid) cells(r *Result) []string {
	p := &r.Prediction
	cells := append(appendIf(nil, g.id, r.Row.ID), r.Row.Text)
	var others []dataset.Column
	if g.Carry {
		cells, others = line(&r.Row, g.carried)
	}
	cells = appendIf(append(cells, p.Label), g.MultiLabel, strings.Join(p.Labels, ";"))
	rating, object := "", ""
	if p.Rating != nil {
		rating = string(appendNumber(nil, *p.Rating))
	}
	cells = appendIf(cells, g.rating, rating)
	for _, label := range g.Labels {
		cells = append(cells, string(appendNumber(nil, p.Scores[label])))
	}
	cells = appendIf(cells, g.explanation, r.reasons())
	if len(others) > 0 {
		object = string(appendEach([]byte{'{'}, others, appendMember, '}'))
	}
	return appendIf(cells, g.others, object)
}
