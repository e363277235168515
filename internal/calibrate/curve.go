package calibrate

import (
	"cmp"
	"slices"
)

// rankedRow is one label's logit and answer for one document.
type rankedRow struct{ logit, answer float64 }

// rank returns one label's column, the highest logit first.
func rank(logits []float32, answers [][]float32, label int) []rankedRow {
	ranked := make([]rankedRow, len(answers))
	for i, answer := range answers {
		ranked[i] = rankedRow{float64(logits[i*len(answer)+label]), float64(answer[label])}
	}
	slices.SortFunc(ranked, func(a, b rankedRow) int { return cmp.Compare(b.logit, a.logit) })
	return ranked
}

// Curve sums up a label's precision and recall over all thresholds.
type Curve struct {
	Positives        float64
	AveragePrecision float64
	BestF1, cut      float64 // logits above cut give BestF1
}

// CurveOf returns the curve of one label.
func CurveOf(logits []float32, answers [][]float32, label int) Curve {
	return trace(rank(logits, answers, label))
}

func trace(ranked []rankedRow) (c Curve) {
	for _, row := range ranked {
		c.Positives += row.answer
	}
	var hits, counted float64
	for i, row := range ranked {
		hits += row.answer
		next := ranked[min(i+1, len(ranked)-1)].logit
		if hits == counted || i+1 < len(ranked) && next == row.logit {
			continue // no gain, or no threshold fits between equal logits
		}
		taken := float64(i + 1)
		c.AveragePrecision += (hits - counted) / c.Positives * hits / taken
		if f1 := 2 * hits / (taken + c.Positives); f1 > c.BestF1 {
			c.BestF1, c.cut = f1, (row.logit+next)/2
		}
		counted = hits
	}
	return c
}
