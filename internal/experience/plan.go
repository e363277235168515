package experience

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Plan says how a model goes on with a lesson.
type Plan struct {
	// Trust is how far to move, from the model towards what the lesson alone would make of it.
	Trust   float64
	Repeats float64 // the share of the rows that were learned before

	worth    float64   // of the new rows, counted as rows like the old ones
	mix, aim []float64 // of the labels: in the lesson, and in the model after it
	shifted  bool
}

// Plan weighs a lesson against the record. Where the record has no mix of labels,
// the one that the model predicts for the lesson stands in. If replay is set, rows
// that were learned before count too, since they keep the model from forgetting them.
func (r Record) Plan(lesson Lesson, predicted []float64, replay bool) Plan {
	const leastVariety, sameMix = 0.05, 0.9
	old, rows := r.Mix, float64(len(lesson.Keys))
	if len(old) == 0 {
		old = predicted
	}
	p := Plan{Repeats: r.repeats(lesson.Keys), mix: lesson.Mix, aim: make([]float64, len(old))}
	var shared, spread, oldSpread float64
	for label, share := range lesson.Mix {
		shared += min(share, old[label])
		spread, oldSpread = spread+share*(1-share), oldSpread+old[label]*(1-old[label])
	}
	overlap := shared / max(floats.Sum(old), floats.Sum(lesson.Mix))
	likeness := overlap * min(max(spread/(oldSpread+1e-9), leastVariety), 1)
	p.worth, p.shifted = rows*(1-p.Repeats)*likeness, overlap < sameMix
	behind := p.worth
	if replay {
		behind += min(rows*p.Repeats*likeness, r.Rows)
	}
	// A fit to n rows is off by about 1/√n, so this keeps its noise at that of a fit to all.
	p.Trust = math.Sqrt(behind / (p.worth + r.Rows))
	for label := range p.aim {
		p.aim[label] = (r.Rows*old[label] + p.worth*lesson.Mix[label]) / (r.Rows + p.worth)
	}
	return p
}

// Soften corrects an answer y for label shift, given the model's probabilities p. If q is
// p under the lesson's mix of labels, then y + p − q has the gradient that the model
// would get had it expected that mix, as in logit adjustment.
func (p Plan) Soften(answer, predicted []float32, multiLabel bool) {
	const tiny = 1e-6
	if !p.shifted {
		return
	}
	expected := make([]float64, len(answer))
	for label, share := range predicted {
		yes := float64(share)*p.mix[label]/(p.aim[label]+tiny) + tiny*p.mix[label]
		if expected[label] = yes; multiLabel {
			expected[label] /= yes + float64(1-share)*(1-p.mix[label])/(1-p.aim[label]+tiny) + tiny
		}
	}
	if !multiLabel {
		floats.Scale(1/floats.Sum(expected), expected)
	}
	var total float32
	for label := range answer {
		answer[label] = min(max(answer[label]+predicted[label]-float32(expected[label]), 0), 1)
		total += answer[label]
	}
	for label := 0; !multiLabel && label < len(answer); label++ {
		answer[label] /= total
	}
}
