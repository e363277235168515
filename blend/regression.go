package blend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/affect/affect/emotion"
)

// term is logits that may be added to those of some rows: a row for each, or one for all.
type term struct {
	logits []float32
	prior  float64 // its weight if the rows say nothing
	unit   float64 // the step in weight that counts as one against the prior
}

// regression finds the weights of terms that minimise the convex
// cross-entropy + force·Σ((weight − prior)/unit)²/2.
type regression struct {
	emotion.Target
	rows  emotion.Rows
	terms []term
	force float64
}

// solve descends, in the terms' units, by the steps of Barzilai and Borwein,
// halved until they gain.
func (r regression) solve() (weights []float64) {
	const mostTries, flat = 200, 0.05
	n := len(r.terms)
	at, gradient, next, nextGradient := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	loss, step := r.loss(gradient, at), 1/(r.force+float64(len(r.rows.Docs)))
	for try := 0; try < mostTries && floats.Norm(gradient, 2) > flat; try++ {
		nextLoss := r.loss(nextGradient, floats.AddScaledTo(next, at, -step, gradient))
		if !(nextLoss < loss) {
			step /= 2
			continue
		}
		squares := floats.Dot(gradient, gradient)
		step *= squares / (squares - floats.Dot(gradient, nextGradient))
		loss, at, next, gradient, nextGradient = nextLoss, next, at, nextGradient, gradient
	}
	return r.weights(at)
}

// weights returns the weights that lie so many units from the priors.
func (r regression) weights(at []float64) []float64 {
	weights := slices.Clone(at)
	for i, t := range r.terms {
		weights[i] = t.prior + t.unit*at[i]
	}
	return weights
}

// loss returns what is minimised, and writes its gradient.
func (r regression) loss(gradient, at []float64) float64 {
	floats.ScaleTo(gradient, r.force, at)
	loss, weights, sums := floats.Dot(gradient, at)/2, r.weights(at), make([]float64, len(r.Labels))
	for row, answer := range r.rows.Answers {
		clear(sums)
		for i, t := range r.terms {
			for label, logit := range t.row(row, len(sums)) {
				sums[label] += weights[i] * float64(logit)
			}
		}
		importance := float64(r.rows.Weights[row])
		loss += importance * crossEntropy(r.Kind, sums, answer)
		for i, t := range r.terms {
			for label, logit := range t.row(row, len(sums)) {
				gradient[i] += importance * t.unit * sums[label] * float64(logit)
			}
		}
	}
	return loss
}

func (t term) row(i, width int) []float32 { return t.logits[i*width%len(t.logits):][:width] }

// crossEntropy returns the loss of a row, and replaces its logits by their gradient.
func crossEntropy(kind emotion.Kind, logits []float64, answer []float32) (loss float64) {
	total := floats.LogSumExp(logits)
	for label, logit := range logits {
		right := float64(answer[label])
		if kind == emotion.MultiLabel {
			total = max(logit, 0) + math.Log1p(math.Exp(-math.Abs(logit)))
			loss += (1 - right) * total
		}
		loss += right * (total - logit)
		logits[label] = math.Exp(logit-total) - right
	}
	return loss
}
