package report

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/internal/page"
	"github.com/affect/affect/internal/terminal"
)

// WriteJSON writes the report as one object.
func (r *Report) WriteJSON(w io.Writer) error {
	object, err := json.Marshal(r, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = w.Write(append(terminal.EscapeJSON(object), '\n'))
	}
	return err
}

// WriteXLSX writes a workbook with a sheet for each table that the report has.
func (r *Report) WriteXLSX(w io.Writer) error {
	return export.WriteSheets(w, export.Options{Format: export.XLSX}, func(sheets *export.SheetWriter) error {
		b := &workbook{Report: r, sheets: sheets}
		b.overall()
		b.aspects()
		b.groups()
		b.timeline()
		return b.err
	})
}

// workbook writes rows whose cells carry their headings. It remembers the first failure.
type workbook struct {
	*Report
	sheets *export.SheetWriter
	sheet  string
	err    error
}

type cell struct {
	export.Heading
	value any
}

// add writes a row, and starts its sheet if that is a new one.
func (b *workbook) add(sheet string, parts ...[]cell) {
	var (
		headings []export.Heading
		values   []any
	)
	for _, c := range slices.Concat(parts...) {
		headings, values = append(headings, c.Heading), append(values, c.value)
	}
	if b.err == nil && b.sheet != sheet {
		b.sheet, b.err = sheet, b.sheets.Start(b.Language.say(sheet), headings...)
	}
	if b.err == nil {
		b.err = b.sheets.Add(values...)
	}
}

func (b *workbook) cell(heading string, width int, value any) []cell {
	return []cell{{export.Heading{Name: b.Language.say(heading), Width: width}, value}}
}

func (b *workbook) list(heading string, items []string) []cell {
	return b.cell(heading, export.TextWidth, strings.Join(items[:min(len(items), 100)], ", "))
}

func (b *workbook) start(p Point) []cell { return b.cell("start", 10, p.Start.Format(time.DateOnly)) }

// share leaves the cells of a share of no rows empty.
func (b *workbook) share(name string, s Share) (cells []cell) {
	values := []any{s.Count, rounded(s.Share), rounded(s.Low), rounded(s.High)}
	if s == shareOf(0, 0) {
		clear(values[1:])
	}
	for i, heading := range []string{"%s: count", "%s: share", "%s: low", "%s: high"} {
		cells = append(cells, cell{export.Heading{Name: b.Language.say(heading, name)}, values[i]})
	}
	return cells
}

func rounded(share float64) float64 { return math.Round(share*1e5) / 1e5 }

func (b *workbook) shares(labels []string, s Shares) []cell {
	cells := slices.Concat(b.cell("texts", 0, s.Rows), b.cell("unknown language", 0, s.Unknown))
	for _, label := range labels {
		cells = append(cells, b.share(b.Language.label(label), s.Labels[label])...)
	}
	return cells
}

func (b *workbook) overall() {
	for _, label := range b.Labels {
		b.add("Overall", b.cell("label", 12, b.Language.label(label)), b.share(b.Language.say("label"), b.Overall.Labels[label]),
			b.cell("texts", 0, b.Overall.Rows), b.cell("unknown language", 0, b.Overall.Unknown), b.cell("without text", 0, b.Blank), b.list("words", b.Words[label]))
	}
}

func (b *workbook) aspects() {
	complaints := b.Language.say("complaints")
	for _, a := range b.Aspects {
		b.add("Aspects", b.cell("aspect", 16, a.Name), b.cell("sampled", 0, b.Sampled), b.share(complaints, a.Complaints),
			b.cell("trend", 0, b.Language.say(string(a.Trend))), b.shares(b.AspectLabels, a.Shares), b.list("words", a.Words))
	}
	for _, a := range b.Aspects {
		for i, quote := range slices.Concat(a.Complained, a.Praised) {
			label := negative
			if i >= len(a.Complained) {
				label = positive
			}
			b.add("Quotes", b.cell("aspect", 16, a.Name), b.cell("label", 0, b.Language.label(label)), b.cell("quote", export.TextWidth, quote))
		}
	}
	for _, a := range b.Aspects {
		for i, share := range a.ByPeriod {
			b.add("Aspects over time", b.cell("aspect", 16, a.Name), b.start(b.Timeline.Points[i]), b.share(complaints, share))
		}
	}
}

func (b *workbook) groups() {
	for _, by := range b.By {
		groups := by.Groups
		if by.Others != nil {
			groups = append(slices.Clip(groups), Group{Value: b.Language.say("(all the others)"), Shares: *by.Others})
		}
		for _, g := range groups {
			var complaints []string
			for _, c := range g.Complaints {
				complaints = append(complaints, c.Aspect+" "+page.Percent(c.Share.Share))
			}
			b.add("Groups", b.cell("column", 12, by.Column), b.cell("value", 24, export.Given(g.Value)),
				b.shares(b.Labels, g.Shares), b.list("complaints", complaints), b.list("words", g.Words))
		}
	}
}

func (b *workbook) timeline() {
	for _, p := range cmp.Or(b.Timeline, new(Timeline)).Points {
		b.add("Over time", b.start(p), b.shares(b.Labels, p.Shares))
	}
}
