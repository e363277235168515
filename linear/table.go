package linear

import (
	"errors"
	"math"

	"github.com/affect/affect/store"
)

// table holds weights as whole multiples of unit, which halves the file and the
// cache that prediction needs.
type table struct {
	weights []int16 // features × width
	unit    float32
}

func newTable(weights []float32) table {
	largest := float32(1e-6)
	for _, w := range weights {
		largest = max(largest, w, -w)
	}
	t := table{make([]int16, len(weights)), largest / math.MaxInt16}
	for i, w := range weights {
		t.weights[i] = int16(math.RoundToEven(float64(w / t.unit)))
	}
	return t
}

func (t table) at(i int) float32 { return float32(t.weights[i]) * t.unit }

// score sets scores to the bag times the weights.
func (t table) score(b *bag, scores []float32) {
	product(b, t.weights, scores)
	for column := range scores {
		scores[column] *= t.unit
	}
}

func (t table) saveWeights(into store.Store, width int) {
	into.Put("weights", t.weights, len(t.weights)/width, width)
	into.Put("unit", []float32{t.unit})
}

func restoreTable(from store.Store, features, width int) (t table, err error) {
	if t.weights, err = from.Get[int16]("weights", features, width); err != nil {
		return t, err
	}
	unit, err := from.Get[float32]("unit", 1)
	if err != nil {
		return t, err
	}
	if t.unit = unit[0]; !(t.unit > 0 && t.unit < 1e6) {
		return t, errors.New("the unit of the weights is out of range")
	}
	return t, nil
}
