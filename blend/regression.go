package blend

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/convex"
	"github.com/affect/affect/internal/kernel"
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

func (r regression) solve() (weights []float64) {
	const flat = 0.05
	return r.weights(convex.Minimize(r.loss, make([]float64, len(r.terms)), flat))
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
	for label, logit := range logits {
		loss -= float64(answer[label]) * logit
	}
	if kind == emotion.MultiLabel {
		loss += kernel.Sigmoids(logits)
	} else {
		loss += kernel.Softmax(logits)
	}
	for label, right := range answer {
		logits[label] -= float64(right)
	}
	return loss
}
