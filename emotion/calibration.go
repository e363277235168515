package emotion

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/affect/affect/internal/kernel"
)

// calibration maps each label's logit x to Scale·x + Shift.
type calibration struct {
	Scale      []float64 `json:"scale"`
	Shift      []float64 `json:"shift"`
	Thresholds []float64 `json:"thresholds,omitempty"` // multi-label: the probability above which a label holds
}

// The priors pull towards the raw logits and a usual threshold, with the force
// of a few rows: decisive on a tiny validation set and negligible on a large one.
const (
	scalePrior     = 4
	shiftPrior     = 1
	thresholdPrior = 3
	maxScale       = 1e3
)

// calibrate fits held-out logits to their answers. One temperature serves
// labels that exclude each other, so their ranking never changes.
func calibrate(target Target, logits []float32, rows Rows) calibration {
	width := len(target.Labels)
	c := calibration{Scale: make([]float64, width), Shift: make([]float64, width)}
	if target.Kind != MultiLabel {
		c.Scale = slices.Repeat([]float64{fitSharpness(width, logits, rows)}, width)
		return c
	}
	c.Thresholds = make([]float64, width)
	usual := 0.25 // half a middling F1
	if len(rows.Docs) == 0 {
		usual = 0.5 // uncalibrated logits are only known to change sign at the boundary
	}
	for label := range width {
		ranked := rankRows(logits, rows, label)
		scale, shift := fitPlatt(ranked)
		curve := traceCurve(ranked)
		// For calibrated probabilities the best threshold is half the best F1.
		// That estimate is steadier than the best cut seen, so take their mean.
		threshold := (curve.bestF1/2 + sigmoid(scale*curve.cut+shift)) / 2
		c.Scale[label], c.Shift[label] = scale, shift
		c.Thresholds[label] = (curve.positives*threshold + thresholdPrior*usual) / (curve.positives + thresholdPrior)
	}
	return c
}

func (c *calibration) appendLogits(to []float64, logits []float32) []float64 {
	for label, logit := range logits {
		to = append(to, c.Scale[label]*float64(logit)+c.Shift[label])
	}
	return to
}

func (c *calibration) validate(target Target) error {
	width, thresholds := len(target.Labels), 0
	if target.Kind == MultiLabel {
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

// fitSharpness returns the inverse temperature s that minimises
// cross-entropy + scalePrior·ln²(s)/2, by bisection on the slope in ln s.
func fitSharpness(width int, logits []float32, rows Rows) float64 {
	answered := rows.answered()
	if len(answered) == 0 {
		return 1
	}
	p := make([]float64, width)
	low, high := -math.Log(maxScale), math.Log(maxScale)
	for high-low > 1e-3 {
		middle := (low + high) / 2
		scale, slope := math.Exp(middle), scalePrior*middle
		for _, i := range answered {
			row := logits[i*width:][:width]
			for label, logit := range row {
				p[label] = scale * float64(logit)
			}
			toProbabilities(SingleLabel, p)
			for label, logit := range row {
				slope += (p[label] - float64(rows.Answers[i][label])) * scale * float64(logit-row[0])
			}
		}
		if slope > 0 {
			high = middle
		} else {
			low = middle
		}
	}
	return math.Exp((low + high) / 2)
}

// fitPlatt fits sigmoid(scale·logit + shift), with a positive scale, by Newton's
// method. It starts flat, where no row saturates, and halves a step until it lowers the loss.
func fitPlatt(rows []rankedRow) (scale, shift float64) {
	loss := func(scale, shift float64) float64 {
		sum := (scalePrior*(scale-1)*(scale-1) + shiftPrior*shift*shift) / 2
		for _, row := range rows {
			z := scale*row.logit + shift
			sum += max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) - row.answer*z
		}
		return sum
	}
	scale = 1 / maxScale
	for range 50 {
		ga, gb := scalePrior*(scale-1), shiftPrior*shift
		haa, hab, hbb := float64(scalePrior), 0.0, float64(shiftPrior)
		for _, row := range rows {
			p := sigmoid(scale*row.logit + shift)
			miss, spread := p-row.answer, p*(1-p)
			ga, gb = ga+miss*row.logit, gb+miss
			haa, hab, hbb = haa+spread*row.logit*row.logit, hab+spread*row.logit, hbb+spread
		}
		da := max((hab*gb-hbb*ga)/(haa*hbb-hab*hab), 1/maxScale-scale)
		db := -(gb + hab*da) / hbb
		for before := loss(scale, shift); !(loss(scale+da, shift+db) < before); da, db = da/2, db/2 {
			if !kernel.Finite(da, db) || math.Abs(da)+math.Abs(db) < 1e-5 {
				return scale, shift
			}
		}
		scale, shift = scale+da, shift+db
	}
	return scale, shift
}

// rankedRow is one label's logit and answer for one document.
type rankedRow struct{ logit, answer float64 }

// rankRows returns one label's column, the highest logit first.
func rankRows(logits []float32, rows Rows, label int) []rankedRow {
	ranked := make([]rankedRow, len(rows.Answers))
	for i, answer := range rows.Answers {
		ranked[i] = rankedRow{float64(logits[i*len(answer)+label]), float64(answer[label])}
	}
	slices.SortFunc(ranked, func(a, b rankedRow) int { return cmp.Compare(b.logit, a.logit) })
	return ranked
}

// curve sums up a label's precision and recall over all thresholds.
type curve struct {
	positives        float64
	averagePrecision float64
	bestF1, cut      float64 // logits above cut give bestF1
}

func traceCurve(ranked []rankedRow) (c curve) {
	for _, row := range ranked {
		c.positives += row.answer
	}
	var hits, counted float64
	for i, row := range ranked {
		hits += row.answer
		next := ranked[min(i+1, len(ranked)-1)].logit
		if hits == counted || i+1 < len(ranked) && next == row.logit {
			continue // no gain, or no threshold fits between equal logits
		}
		taken := float64(i + 1)
		c.averagePrecision += (hits - counted) / c.positives * hits / taken
		if f1 := 2 * hits / (taken + c.positives); f1 > c.bestF1 {
			c.bestF1, c.cut = f1, (row.logit+next)/2
		}
		counted = hits
	}
	return c
}
