package export

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/internal/terminal"
)

// cellWidths counts ambiguous characters as narrow, whatever the locale.
var cellWidths = &runewidth.Condition{StrictEmojiNeutral: true}

// tableLayout fixes its widths from the labels and the first row, so that it can
// stream. The text comes last, where its width disturbs nothing.
type tableLayout struct {
	Options
	id, rating bool
	carried    []dataset.Column
	widths     []int // of all columns but the text
}

const (
	columnGap     = "  "
	narrowestText = 20
	widestColumn  = 32
)

func (t *tableLayout) appendHeader(to []byte, first *Result) []byte {
	row := &first.Row
	t.MultiLabel = t.MultiLabel || first.Prediction.Labels != nil
	t.id, t.rating = hasID(row) && !t.Carry, first.Prediction.Rating != nil
	var names []string
	add := func(name string, width int) {
		names, t.widths = append(names, name), append(t.widths, max(displayWidth(name), width))
	}
	// Later values can be somewhat longer than the first.
	room := func(value string) int { return min(displayWidth(value)+5, widestColumn) }
	if t.id {
		add("id", room(row.ID))
	}
	longest := 0
	for _, label := range t.Labels {
		longest = max(longest, displayWidth(label))
	}
	if t.MultiLabel {
		add("labels", 2*longest+len(", "))
	} else {
		add("label", longest)
	}
	add("score", 0)
	if t.rating {
		add("rating", 0)
	}
	if t.Carry {
		t.carried = slices.Delete(slices.Clone(row.Columns), row.TextColumn, min(row.TextColumn+1, len(row.Columns)))
		for i, name := range carriedNames(t.carried, append(names[:len(names):len(names)], "text")) {
			add(name, room(t.carried[i].Value))
		}
	}
	return t.appendLine(to, names, "text")
}

func (t *tableLayout) appendRow(to []byte, r *Result) []byte {
	p := &r.Prediction
	label, rating := p.Label, ""
	if t.MultiLabel {
		label = strings.Join(p.Labels, ", ")
	}
	if p.Rating != nil {
		rating = strconv.FormatFloat(*p.Rating, 'f', 2, 64)
	}
	cells := append(appendIf(nil, t.id, r.Row.ID), label, strconv.FormatFloat(p.Scores[p.Likeliest()], 'f', 3, 64))
	cells = appendIf(cells, t.rating, rating)
	carried, _ := line(&r.Row, t.carried)
	for i, value := range carried {
		carried[i] = fit(value, t.widths[len(cells)+i])
	}
	to = t.appendLine(to, append(cells, carried...), r.Row.Text)
	if reasons := r.reasons(); reasons != "" {
		to = t.appendLine(to, make([]string, len(t.widths)), "↳ "+reasons)
	}
	return to
}

// appendLine never cuts cells: an id or a list of labels that is too wide pushes
// its line to the right.
func (t *tableLayout) appendLine(to []byte, cells []string, text string) []byte {
	used := 0
	for i, cell := range cells {
		cell = cellWidths.FillRight(terminal.OneLine(cell), t.widths[i]) + columnGap
		to, used = append(to, cell...), used+cellWidths.StringWidth(cell)
	}
	if t.Width > 0 {
		text = fit(text, max(t.Width-used, narrowestText))
	}
	return append(append(to, terminal.OneLine(text)...), '\n')
}

func displayWidth(s string) int { return cellWidths.StringWidth(terminal.OneLine(s)) }

func fit(s string, width int) string {
	const bytesPerCell = 32 // spares measuring all of a long text
	if most := bytesPerCell * width; len(s) > most {
		s = strings.ToValidUTF8(s[:most], "") + "…"
	}
	return cellWidths.Truncate(terminal.OneLine(s), width, "…")
}
