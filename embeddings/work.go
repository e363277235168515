package embeddings

import (
	"context"
	"math"

	"github.com/affect/affect/emotion"
)

// Width is the size of a vector, unless a file brings another.
func (t Table) Width() int { return t.Dim }

// Work implements [emotion.Estimator]: word2vec, and then the lookups and updates of training.
func (t Table) Work(_ context.Context, w emotion.Workload) (float64, error) {
	const perLookup, perPair = 1.2e-9, 4e-9 // for each number of a vector
	seconds := w.Passes * w.Tokens * perLookup
	if t.Start != "random" && t.File == "" && t.Vectors == nil {
		tokens := w.Tokens + w.SideTokens
		seconds += tokens * min(max(8000/math.Sqrt(tokens+1), 5), 20) * perPair
	}
	return seconds * float64(t.Dim), nil
}
