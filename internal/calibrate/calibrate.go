// Package calibrate fits held-out logits to their answers, by temperature scaling
// where labels exclude each other and by Platt scaling where several may hold.
package calibrate

import (
	"errors"
	"math"
	"slices"

	"github.com/affect/affect/internal/convex"
	"github.com/affect/affect/internal/kernel"
)

// Calibration maps each label's logit x to Scale·x + Shift.
type Calibration struct {
	Scale      []float64 `json:"scale"`
	Shift      []float64 `json:"shift"`
	Thresholds []float64 `json:"thresholds,omitempty"` // multi-label: the probability above which a label holds
	// MayBeEmpty holds the likeliest label to its threshold too, as published multi-label classifiers expect.
	MayBeEmpty bool `json:"may_be_empty,omitzero"`
}

// The priors pull towards the raw logits and a usual threshold, with the force
// of a few rows: decisive on a tiny validation set and negligible on a large one.
const (
	scalePrior     = 4
	shiftPrior     = 1
	thresholdPrior = 3
	maxScale       = 1e3
	flat           = 1e-3
)

// Temperature finds the one scale s that minimises cross-entropy + scalePrior·ln²(s)/2,
// so the ranking of labels never changes. A row whose answer is all zeros does not count.
func Temperature(width int, logits []float32, answers [][]float32) Calibration {
	p := make([]float64, width)
	loss := func(gradient, at []float64) float64 {
		scale, sum := math.Exp(at[0]), scalePrior*at[0]*at[0]/2
		gradient[0] = scalePrior * at[0]
		for i, answer := range answers {
			if slices.Max(answer) == 0 {
				continue
			}
			row := logits[i*width:][:width]
			for label, logit := range row {
				p[label] = scale * float64(logit-row[0])
			}
			sum += kernel.Softmax(p)
			for label, logit := range row {
				z, right := scale*float64(logit-row[0]), float64(answer[label])
				sum, gradient[0] = sum-right*z, gradient[0]+(p[label]-right)*z
			}
		}
		return sum
	}
	scale := bounded(math.Exp(convex.Minimize(loss, []float64{tame(logits)}, flat)[0]))
	return Calibration{Scale: slices.Repeat([]float64{scale}, width), Shift: make([]float64, width)}
}

// tame is the logarithm of a scale at which no row saturates.
func tame(logits []float32) float64 {
	largest := 1.0
	for _, logit := range logits {
		largest = max(largest, math.Abs(float64(logit))/10)
	}
	return -math.Log(largest)
}

func bounded(scale float64) float64 { return min(max(scale, 1/maxScale), maxScale) }

// Platt fits each label on its own, and finds its threshold for F1.
func Platt(width int, logits []float32, answers [][]float32) Calibration {
	c := Calibration{Scale: make([]float64, width), Shift: make([]float64, width), Thresholds: make([]float64, width)}
	usual := 0.25 // half a middling F1
	if len(answers) == 0 {
		usual = 0.5 // uncalibrated logits are only known to change sign at the boundary
	}
	start := tame(logits)
	for label := range width {
		ranked := rank(logits, answers, label)
		scale, shift := fitSigmoid(ranked, start)
		curve := trace(ranked)
		// For calibrated probabilities the best threshold is half the best F1.
		// That estimate is steadier than the best cut seen, so take their mean.
		threshold := (curve.BestF1/2 + kernel.Sigmoid(scale*curve.cut+shift)) / 2
		c.Scale[label], c.Shift[label] = scale, shift
		c.Thresholds[label] = (curve.Positives*threshold + thresholdPrior*usual) / (curve.Positives + thresholdPrior)
	}
	return c
}

// fitSigmoid fits sigmoid(scale·logit + shift). It works on ln scale, to keep that positive.
func fitSigmoid(rows []rankedRow, logScale float64) (scale, shift float64) {
	p := make([]float64, 1)
	at := convex.Minimize(func(gradient, at []float64) float64 {
		scale, shift := math.Exp(at[0]), at[1]
		sum := (scalePrior*(scale-1)*(scale-1) + shiftPrior*shift*shift) / 2
		gradient[0], gradient[1] = scalePrior*(scale-1)*scale, shiftPrior*shift
		for _, row := range rows {
			z := scale*row.logit + shift
			p[0] = z
			sum += kernel.Sigmoids(p) - row.answer*z
			gradient[0] += (p[0] - row.answer) * scale * row.logit
			gradient[1] += p[0] - row.answer
		}
		return sum
	}, []float64{logScale, 0}, flat)
	return bounded(math.Exp(at[0])), at[1]
}

// Rescaled returns c for logits whose [Spread] has changed.
func (c Calibration) Rescaled(before, after float64) Calibration {
	if c.Scale = slices.Clone(c.Scale); before > 0 && after > 0 {
		for label := range c.Scale {
			c.Scale[label] = bounded(c.Scale[label] * before / after)
		}
	}
	return c
}

// Spread is the root of the squared deviations from each label's mean logit.
func Spread(logits []float32, width int) float64 {
	means, squares := make([]float64, width), 0.0
	for i, logit := range logits {
		means[i%width] += float64(logit) * float64(width) / float64(len(logits))
	}
	for i, logit := range logits {
		deviation := float64(logit) - means[i%width]
		squares += deviation * deviation
	}
	return math.Sqrt(squares)
}

// Towards returns c moved a share of the way to other.
func (c Calibration) Towards(other Calibration, share float64) Calibration {
	move := func(from, to []float64) []float64 {
		moved := slices.Clone(from)
		for i := range moved {
			moved[i] += share * (to[i] - from[i])
		}
		return moved
	}
	return Calibration{move(c.Scale, other.Scale), move(c.Shift, other.Shift), move(c.Thresholds, other.Thresholds), c.MayBeEmpty}
}

// AppendLogits appends a calibrated row of logits.
func (c *Calibration) AppendLogits(to []float64, logits []float32) []float64 {
	for label, logit := range logits {
		to = append(to, c.Scale[label]*float64(logit)+c.Shift[label])
	}
	return to
}

// Validate checks a calibration that was read from a file.
func (c *Calibration) Validate(width int, multiLabel bool) error {
	thresholds := 0
	if multiLabel {
		thresholds = width
	}
	if len(c.Scale) != width || len(c.Shift) != width || len(c.Thresholds) != thresholds {
		return errors.New("the calibration does not match the labels")
	}
	if !kernel.Finite(c.Scale...) || !kernel.Finite(c.Shift...) ||
		slices.ContainsFunc(c.Scale, func(x float64) bool { return x <= 0 }) ||
		slices.ContainsFunc(c.Thresholds, func(x float64) bool { return x < 0 || x > 1 }) {
		return errors.New("the calibration is out of range")
	}
	return nil
}
