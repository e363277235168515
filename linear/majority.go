package linear

import (
	"context"
	"errors"
	"math"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/store"
)

// Majority is the family of models that are only a bias. They read nothing, and
// rank the labels by how common they are in training: the floor of any comparison.
type Majority struct{}

// Fit implements [emotion.Learner].
func (m Majority) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return emotion.Fit(ctx, m, examples, t)
}

// Train implements [emotion.Family].
func (Majority) Train(_ context.Context, task *emotion.Task) (emotion.Scorer, error) {
	if task.Start != nil {
		return nil, errors.New("a majority cannot go on training; train a new model on all the rows")
	}
	logits := make(bias, len(task.Labels))
	for label := range logits {
		with, all := 0.5, 1.0
		for i, weight := range task.Train.Weights {
			with, all = with+float64(weight*task.Train.Answers[i][label]), all+float64(weight)
		}
		if task.Kind == emotion.MultiLabel {
			all -= with
		}
		logits[label] = float32(math.Log(with / all))
	}
	return logits, nil
}

// Restore implements [emotion.Family].
func (Majority) Restore(from store.Store, target emotion.Target) (emotion.Scorer, error) {
	logits, err := from.Get[float32]("logits", len(target.Labels))
	if err == nil && !kernel.Finite(logits...) {
		err = errors.New("a label's logit is not a number")
	}
	return bias(logits), err
}

// bias is the logits of every document.
type bias []float32

func (b bias) Score(docs []emotion.Document, logits []float32) error {
	for i := range docs {
		copy(logits[i*len(b):], b)
	}
	return nil
}

func (bias) Family() emotion.Family { return Majority{} }

// Fields implements [emotion.FieldReader].
func (bias) Fields() []string { return []string{} }

func (b bias) Save(into store.Store) error {
	into.Put("logits", []float32(b))
	return nil
}
