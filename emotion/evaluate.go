package emotion

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/affect/affect/internal/split"
)

// MaxFolds is the most folds of a cross-validation.
const MaxFolds = 100

// Abstention stands for [Unknown] in metrics. It is never right, even where the data has that label.
const Abstention = "(unknown language)"

// Evaluate measures a model on examples. Their kind of answer decides which
// metrics apply; where that is the votes, the model does not see them.
func Evaluate(ctx context.Context, model Model, examples []Example) (Metrics, error) {
	target, err := findTarget(examples)
	if err != nil {
		return Metrics{}, err
	}
	known := model.Labels()
	unknown := slices.DeleteFunc(slices.Clone(target.Labels), func(label string) bool { return slices.Contains(known, label) })
	if len(known) > 0 && len(unknown) == len(target.Labels) {
		return Metrics{}, fmt.Errorf("the data's labels (%s) are none of the model's (%s)", quoteLabels(unknown), quoteLabels(known))
	}
	target.Labels = SortedLabels(slices.Values(slices.Concat(known, unknown)))
	rows, err := target.rows(examples)
	if err != nil {
		return Metrics{}, err
	}
	predictions, err := model.PredictBatch(ctx, rows.Docs)
	if err != nil {
		return Metrics{}, err
	}
	predictions, abstained := slices.Clone(predictions), false
	for i, p := range predictions {
		if p.Abstains() {
			predictions[i], abstained = Prediction{Label: Abstention, Scores: p.Scores}, true
		}
	}
	if abstained && !slices.Contains(target.Labels, Abstention) {
		target.Labels = append(target.Labels, Abstention)
		if rows, err = target.rows(examples); err != nil {
			return Metrics{}, err
		}
	}
	metrics := measure(target, rows, predictions)
	metrics.Unknown = unknown
	return metrics, nil
}

// CrossValidation is the result of [CrossValidate].
type CrossValidation struct {
	Metrics                  // of all the rows, each predicted by the model that did not see it
	Folds       []Metrics    `json:"folds,omitempty"`
	Predictions []Prediction `json:"-"` // for each example, by that model
}

// CrossValidate cuts the examples into folds, and measures on each a model
// fitted to the others. Folds are cut as validation rows are: with about the
// same mix of labels, and keeping articles and equal texts together.
func CrossValidate(ctx context.Context, learner Learner, examples []Example, folds int, t Training) (CrossValidation, error) {
	target, err := findTarget(examples)
	if err != nil {
		return CrossValidation{}, err
	}
	if t.From != nil {
		target.Labels = SortedLabels(slices.Values(slices.Concat(target.Labels, t.From.Labels())))
	}
	rows, err := target.rows(examples)
	if err != nil {
		return CrossValidation{}, err
	}
	if answered := len(rows.answered()); folds < 2 || folds > min(answered, MaxFolds) {
		return CrossValidation{}, fmt.Errorf("%d rows cannot be cut into %d folds: the folds must number from 2 to %d, and each needs a row", answered, folds, MaxFolds)
	}
	ctx = WithWorkers(ctx, t.Threads)
	var result CrossValidation
	all := make([]Prediction, len(examples))
	for held, kept := range (&Task{Training: t, Target: target}).Cut(rows, folds) {
		name := fmt.Sprintf("fold %d/%d", len(result.Folds)+1, folds)
		model, err := learner.Fit(ctx, pick(examples, kept), t.within(name))
		if err != nil {
			return CrossValidation{}, fmt.Errorf("%s: %w", name, Reindex(err, kept))
		}
		test := rows.Pick(held)
		predictions, err := model.PredictBatch(ctx, test.Docs)
		if err != nil {
			return CrossValidation{}, fmt.Errorf("%s: %w", name, Reindex(err, held))
		}
		for i, place := range held {
			all[place] = predictions[i]
		}
		result.Folds = append(result.Folds, measure(target, test, predictions))
	}
	result.Metrics, result.Predictions = measure(target, rows, all), all
	return result, nil
}

// Cut yields the places of the rows inside and outside each of the folds of a [CrossValidate].
func (t *Task) Cut(rows Rows, folds int) iter.Seq2[[]int, []int] {
	plan := split.Plan{Labels: len(t.Labels), Shares: slices.Repeat([]float64{1 / float64(folds)}, folds), Seed: t.Seed}
	parts := plan.CutAmong(t.keysOf(rows, t.Threads), rows.answered())
	return func(yield func(held, kept []int) bool) {
		for fold := range folds {
			if !yield(placesOf(parts, fold)) {
				return
			}
		}
	}
}

// within returns settings whose progress is named as part of a larger stage.
func (t *Training) within(stage string) Training {
	inner := *t
	inner.Progress = func(p Progress) {
		p.Stage = stage + ", " + p.Stage
		t.Report(p)
	}
	return inner
}
