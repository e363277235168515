package linear

import (
	"math"

	"github.com/affect/affect/internal/kernel"
)

// visit is the solver's look at one row. A step reads the first four slices,
// which have an element for each column, and writes the change of the residual.
type visit struct {
	answer, scores, residual, curvature []float32

	change  []float32
	shift   []float32 // change, as the kinship of labels spreads it
	kinship []float32
	p       []float64
}

func (v *visit) spread() {
	if v.kinship == nil {
		copy(v.shift, v.change)
		return
	}
	for l := range v.shift {
		v.shift[l] = 0
		for m, kin := range v.kinship[l*len(v.change):][:len(v.change)] {
			v.shift[l] += kin * v.change[m]
		}
	}
}

// tiny keeps logarithms and quotients finite.
const tiny = 1e-12

// softmaxStep moves the residual towards answer - softmax(scores), as far as the
// dual objective, an entropy less a quadratic, rises.
func softmaxStep(v *visit) {
	for l, score := range v.scores {
		v.p[l] = float64(score)
	}
	kernel.Softmax(v.p)
	for l := range v.p {
		v.change[l] = v.answer[l] - v.residual[l] - float32(v.p[l])
	}
	v.spread()
	curvature := tiny
	for l, d := range v.change {
		curvature += float64(d * v.shift[l] * v.curvature[l])
	}
	t := stride(func(t float64) (slope, bend float64) {
		slope, bend = -t*curvature, -curvature
		for l, p := range v.p {
			d := float64(v.change[l])
			between := max(p+(1-t)*d, 0) + tiny
			slope += d * math.Log(between/(p+tiny))
			bend -= d * d / between
		}
		return slope, bend
	})
	for l := range v.change {
		v.change[l] *= float32(t)
	}
}

// sigmoidStep is softmaxStep for labels that are each a yes or no.
func sigmoidStep(v *visit) {
	for l, score := range v.scores {
		p := kernel.Sigmoid(float64(score))
		d, curvature := float64(v.answer[l]-v.residual[l])-p, float64(v.curvature[l])
		v.change[l] = float32(d * stride(func(t float64) (slope, bend float64) {
			between := min(max(p+(1-t)*d, tiny), 1-tiny)
			slope = d * (math.Log(between/(1-between)) - float64(score) - t*d*curvature)
			return slope, -d*d*(1/(between*(1-between))+curvature) - tiny
		}))
	}
}

// hingeStep is the exact step for the squared hinge loss, each label against the
// rest. An answer between 0 and 1 shares the row between the two sides.
func hingeStep(v *visit) {
	for l, score := range v.scores {
		residual, curvature := v.residual[l], v.curvature[l]
		step := func(yes, no float32) float32 {
			return (yes*(1-score) - no*(1+score) - residual) / (1 + (yes+no)*curvature)
		}
		yes, no := v.answer[l], 1-v.answer[l]
		// A side stops pulling once the score is past its margin.
		if after := score + curvature*step(yes, no); after > 1 {
			yes = 0
		} else if after < -1 {
			no = 0
		}
		v.change[l] = step(yes, no)
	}
}

// stride finds roughly where in [0, 1] a falling slope is zero, by Newton's
// method, bisecting when that leaves the bracket. It runs for every row of every
// epoch, and unlike a general line search has the second derivative for free.
func stride(at func(t float64) (slope, bend float64)) float64 {
	low, high, t := 0.0, 1.0, 0.5
	for range 30 {
		slope, bend := at(t)
		if slope > 0 {
			low = t
		} else {
			high = t
		}
		next := t - slope/bend
		if !(next >= low && next <= high) {
			next = (low + high) / 2
		}
		if math.Abs(next-t) < 0.02*t {
			return next
		}
		t = next
	}
	return t
}
