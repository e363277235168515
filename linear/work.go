package linear

import (
	"context"

	"github.com/affect/affect/emotion"
)

// Work implements [emotion.Estimator], for options that have their defaults filled in.
func (n NGram) Work(_ context.Context, w emotion.Workload) (float64, error) {
	const (
		perFeature = 0.3e-6  // finding an n-gram
		perWeight  = 0.17e-6 // and learning it, for each label
		lastFit    = 1.4     // times the work before the fit on all rows
		longText   = 100
	)
	features, columns := w.Tokens, float64(w.Labels)
	if w.Tokens < longText*float64(w.Rows) { // short texts also get skip-grams, and n-grams of letters
		features = 2*w.Han + 6*(w.Tokens-w.Han)
	}
	if columns == 2 {
		columns = 1
	}
	return lastFit * (features + w.SideTokens) * float64(n.Words) / 3 * (perFeature + perWeight*columns), nil
}
