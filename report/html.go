package report

import (
	"cmp"
	_ "embed" // the template
	"fmt"
	"html/template"
	"image/color"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/page"
)

//go:embed report.html
var pageSource string

var pageTemplate = page.Template(pageSource, template.FuncMap{
	"day":   func(t time.Time) string { return t.Format(time.DateOnly) },
	"share": func(s Share) string { return fmt.Sprintf("%.*f%%", decimals(s), 100*s.Share) },
	"interval": func(s Share) string {
		return fmt.Sprintf("%.*f–%.*f%%", decimals(s), 100*s.Low, decimals(s), 100*s.High)
	},
})

// decimals is one for a share that is small or closely known.
func decimals(s Share) int {
	if s.High-s.Low < 0.03 || s.High < 0.095 {
		return 1
	}
	return 0
}

// WriteHTML writes a page that has no scripts and fetches nothing. It shows
// the 30 largest groups of each column, and quotes the 12 leading aspects.
func (r *Report) WriteHTML(w io.Writer) error { return pageTemplate.Execute(w, view{r}) }

const (
	groupsShown   = 30
	aspectsRanked = 50
	aspectsQuoted = 12
	fewRows       = 30
	labelsKeyed   = 8 // beside a bar; with more, only the largest
)

// view is what the template sees.
type view struct{ *Report }

func (v view) Say(phrase string, args ...any) string { return v.Language.say(phrase, args...) }
func (v view) Heading() string                       { return cmp.Or(v.Title, v.Say("What people say")) }
func (view) FewRows() int                            { return fewRows }

// Tag names the language so that a browser picks the simplified forms of characters.
func (v view) Tag() string { return map[Language]string{Chinese: "zh-Hans", English: "en"}[v.Language] }

// part is a label's share of some rows.
type part struct {
	page.Part
	Of     Share
	Label  string
	colour color.NRGBA
}

func (v view) Parts(s Shares) []part       { return v.parts(v.Labels, s) }
func (v view) AspectParts(s Shares) []part { return v.parts(v.AspectLabels, s) }

func (v view) parts(labels []string, s Shares) []part {
	meanings, _ := polarities(labels)
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = meanings[label]
	}
	parts := make([]part, len(labels))
	for i, colour := range page.Colours(names) {
		share := s.Labels[labels[i]]
		parts[i] = part{page.Part{Name: shortened(v.Language.label(labels[i])), Share: share.Share, Colour: page.CSS(colour)}, share, labels[i], colour}
	}
	return parts
}

// Keyed returns the parts worth naming: the largest few, if they have any rows.
func (view) Keyed(parts []part) []part {
	if parts = slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.Of.Count == 0 }); len(parts) > labelsKeyed {
		parts = slices.SortedStableFunc(slices.Values(parts), func(a, b part) int { return b.Of.Count - a.Of.Count })[:labelsKeyed]
	}
	return parts
}

// Ranked returns the aspects that any text mentions.
func (v view) Ranked() []Aspect {
	mentioned := slices.DeleteFunc(slices.Clone(v.Aspects), func(a Aspect) bool { return a.Rows == 0 })
	return mentioned[:min(len(mentioned), aspectsRanked)]
}

func (v view) Quoted() []Aspect { return v.Ranked()[:min(len(v.Ranked()), aspectsQuoted)] }

// Length is that of an aspect's bar, in percent of the longest.
func (v view) Length(a Aspect) float64 {
	return 100 * float64(a.Rows) / float64(slices.MaxFunc(v.Aspects, func(a, b Aspect) int { return a.Rows - b.Rows }).Rows)
}

// List gives the aspects as their file has them.
func (v view) List() string {
	const most = 200_000 // bytes
	text := v.AspectList().String()
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

// Shown returns the largest groups, in order if their values are numbers, and then the rest as one.
func (v view) Shown(b Breakdown) []Group {
	shown := slices.Clone(b.Groups[:min(len(b.Groups), groupsShown)])
	var values []string
	for _, g := range shown {
		if g.Value != "" {
			values = append(values, g.Value)
		}
	}
	if (emotion.Target{Labels: values}).Ratings() != nil {
		values = append(emotion.SortedLabels(slices.Values(values)), "")
		slices.SortFunc(shown, func(a, b Group) int { return slices.Index(values, a.Value) - slices.Index(values, b.Value) })
	}
	for i := range shown {
		shown[i].Value = cmp.Or(shown[i].Value, v.Say("(blank)"))
	}
	if len(b.Groups) <= groupsShown {
		return shown
	}
	rest := Shares{Rows: v.Overall.Rows, Labels: map[string]Share{}}
	for _, g := range shown {
		rest.Rows -= g.Rows
	}
	for label, all := range v.Overall.Labels {
		for _, g := range shown {
			all.Count -= g.Labels[label].Count
		}
		rest.Labels[label] = shareOf(all.Count, rest.Rows)
	}
	return append(shown, Group{Value: v.Say("(all the others)"), Shares: rest})
}

// LabelChart shows a label's share over time.
func (v view) LabelChart(p part) (template.HTML, error) {
	return v.band(p.colour, func(i int) Share { return v.Timeline.Points[i].Labels[p.Label] })
}

// AspectChart shows the share of complaints over time.
func (v view) AspectChart(a Aspect) (template.HTML, error) {
	return v.band(page.Colours([]string{negative})[0], func(i int) Share { return a.ByPeriod[i] })
}

// VolumeChart shows the number of texts.
func (v view) VolumeChart() (template.HTML, error) {
	c, starts := v.newChart(false)
	if err := c.Stack(starts, []color.NRGBA{page.Grey}, func(i, _ int) float64 { return float64(v.Timeline.Points[i].Rows) }); err != nil {
		return "", err
	}
	return c.SVG(chartWidth, chartHeight)
}

// Charts are small and set side by side, so that a phone shows them at the same size.
const chartWidth, chartHeight = 270, 95

func (v view) band(colour color.NRGBA, share func(point int) Share) (template.HTML, error) {
	c, starts := v.newChart(true)
	var estimates []page.Estimate
	for i, start := range starts {
		if s := share(i); s != shareOf(0, 0) {
			estimates = append(estimates, page.Estimate{Time: start, Value: s.Share, Low: s.Low, High: s.High})
		}
	}
	if err := c.Band(estimates, colour); err != nil {
		return "", err
	}
	return c.SVG(chartWidth, chartHeight)
}

func (v view) newChart(shares bool) (_ page.Chart, starts []time.Time) {
	for _, p := range v.Timeline.Points {
		starts = append(starts, p.Start)
	}
	layout := cmp.Or(map[Period]string{Month: "2006-01", Year: "2006"}[v.Timeline.Period], time.DateOnly)
	return page.NewChart(starts, 3, layout, shares), starts
}
