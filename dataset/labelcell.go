package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/affect/affect/dataset/textfile"
	"github.com/affect/affect/emotion"
)

// noneApply is the label of a row that has 0 for every label, as a model always gives one.
const noneApply = "none"

func (d *decoder) setLabels(row *Row, r role, c Column) error {
	labels, isList, err := d.labelsIn(strings.TrimSpace(c.Value), 0)
	switch {
	case err != nil:
		return err
	case !isList && r == roleLabel:
		row.Label = d.speller.spell(c.Value)
		return nil
	case !isList:
		labels = splitLabels(c.Value)
	}
	if len(labels) > emotion.MaxLabels {
		return fmt.Errorf("%d labels; the limit is %d", len(labels), emotion.MaxLabels)
	}
	if d.purpose != learning || !isVector(labels) { // which is left for the whole file to explain
		labels = respell(labels, d.speller.spell)
	}
	// Some tools call their single label "labels".
	if !isList && len(labels) == 1 && d.schema.named[roleLabels] == "" && d.schema.chosen[roleLabel] == "" {
		row.Label = labels[0]
	} else if isList || len(labels) > 0 {
		row.Labels = labels
	}
	return nil
}

var (
	likeJSON  = regexp.MustCompile(`^[\[{]+\s*["']|^\{.*:`)
	bracketed = regexp.MustCompile(`^(?:\[[^\[\]]*\]|\([^()]*\)|\{[^{}:]*\})$`)
	quoted    = regexp.MustCompile(pythonString)
)

// labelsIn reads a cell that holds a list or an object, as JSON or as programs print them.
func (d *decoder) labelsIn(cell string, depth int) (labels []string, isList bool, _ error) {
	const deepest = 3
	if cell == "" || cell[0] != '[' && cell[0] != '{' && cell[0] != '(' {
		return nil, false, nil
	}
	members, err := d.json.literal(cell)
	switch {
	case err != nil && bracketed.MatchString(cell):
		labels = printedList(cell[1 : len(cell)-1])
		return labels, labels != nil, nil
	case err != nil && likeJSON.MatchString(cell):
		return nil, false, err
	case err != nil:
		return nil, false, nil //nolint:nilerr // just a label that starts with a bracket
	}
	inner, wraps := wrapped(members, cell[0] == '{')
	switch {
	case wraps && !inner.nested():
		labels, err = flatList([]Column{inner})
	case wraps && depth < deepest:
		return d.labelsIn(inner.Value, depth+1)
	case cell[0] == '{':
		labels, err = indicated(members)
	default:
		labels, err = flatList(members)
	}
	return labels, true, err
}

// wrapped finds the labels in {"choices": […]}, {"label": …, "score": …} and [{"rating": …}].
func wrapped(members []Column, isObject bool) (inner Column, ok bool) {
	if !isObject && len(members) == 1 && members[0].object() {
		return members[0], true
	}
	if _, err := indicated(members); !isObject || err == nil && len(members) > 1 {
		return inner, false
	}
	if _, isSpan := member(members, "start"); isSpan {
		return inner, false
	}
	for _, name := range []string{"choices", "cats", "labels", "label", "rating"} {
		if inner, ok = member(members, name); ok {
			break
		}
	}
	return inner, ok
}

// printedList reads the inside of [a, b], ('a',) and NumPy's [0 1]. It is nil for
// a word in brackets, such as [哈哈].
func printedList(inside string) []string {
	if items := quoted.FindAllString(inside, -1); items != nil && strings.Trim(quoted.ReplaceAllString(inside, ""), ", \n") == "" {
		for i, item := range items {
			items[i] = item[1 : len(item)-1]
		}
		return items
	}
	if strings.ContainsAny(inside, labelSeparators) {
		return splitLabels(inside)
	}
	if numbers := strings.Fields(inside); isVector(numbers) {
		return numbers
	}
	return nil
}

// indicator reads a value that says whether a label holds.
func indicator(value string) (holds, ok bool) {
	if len(value) != 1 {
		value = labelKey(value)
	}
	holds = value == "1" || value == "true"
	return holds, holds || value == "0" || value == "false"
}

// indicated lists the names of the columns that hold 1. Beside one, a missing value counts as 0.
func indicated(columns []Column) (labels []string, _ error) {
	zeros := 0
	for _, c := range columns {
		switch holds, ok := indicator(c.Value); {
		case holds:
			labels = append(labels, c.Name)
		case ok:
			zeros++
		case !missing(strings.TrimSpace(c.Value)):
			return nil, fmt.Errorf("expected 0 or 1 for the label %s, found %s", textfile.Quote(c.Name), textfile.Quote(c.Value))
		}
	}
	if zeros > 0 && zeros == len(columns) {
		return []string{noneApply}, nil
	}
	slices.Sort(labels)
	return labels, nil
}

func (d *decoder) setIndicated(row *Row) error {
	var columns []Column
	for i, r := range d.schema.roles {
		if r == roleIndicator {
			columns = append(columns, row.Columns[i])
		}
	}
	labels, err := indicated(columns)
	row.Labels = respell(labels, d.speller.spell)
	return err
}

// isVector reports whether values are several numbers or truth values.
func isVector(values []string) bool {
	return len(values) > 1 && !slices.ContainsFunc(values, func(value string) bool {
		_, ok := indicator(value)
		return !ok && !isDecimal(strings.TrimSpace(value))
	})
}
