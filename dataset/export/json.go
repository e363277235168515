package export

import (
	"encoding/json/jsontext"
	"slices"
	"strconv"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/terminal"
)

type jsonLayout struct {
	Options
	quoted map[string][]byte // the labels
	last   []dataset.Column  // the columns that names are for
	names  []string
}

var jsonKeys = []string{"id", "label", "labels", "scores", "rating", "explanation"}

func (j *jsonLayout) appendHeader(to []byte, _ *Result) []byte {
	j.quoted = map[string][]byte{}
	for _, label := range j.Labels {
		j.quoted[label] = appendString(nil, label)
	}
	return to
}

func (j *jsonLayout) appendRow(to []byte, r *Result) []byte {
	p := &r.Prediction
	to = appendID(append(to, '{'), &r.Row)
	to = j.appendLabel(append(to, `"label":`...), p.Label)
	if j.MultiLabel || p.Labels != nil {
		to = appendEach(append(to, `,"labels":[`...), p.Labels, j.appendLabel, ']')
	}
	to = appendEach(append(to, `,"scores":{`...), j.Labels, func(to []byte, label string) []byte {
		return appendNumber(append(j.appendLabel(to, label), ':'), p.Scores[label])
	}, '}')
	if p.Rating != nil {
		to = appendNumber(append(to, `,"rating":`...), *p.Rating)
	}
	if r.Evidence != nil {
		to = appendEvidence(append(to, `,"explanation":`...), r)
	}
	if j.Carry {
		to = j.appendCarried(to, &r.Row)
	}
	return terminal.EscapeJSON(append(to, '}', '\n'))
}

// appendID appends a member and its comma, if the row has an id.
func appendID(to []byte, row *dataset.Row) []byte {
	if row.ID == "" {
		return to
	}
	return append(appendValue(append(to, `"id":`...), dataset.Column{Value: row.ID, JSON: row.NumericID}), ',')
}

func (j *jsonLayout) appendLabel(to []byte, label string) []byte {
	if quoted, ok := j.quoted[label]; ok {
		return append(to, quoted...)
	}
	return appendString(to, label)
}

func (j *jsonLayout) appendCarried(to []byte, row *dataset.Row) []byte {
	if !slices.EqualFunc(row.Columns, j.last, func(a, b dataset.Column) bool { return a.Name == b.Name }) {
		j.last, j.names = row.Columns, carriedNames(row.Columns, jsonKeys)
	}
	for i, column := range row.Columns {
		written := strings.EqualFold(column.Name, "id") && (column.Value == row.ID || column.JSON && column.Value == "null")
		if !written && (column.Name != "" || column.Value != "") {
			to = appendMember(append(to, ','), dataset.Column{Name: j.names[i], Value: column.Value, JSON: column.JSON})
		}
	}
	return to
}

func appendEvidence(to []byte, r *Result) []byte {
	span := func(to []byte, s emotion.Span) []byte {
		to = appendString(append(to, `{"text":`...), spanText(r.Row.Text, s))
		to = appendRange(append(to, ','), s.Start, s.End)
		return append(appendNumber(append(to, `,"weight":`...), s.Weight), '}')
	}
	e := r.Evidence
	to = appendEach(append(to, `{"tokens":[`...), e.Tokens, span, ']')
	to = appendEach(append(to, `,"sentences":[`...), e.Sentences, span, ']')
	if len(e.Sources) > 0 {
		to = appendEach(append(to, `,"sources":[`...), e.Sources, func(to []byte, c emotion.Contribution) []byte {
			to = appendString(append(to, `{"source":`...), c.Source)
			return append(appendNumber(append(to, `,"weight":`...), c.Weight), '}')
		}, ']')
	}
	if len(e.Trees) > 0 {
		to = appendEach(append(to, `,"trees":[`...), e.Trees, appendTree, ']')
	}
	return append(to, '}')
}

// appendTree lists the nodes, root first, with their children as indices. Nested,
// the tree of a long sentence would be deeper than JSON parsers accept.
func appendTree(to []byte, root *emotion.Tree) []byte {
	var nodes []*emotion.Tree
	if root != nil {
		nodes = append(nodes, root)
	}
	appendChild := func(to []byte, key string, child *emotion.Tree) []byte {
		if child == nil {
			return to
		}
		nodes = append(nodes, child)
		return strconv.AppendInt(append(to, key...), int64(len(nodes)-1), 10)
	}
	to = append(to, '[')
	for i := 0; i < len(nodes); i++ { //nolint:intrange // nodes grows
		node := nodes[i]
		to = appendRange(append(appendIf(to, i > 0, ','), '{'), node.Start, node.End)
		to = appendNumber(append(to, `,"polarity":`...), node.Polarity)
		to = append(appendChild(appendChild(to, `,"left":`, node.Left), `,"right":`, node.Right), '}')
	}
	return append(to, ']')
}

func appendRange(to []byte, start, end int) []byte {
	to = strconv.AppendInt(append(to, `"start":`...), int64(start), 10)
	return strconv.AppendInt(append(to, `,"end":`...), int64(end), 10)
}

// appendEach appends items with commas between them, and then end.
func appendEach[T any](to []byte, items []T, appendItem func([]byte, T) []byte, end byte) []byte {
	for i, item := range items {
		if i > 0 {
			to = append(to, ',')
		}
		to = appendItem(to, item)
	}
	return append(to, end)
}

func appendMember(to []byte, c dataset.Column) []byte {
	return appendValue(append(appendString(to, c.Name), ':'), c)
}

// appendValue puts JSON on one line, and checks it, since reading is lenient about what it does not use.
func appendValue(to []byte, c dataset.Column) []byte {
	if c.JSON {
		if compact, err := jsontext.AppendFormat(to, c.Value, jsontext.AllowDuplicateNames(true)); err == nil {
			return compact
		}
	}
	return appendString(to, c.Value)
}

func appendString(to []byte, s string) []byte {
	to, _ = jsontext.AppendQuote(to, s) // it replaces bytes that are not UTF-8
	return to
}
