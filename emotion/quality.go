package emotion

import (
	"cmp"
	"math"
	"slices"

	"github.com/affect/affect/internal/calibrate"
	"github.com/affect/affect/internal/kernel"
)

// Quality rates logits, a row for each of rows, from 0 to 1, for early stopping
// and for choosing between models. It follows accuracy, or macro-F1 for
// multi-label targets, or NDCG for votes, but moves smoothly where those jump.
// Nine tenths of it ignore the scale of the logits, which calibration will
// change; the rest is the Brier score, which still improves when all rows are right.
// It is zero if there are no rows or a logit is not finite.
func (t Target) Quality(logits []float32, rows Rows) float64 {
	if !kernel.Finite(logits...) || len(rows.answered()) == 0 {
		return 0
	}
	width := len(t.Labels)
	mean := func(of func(logits, answer []float32) float64) float64 {
		var sum, total float64
		for i, weight := range rows.Weights {
			if weight > 0 {
				sum += float64(weight) * of(logits[i*width:][:width], rows.Answers[i])
				total += float64(weight)
			}
		}
		return sum / total
	}
	ranking, worstBrier := 0.0, 2.0
	switch t.Kind {
	case MultiLabel:
		ranking, worstBrier = macroCurve(width, logits, rows), float64(width)
	case VoteShares:
		ranking = mean(func(logits, shares []float32) float64 {
			at := ndcg(logits, shares, min(width, 3))
			return (at[0] + at[len(at)-1]) / 2
		})
	default:
		// Rows near the boundary count in part.
		softness := 0.15*mean(func(logits, answer []float32) float64 { return math.Abs(margin(logits, answer)) }) + 1e-30
		ranking = mean(func(logits, answer []float32) float64 { return kernel.Sigmoid(margin(logits, answer) / softness) })
	}
	p := make([]float32, width)
	brier := mean(func(logits, answer []float32) (sum float64) {
		copy(p, logits)
		t.Probabilities(p)
		for label := range p {
			miss := float64(p[label] - answer[label])
			sum += miss * miss
		}
		return sum
	})
	return 0.9*ranking + 0.1*(1-brier/worstBrier)
}

// margin is the lead of the right label over its best rival.
func margin(logits, answer []float32) float64 {
	right, rival := kernel.Argmax(answer), math.Inf(-1)
	for label, logit := range logits {
		if label != right {
			rival = max(rival, float64(logit))
		}
	}
	return float64(logits[right]) - rival
}

// macroCurve averages the best F1 and the average precision of the labels that occur.
func macroCurve(width int, logits []float32, rows Rows) float64 {
	var sum, labels float64
	for label := range width {
		if c := calibrate.CurveOf(logits, rows.Answers, label); c.Positives > 0 {
			sum += (c.BestF1 + c.AveragePrecision) / 2
			labels++
		}
	}
	return sum / max(labels, 1)
}

// ndcg returns NDCG@1 to NDCG@depth, with linear gains and a discount of
// log₂(rank+1). Labels with equal scores share their gains.
func ndcg[F float32 | float64](scores []F, gains []float32, depth int) []float64 {
	order, ideal := descending(scores), descending(gains)
	at := make([]float64, depth)
	var got, best float64
	for rank := range at {
		var gain, tied float64
		for label, score := range scores {
			if score == scores[order[rank]] {
				gain, tied = gain+float64(gains[label]), tied+1
			}
		}
		discount := math.Log2(float64(rank + 2))
		got += gain / tied / discount
		best += float64(gains[ideal[rank]]) / discount
		at[rank] = got / best
	}
	return at
}

// descending returns the places of values from the greatest down, equals in order.
func descending[F float32 | float64](values []F) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order
}
