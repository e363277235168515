// Package labeling finds the labels of a data set that are most likely wrong,
// and writes a sheet in which to mend them.
package labeling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

// Options say how to review labels. The zero value is a sound default.
type Options struct {
	Rows     int             // the most to mark as suspect; 100 if zero
	Learner  emotion.Learner // n-grams if nil
	Folds    int             // 5 if zero
	Training emotion.Training
}

// Verdict is what a model makes of a row that it did not learn from.
type Verdict struct {
	Row        dataset.Row
	Suspect    bool
	Suggestion []string // the model's labels; nil if the row has no label
	// Doubt is the model's probability that the row's label is wrong.
	// Where several labels may hold, it is that of the most doubtful.
	Doubt float64
}

// Review cross-validates a learner, and returns all the rows of the set: first the
// most doubtful of those whose labels it disputes, and then the rest in order.
func Review(ctx context.Context, set *dataset.Set, o Options) ([]Verdict, error) {
	if o.Rows < 0 {
		return nil, fmt.Errorf("%d rows cannot be marked", o.Rows)
	}
	if len(set.Labels()) == 0 {
		return nil, errors.New("no row has a label to review")
	}
	result, err := emotion.CrossValidate(ctx, cmp.Or[emotion.Learner](o.Learner, linear.NGram{}), set.Examples, cmp.Or(o.Folds, 5), o.Training)
	if err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(set.Examples), len(set.Examples)+len(set.Unlabeled))
	for i, p := range result.Predictions {
		verdicts[i] = weigh(set.Row(i), p, result.Kind == emotion.MultiLabel)
	}
	slices.SortStableFunc(verdicts, func(a, b Verdict) int { return cmp.Compare(b.Doubt, a.Doubt) })
	suspects := 0
	for i := range verdicts {
		if v := &verdicts[i]; suspects < cmp.Or(o.Rows, 100) && !slices.Equal(v.Suggestion, sorted(v.Row.Label, v.Row.Labels)) {
			v.Suspect = true
			verdicts[i], verdicts[suspects] = verdicts[suspects], verdicts[i]
			suspects++
		}
	}
	for _, row := range set.Unlabeled {
		verdicts = append(verdicts, Verdict{Row: row})
	}
	slices.SortStableFunc(verdicts[suspects:], func(a, b Verdict) int {
		return cmp.Or(strings.Compare(a.Row.File, b.Row.File), a.Row.Line-b.Row.Line)
	})
	return verdicts, nil
}

func weigh(row dataset.Row, p emotion.Prediction, several bool) Verdict {
	v, given := Verdict{Row: row, Suggestion: sorted(p.Label, p.Labels)}, sorted(row.Label, row.Labels)
	for _, label := range given {
		v.Doubt = max(v.Doubt, 1-p.Scores[label])
	}
	for label, score := range p.Scores {
		if several && !slices.Contains(given, label) {
			v.Doubt = max(v.Doubt, score)
		}
	}
	return v
}

// sorted returns the several labels if there are any, or else the one.
func sorted(label string, labels []string) []string {
	if len(labels) == 0 {
		return []string{label}
	}
	return slices.Sorted(slices.Values(labels))
}
