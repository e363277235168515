package page

import (
	"cmp"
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
)

// Chart is a plot over time. It is drawn as safe HTML, so it holds only dates and
// numbers: words and labels are users' text, and go through a template.
type Chart struct{ *plot.Plot }

// NewChart returns axes over the starts of some periods, with up to so many
// dates in a layout of package time. The values are shares, or else counts.
func NewChart(starts []time.Time, dates int, layout string, shares bool) Chart {
	c := Chart{plot.New()}
	c.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&c.X, &c.Y} {
		axis.Width, axis.Padding, axis.Tick.Length, axis.Tick.Color = 0, 0, 3, faint
		axis.Color = color.Transparent
		axis.Tick.Label.Font.Variant, axis.Tick.Label.Font.Size, axis.Tick.Label.Color = "Sans", 9, Ink
	}
	c.X.Min, c.X.Max, c.Y.Min, c.Y.Max = float64(starts[0].Unix()), float64(starts[len(starts)-1].Unix()), 0, 0.01
	var ticks plot.ConstantTicks
	gap := (c.X.Max - c.X.Min) / float64(dates)
	for _, start := range starts {
		// Labels keep clear of the ends, so that charts above each other line up.
		x := float64(start.Unix())
		inside := x >= c.X.Min+gap/3 && x <= c.X.Max-gap/3
		if (inside || len(starts) <= dates) && (len(ticks) == 0 || x-ticks[len(ticks)-1].Value >= gap) {
			ticks = append(ticks, plot.Tick{Value: x, Label: start.Format(layout)})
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

// Stack adds a layer of each colour, the first at the bottom.
func (c Chart) Stack(starts []time.Time, colours []color.NRGBA, value func(period, layer int) float64) error {
	if len(starts) == 0 {
		return nil
	}
	var layers []plot.Plotter
	top := make(plotter.XYs, len(starts))
	for i, colour := range colours {
		for j, start := range starts {
			top[j] = plotter.XY{X: float64(start.Unix()), Y: top[j].Y + value(j, i)}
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

// Estimate is a value with its interval.
type Estimate struct {
	Time             time.Time
	Value, Low, High float64
}

// Band adds a line through the estimates, over a paler band for their intervals.
func (c Chart) Band(estimates []Estimate, colour color.NRGBA) error {
	if len(estimates) == 0 {
		return nil
	}
	middle, outline := make(plotter.XYs, len(estimates)), make(plotter.XYs, 2*len(estimates))
	for i, e := range estimates {
		x := float64(e.Time.Unix())
		middle[i], outline[i], outline[len(outline)-1-i] = plotter.XY{X: x, Y: e.Value}, plotter.XY{X: x, Y: e.High}, plotter.XY{X: x, Y: e.Low}
	}
	line, lineErr := plotter.NewLine(middle)
	band, bandErr := plotter.NewPolygon(outline)
	if err := cmp.Or(lineErr, bandErr); err != nil {
		return err
	}
	line.Color, line.Width = colour, 1.4
	colour.A = 50
	band.Color, band.Width = colour, 0
	c.Add(band, line)
	return nil
}

// SVG draws the chart at a size in points.
func (c Chart) SVG(width, height vg.Length) (template.HTML, error) {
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
