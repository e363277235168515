package topics

import (
	"math"
	"time"

	"github.com/affect/affect/internal/kernel"
)

// Vote shares and times are both points of a simplex: a time t is (t, 1−t),
// and a Beta density is a Dirichlet density of two dimensions. So one piece of
// code serves the two.

// moments sums up weighted points x: the weight, then Σ‖x‖², then Σx.
type moments []float64

const (
	weightAt = iota
	squareAt
	sumsAt
)

func (m moments) dims() int { return len(m) - sumsAt }

// dirichlet is a density over a simplex, by its parameters.
type dirichlet []float64

// fit returns the density with these moments, its concentration per dimension within bounds.
func (m moments) fit(most float64) dirichlet {
	const least = 0.05
	d, norm := m.mean(), 0.0
	for _, mean := range d {
		norm += mean * mean
	}
	square, dims := m[squareAt]/m[weightAt], float64(len(d))
	concentration := clamp((1-square)/max(square-norm, 1e-12), least*dims, most*dims)
	for i := range d {
		d[i] *= concentration
	}
	return d
}

func (m moments) mean() []float64 {
	mean := make([]float64, m.dims())
	for i, sum := range m[sumsAt:] {
		mean[i] = sum / m[weightAt]
	}
	return mean
}

// logScale is the logarithm of the factor that makes the density sum to one.
func (d dirichlet) logScale() float64 {
	var total, sum float64
	for _, a := range d {
		gamma, _ := math.Lgamma(a)
		total, sum = total+a, sum+gamma
	}
	gamma, _ := math.Lgamma(total)
	return gamma - sum
}

// logBeta is the log density at t, for two dimensions.
func (d dirichlet) logBeta(t float64) float64 {
	return d.logScale() + (d[0]-1)*math.Log(t) + (d[1]-1)*math.Log(1-t)
}

// summary holds a row of moments for each topic.
type summary struct {
	dims int
	rows []float64
}

func newSummary(topics, dims int) summary {
	return summary{dims, make([]float64, topics*(sumsAt+dims))}
}

func (s summary) topics() int         { return len(s.rows) / (sumsAt + s.dims) }
func (s summary) topic(k int) moments { return s.rows[k*(sumsAt+s.dims):][:sumsAt+s.dims] }

// whole returns the moments of one typical point. It mixes in a point of the
// uniform density, so that no mean is zero even where there are no data.
func (s summary) whole() moments {
	all := make(moments, sumsAt+s.dims)
	all[weightAt], all[squareAt] = 1, 2/float64(s.dims+1)
	for i := range s.dims {
		all[sumsAt+i] = 1 / float64(s.dims)
	}
	for i, x := range s.rows {
		all[i%len(all)] += x
	}
	weight := all[weightAt]
	for i := range all {
		all[i] /= weight
	}
	return all
}

// smoothed adds a typical point to every topic, which gives an empty one the moments of the whole.
func (s summary) smoothed() summary {
	smooth, whole := newSummary(s.topics(), s.dims), s.whole()
	for i, x := range s.rows {
		smooth.rows[i] = x + whole[i%len(whole)]
	}
	return smooth
}

// rescaled turns the moments of times on one clock into those on a wider one.
func (s summary) rescaled(from, to clock) summary {
	moved := newSummary(s.topics(), s.dims)
	if !from.Known {
		return moved
	}
	first, last := to.position(time.Unix(from.First, 0)), to.position(time.Unix(from.Last, 0))
	a := (last - first) / (1 - 2*margin)
	b := first - a*margin
	for k := range s.topics() {
		m := s.topic(k)
		weight, t := m[weightAt], m[sumsAt]
		t2 := (m[squareAt] - weight + 2*t) / 2 // ‖(t, 1−t)‖² = 2t² − 2t + 1
		t, t2 = a*t+b*weight, a*a*t2+2*a*b*t+b*b*weight
		copy(moved.topic(k), moments{weight, max(2*t2-2*t+weight, 0), max(t, 0), max(weight-t, 0)})
	}
	return moved
}

// points holds a point of a simplex for each document, in the two forms that
// matrix products need. The rows of a document without one are zero.
type points struct {
	moments kernel.Matrix // the moments of the point alone
	logs    kernel.Matrix // log x, then one, times a power: log densities are linear in these
}

func newPoints(docs, dims int) points {
	return points{newMatrix(docs, sumsAt+dims), newMatrix(docs, dims+1)}
}

func (p points) set(doc int, weight float32, power float64, x []float32) {
	row, logs := p.moments.Row(doc), p.logs.Row(doc)
	row[weightAt], row[squareAt], logs[len(x)] = weight, weight*kernel.Dot(x, x), float32(power)
	for i, share := range x {
		row[sumsAt+i], logs[i] = weight*share, float32(power*math.Log(float64(share)))
	}
}

// logDensities returns a column for each topic, such that the product of
// points.logs with it is the log density to the given power.
func (s summary) logDensities(concentration, power float64) kernel.Matrix {
	columns, smooth := newMatrix(s.dims+1, s.topics()), s.smoothed()
	for k := 0; k < s.topics() && s.dims > 0; k++ {
		d := smooth.topic(k).fit(concentration)
		for i, a := range d {
			columns.Row(i)[k] = float32(power * (a - 1))
		}
		columns.Row(s.dims)[k] = float32(power * d.logScale())
	}
	return columns
}

func newMatrix(rows, cols int) kernel.Matrix {
	return kernel.NewMatrix(make([]float32, rows*cols), rows, cols)
}
