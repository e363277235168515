package report

import (
	"html/template"
	"image/color"
	"slices"
	"time"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/affect/affect/internal/page"
	"github.com/affect/affect/topics"
)

// EmotionChart stacks the shares of the votes.
func (p *view) EmotionChart() (template.HTML, error) {
	voted := slices.DeleteFunc(slices.Clone(p.Survey.Periods), func(t topics.Period) bool { return slices.Max(t.Votes) == 0 })
	c := p.newChart(9, true)
	if err := stack(c, voted, p.colours, func(t topics.Period, i int) float32 { return t.Votes[i] }); err != nil {
		return "", err
	}
	c.Y.Max = 1
	return c.SVG(840, 250)
}

// VolumeChart shows the number of articles.
func (p *view) VolumeChart() (template.HTML, error) {
	c := p.newChart(9, false)
	grey := []color.NRGBA{page.Grey}
	if err := stack(c, p.Survey.Periods, grey, func(t topics.Period, _ int) float32 { return float32(t.Articles) }); err != nil {
		return "", err
	}
	return c.SVG(840, 80)
}

// TopicChart stacks the shares of some topics.
func (p *view) TopicChart(parts []part) (template.HTML, error) {
	c := p.newChart(9, true)
	if err := stack(c, p.Survey.Periods, page.Palette[:len(parts)], func(t topics.Period, i int) float32 { return t.Topics[parts[i].ID] }); err != nil {
		return "", err
	}
	return c.SVG(840, 250)
}

// CardChart shows a topic's share, and its time density scaled to the same mean.
func (p *view) CardChart(topic card) (template.HTML, error) {
	c, tint := p.newChart(3, true), page.Grey
	if len(topic.Votes) > 0 {
		tint = p.colours[slices.Index(topic.Votes, slices.Max(topic.Votes))]
	}
	tint.A = 150
	if err := stack(c, p.Survey.Periods, []color.NRGBA{tint}, func(t topics.Period, _ int) float32 { return t.Topics[topic.ID] }); err != nil {
		return "", err
	}
	if first, last := p.model.TimeRange(); last.After(first) {
		density := plotter.NewFunction(func(x float64) float64 {
			return topic.Part * p.model.TimeDensity(topic.ID, time.Unix(int64(x), 0))
		})
		density.Color, density.Width, density.Samples = page.Ink, 0.8, 40
		density.Dashes = []vg.Length{2, 2}
		c.Add(density)
	}
	return c.SVG(270, 70)
}

// newChart returns axes over the survey's time, with up to so many dates.
func (p *view) newChart(dates int, shares bool) page.Chart {
	layout := map[topics.Slice]string{topics.Month: "Jan 2006", topics.Year: "2006"}[p.Survey.Slice]
	if layout == "" {
		if layout = "2 Jan"; p.Survey.Periods[0].Start.Year() != p.LastPeriod().Start.Year() {
			layout = "2 Jan 06"
		}
	}
	return page.NewChart(starts(p.Survey.Periods), dates, layout, shares)
}

func starts(periods []topics.Period) []time.Time {
	times := make([]time.Time, len(periods))
	for i, period := range periods {
		times[i] = period.Start
	}
	return times
}

func stack(c page.Chart, periods []topics.Period, colours []color.NRGBA, value func(topics.Period, int) float32) error {
	return c.Stack(starts(periods), colours, func(period, layer int) float64 { return float64(value(periods[period], layer)) })
}
