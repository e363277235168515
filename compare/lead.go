package compare

import (
	"math"
	"slices"
)

// Lead is how far one model's metrics are above another's.
type Lead struct {
	Accuracy Difference `json:"accuracy"`
	MacroF1  Difference `json:"macro_f1"`
}

// Difference comes with its 95% interval. If that holds zero, other rows might well reverse it.
type Difference struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Pair gives each entry after the first its Lead over that one. The intervals
// are paired: rows on which two models agree add nothing to their width.
func Pair(entries ...*Entry) error {
	if err := sameRows(entries); err != nil || len(entries) == 0 {
		return err
	}
	first := entries[0]
	accuracy, f1 := first.influences()
	for _, e := range entries[1:] {
		itsAccuracy, itsF1 := e.influences()
		e.Lead = &Lead{difference(e.Accuracy-first.Accuracy, itsAccuracy, accuracy), difference(e.Macro.F1-first.Macro.F1, itsF1, f1)}
	}
	return nil
}

// influences returns how far each row moves the accuracy and the macro-F1, to first order.
// A label's F1 is 2·hits/uses, where its uses are the rows that have it plus those that are given it.
func (e *Entry) influences() (accuracy, f1 []float64) {
	accuracy, f1 = make([]float64, len(e.Predictions)), make([]float64, len(e.Predictions))
	uses, scores := map[string]float64{}, map[string]float64{}
	for _, l := range e.Labels {
		scores[l.Label] = l.F1
	}
	for i := range e.Predictions {
		if right, given := e.answers(i); right != nil {
			for _, label := range slices.Concat(right, given) {
				uses[label]++
			}
		}
	}
	for i := range e.Predictions {
		right, given := e.answers(i)
		if right == nil {
			continue
		}
		if accuracy[i] = -e.Accuracy / float64(e.Rows); slices.Equal(right, given) {
			accuracy[i] += 1 / float64(e.Rows)
		}
		for _, label := range slices.Concat(right, given) {
			change := -scores[label]
			if slices.Contains(right, label) && slices.Contains(given, label) {
				change++
			}
			f1[i] += change / uses[label] / float64(len(uses))
		}
	}
	return accuracy, f1
}

// difference is the delta method, with one made-up disagreement so that a few rows never look certain.
func difference(value float64, a, b []float64) Difference {
	variance := 1 / float64(len(a)) / float64(len(a))
	for i := range a {
		variance += (a[i] - b[i]) * (a[i] - b[i])
	}
	half := 1.959964 * math.Sqrt(variance)
	return Difference{value, max(value-half, -1), min(value+half, 1)}
}
