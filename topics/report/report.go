// Package report draws a topic model as one HTML page. The page has no scripts
// and fetches nothing, so it works offline and can be mailed or printed.
package report

import (
	"cmp"
	_ "embed" // the template
	"errors"
	"html/template"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/affect/affect/internal/page"
	"github.com/affect/affect/topics"
)

// Options say what a report shows. The zero value is ready.
type Options struct {
	Title string
	// Survey is what [topics.Model.SurveyOf] found in some articles, which the page
	// quotes. Without it the page sums up the training data, and quotes none.
	Survey *topics.Survey
}

const (
	terms     = 12 // words of a topic
	phrases   = 6
	nameWords = 3
	movers    = 10 // topics in the chart of topics over time
)

// Write writes the report of a model.
func Write(w io.Writer, model *topics.Model, o Options) error {
	if model == nil {
		return errors.New("no topic model to report on")
	}
	p := view{Title: cmp.Or(o.Title, "Topics and reader emotion"), Survey: cmp.Or(o.Survey, model.Survey()), model: model, labels: model.Labels()}
	p.colours = page.Colours(p.labels)
	if err := model.CheckSurvey(p.Survey); err != nil {
		return err
	}
	for _, t := range model.Topics(terms) {
		t.Phrases = t.Phrases[:min(len(t.Phrases), phrases)]
		var name []string
		for _, w := range t.Words[:min(len(t.Words), nameWords)] {
			name = append(name, w.Text)
		}
		p.ByID = append(p.ByID, card{t, cmp.Or(strings.Join(name, " · "), "(empty)"), float64(p.Survey.Topics[t.ID]), p.Survey.Typical[t.ID]})
	}
	return pageTemplate.Execute(w, &p)
}

//go:embed report.html
var pageSource string

var pageTemplate = page.Template(pageSource, template.FuncMap{"day": func(t time.Time) string { return t.Format("2 Jan 2006") }})

// view is what the template sees.
type view struct {
	Title   string
	Survey  *topics.Survey
	ByID    []card
	model   *topics.Model
	labels  []string
	colours []color.NRGBA
}

type card struct {
	topics.Topic
	Name    string
	Part    float64 // of the survey
	Typical []topics.Article
}

// Cards returns the topics, the largest first.
func (p *view) Cards() []card {
	return slices.SortedStableFunc(slices.Values(p.ByID), func(a, b card) int { return cmp.Compare(b.Part, a.Part) })
}

// Timed reports whether there is a timeline to draw.
func (p *view) Timed() bool { return len(p.Survey.Periods) > 1 }

// Quotes reports whether any article is singled out as typical.
func (p *view) Quotes() bool { return len(slices.Concat(p.Survey.Typical...)) > 0 }

// LastPeriod is that of the latest articles.
func (p *view) LastPeriod() topics.Period { return p.Survey.Periods[len(p.Survey.Periods)-1] }

// part is a coloured share of a whole: an emotion, or the topic ID.
type part struct {
	ID int
	page.Part
}

// Emotions names the shares of the votes.
func (p *view) Emotions(shares []float32) []part {
	parts := make([]part, len(shares))
	for i, share := range shares {
		parts[i] = part{i, page.Part{Name: p.labels[i], Share: float64(share), Colour: page.CSS(p.colours[i])}}
	}
	return parts
}

// Leading returns up to n emotions with a share worth naming, the largest first.
func (p *view) Leading(n int, shares []float32) []part {
	parts := slices.DeleteFunc(p.Emotions(shares), func(e part) bool { return e.Share < 0.05 })
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.Share, a.Share) })
	return parts[:min(len(parts), n)]
}

// Movers returns the topics whose share changes most over time, in the order of their peaks.
func (p *view) Movers() []part {
	type mover struct {
		id, peak int
		change   float64
	}
	all := make([]mover, len(p.ByID))
	for k := range all {
		m, mean, highest := &all[k], float64(p.Survey.Topics[k]), 0.0
		m.id = k
		for i, period := range p.Survey.Periods { // relative to its mean, so that size alone does not count
			excess := math.Sqrt(float64(period.Articles)) * (float64(period.Topics[k]) - mean) / (mean + 0.01)
			if m.change += excess * excess; excess > highest {
				m.peak, highest = i, excess
			}
		}
	}
	slices.SortStableFunc(all, func(a, b mover) int { return cmp.Compare(b.change, a.change) })
	all = all[:min(len(all), movers)]
	slices.SortStableFunc(all, func(a, b mover) int { return a.peak - b.peak })
	parts := make([]part, len(all))
	for i, m := range all {
		parts[i] = part{m.id, page.Part{Name: p.ByID[m.id].Name, Share: p.ByID[m.id].Part, Colour: page.CSS(page.Palette[i%len(page.Palette)])}}
	}
	return parts
}
