package report

import (
	"fmt"
	"html/template"
	"image/color"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/affect/affect/topics"
)

// Charts are marked as safe HTML, so they hold only dates and numbers. Words
// and labels are users' text, and go through the template.

var (
	palette = []color.NRGBA{
		rgb(0x3f74b5), rgb(0xf0a23b), rgb(0x4fa383), rgb(0xd4574e), rgb(0x8d6cb8), rgb(0x6fc0d6),
		rgb(0xe58fb3), rgb(0x9a7355), rgb(0xb5c152), rgb(0x5c6773), rgb(0x1f4a73), rgb(0xf3d27a),
	}
	ink, faint = rgb(0x66707a), rgb(0xdfe3e8)
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}
func css(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// conventional gives the palette's place for emotions that readers expect in a certain colour.
var conventional = map[string]int{
	"sad": 0, "sadness": 0, "难过": 0, "haha": 1, "joy": 1, "amusement": 1, "搞笑": 1, "positive": 2,
	"angry": 3, "anger": 3, "愤怒": 3, "negative": 3, "fear": 4, "wow": 5, "surprise": 5, "love": 6, "neutral": 9,
}

// emotionColours gives labels their conventional colours, and the others to the rest.
func emotionColours(labels []string) []color.NRGBA {
	colours := make([]color.NRGBA, len(labels))
	for i, label := range labels {
		if place, ok := conventional[strings.ToLower(label)]; ok && !slices.Contains(colours, palette[place]) {
			colours[i] = palette[place]
		}
	}
	free := slices.DeleteFunc(slices.Clone(palette), func(c color.NRGBA) bool { return slices.Contains(colours, c) })
	free = append(free, palette...)
	for i, next := 0, 0; i < len(colours); i++ {
		if colours[i].A == 0 {
			colours[i], next = free[next%len(free)], next+1
		}
	}
	return colours
}

// EmotionChart stacks the shares of the votes.
func (p *page) EmotionChart() (template.HTML, error) {
	voted := slices.DeleteFunc(slices.Clone(p.Survey.Periods), func(t topics.Period) bool { return slices.Max(t.Votes) == 0 })
	c := p.newChart(9, true)
	if err := stack(c, voted, p.colours, func(t topics.Period, i int) float32 { return t.Votes[i] }); err != nil {
		return "", err
	}
	c.Y.Max = 1
	return render(c, 840, 250)
}

// VolumeChart shows the number of articles.
func (p *page) VolumeChart() (template.HTML, error) {
	c := p.newChart(9, false)
	grey := []color.NRGBA{rgb(0xb4bdc7)}
	if err := stack(c, p.Survey.Periods, grey, func(t topics.Period, _ int) float32 { return float32(t.Articles) }); err != nil {
		return "", err
	}
	return render(c, 840, 80)
}

// TopicChart stacks the shares of some topics.
func (p *page) TopicChart(parts []part) (template.HTML, error) {
	c := p.newChart(9, true)
	if err := stack(c, p.Survey.Periods, palette[:len(parts)], func(t topics.Period, i int) float32 { return t.Topics[parts[i].ID] }); err != nil {
		return "", err
	}
	return render(c, 840, 250)
}

// CardChart shows a topic's share, and its time density scaled to the same mean.
func (p *page) CardChart(topic card) (template.HTML, error) {
	c, tint := p.newChart(3, true), p.colours[slices.Index(topic.Votes, slices.Max(topic.Votes))]
	tint.A = 150
	if err := stack(c, p.Survey.Periods, []color.NRGBA{tint}, func(t topics.Period, _ int) float32 { return t.Topics[topic.ID] }); err != nil {
		return "", err
	}
	if first, last := p.model.TimeRange(); last.After(first) {
		density := plotter.NewFunction(func(x float64) float64 {
			return float64(topic.Part) * p.model.TimeDensity(topic.ID, time.Unix(int64(x), 0))
		})
		density.Color, density.Width, density.Samples = ink, 0.8, 40
		density.Dashes = []vg.Length{2, 2}
		c.Add(density)
	}
	return render(c, 270, 70)
}

// newChart returns axes over the survey's time, with up to so many dates.
func (p *page) newChart(dates int, shares bool) *plot.Plot {
	c, periods := plot.New(), p.Survey.Periods
	c.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&c.X, &c.Y} {
		axis.Width, axis.Padding, axis.Tick.Length, axis.Tick.Color = 0, 0, 3, faint
		axis.Color = color.Transparent
		axis.Tick.Label.Font.Variant, axis.Tick.Label.Font.Size, axis.Tick.Label.Color = "Sans", 9, ink
	}
	first, last := periods[0].Start, p.LastPeriod().Start
	c.X.Min, c.X.Max, c.Y.Min, c.Y.Max = float64(first.Unix()), float64(last.Unix()), 0, 0.01
	layout := map[topics.Slice]string{topics.Month: "Jan 2006", topics.Year: "2006"}[p.Survey.Slice]
	if layout == "" {
		if layout = "2 Jan"; first.Year() != last.Year() {
			layout = "2 Jan 06"
		}
	}
	var ticks plot.ConstantTicks
	gap := (c.X.Max - c.X.Min) / float64(dates)
	for _, period := range periods {
		// Labels keep clear of the ends, so that charts above each other line up.
		x := float64(period.Start.Unix())
		inside := x >= c.X.Min+gap/3 && x <= c.X.Max-gap/3
		if (inside || len(periods) <= dates) && (len(ticks) == 0 || x-ticks[len(ticks)-1].Value >= gap) {
			ticks = append(ticks, plot.Tick{Value: x, Label: period.Start.Format(layout)})
		}
	}
	c.X.Tick.Marker = ticks
	c.Y.Tick.Marker = plot.TickerFunc(func(low, high float64) (ticks []plot.Tick) {
		for _, tick := range (plot.DefaultTicks{}).Ticks(low, high) {
			if tick.IsMinor() {
				continue
			}
			if tick.Label = fmt.Sprintf("%.6g", tick.Value); shares {
				tick.Label = fmt.Sprintf("%.3g%%", 100*tick.Value)
			}
			ticks = append(ticks, tick)
		}
		return ticks
	})
	return c
}

// stack adds a layer of each colour, the first at the bottom.
func stack(c *plot.Plot, periods []topics.Period, colours []color.NRGBA, value func(topics.Period, int) float32) error {
	if len(periods) == 0 {
		return nil
	}
	var layers []plot.Plotter
	top := make(plotter.XYs, len(periods))
	for i, colour := range colours {
		for j, period := range periods {
			top[j] = plotter.XY{X: float64(period.Start.Unix()), Y: top[j].Y + float64(value(period, i))}
		}
		layer, err := plotter.NewLine(top) // copies the points
		if err != nil {
			return err
		}
		layer.FillColor, layer.Width = colour, 0
		layers = append(layers, layer)
	}
	slices.Reverse(layers) // each fills down to zero
	c.Add(layers...)
	return nil
}

func render(c *plot.Plot, width, height vg.Length) (template.HTML, error) {
	canvas := vgsvg.New(width, height)
	// Every chart's data start at the same place, however long its labels are.
	const axisWidth = 30
	area := draw.New(canvas)
	area.Min.X += max(axisWidth-c.DataCanvas(area).Min.X, 0)
	c.Draw(area)
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return "", err
	}
	_, element, _ := strings.Cut(svg.String(), "<svg") // after the XML prolog
	return template.HTML(`<svg role="img"` + element), nil
}
