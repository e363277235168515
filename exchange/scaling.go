package exchange

import (
	"context"
	"fmt"
	"math"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/store"
)

// MaxFeatures is the most numbers that a [Lookup] may give a document.
const MaxFeatures = 1 << 16

// maxDeviations is far beyond where tanh saturates, and keeps sums finite.
const maxDeviations = 1000

// find returns a document's features, checked. A width of zero accepts any.
func (l Lookup) find(doc *emotion.Document, width int) ([]float32, error) {
	if l == nil {
		return nil, ErrUnbound
	}
	numbers, err := l(doc)
	switch {
	case err != nil:
		return nil, err
	case width > 0 && len(numbers) != width:
		return nil, fmt.Errorf("there are %d features, where the model takes %d", len(numbers), width)
	case len(numbers) == 0 || len(numbers) > MaxFeatures:
		return nil, fmt.Errorf("there are %d features; it takes 1 to %d", len(numbers), MaxFeatures)
	}
	for j, x := range numbers {
		if math.IsInf(float64(x), 0) {
			return nil, fmt.Errorf("feature %d is infinite, or too large for a float32", j)
		}
	}
	return numbers, nil
}

// scaling gives each column of the training rows a mean of 0 and a deviation of 1.
// A column that never varied has a factor of 0, as nothing was learned about it.
type scaling struct{ means, factors []float64 }

// measure uses Welford's updates, which stay exact for a column that is constant.
func measure(ctx context.Context, lookup Lookup, docs []emotion.Document) (scaling, error) {
	var counts, means, squares []float64
	for i := range docs {
		if err := ctx.Err(); err != nil {
			return scaling{}, err
		}
		numbers, err := lookup.find(&docs[i], len(means))
		if err != nil {
			return scaling{}, &emotion.DocumentError{Index: i, Err: err}
		}
		if n := len(numbers); i == 0 {
			counts, means, squares = make([]float64, n), make([]float64, n), make([]float64, n)
		}
		for j, x := range numbers {
			if kernel.Finite(x) {
				counts[j]++
				gap := float64(x) - means[j]
				means[j] += gap / counts[j]
				squares[j] += gap * (float64(x) - means[j])
			}
		}
	}
	s := scaling{means, make([]float64, len(means))}
	for j, sum := range squares {
		if sum > 0 {
			s.factors[j] = math.Sqrt(counts[j] / sum)
		}
	}
	return s, nil
}

// apply puts the mean in place of a missing number.
func (s scaling) apply(into, numbers []float32) {
	for j, x := range numbers {
		if into[j] = 0; kernel.Finite(x) {
			into[j] = float32(min(max((float64(x)-s.means[j])*s.factors[j], -maxDeviations), maxDeviations))
		}
	}
}

func (s scaling) save(into store.Store) {
	into.Put("means", s.means)
	into.Put("factors", s.factors)
}

func restoreScaling(from store.Store) (s scaling, err error) {
	if s.means, err = from.Get[float64]("means"); err != nil {
		return s, err
	}
	if len(s.means) == 0 || len(s.means) > MaxFeatures {
		return s, fmt.Errorf("the model has %d features; it takes 1 to %d", len(s.means), MaxFeatures)
	}
	s.factors, err = from.Get[float64]("factors", len(s.means))
	return s, err
}
