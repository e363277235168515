package blend

import (
	"context"
	"fmt"
	"slices"

	"github.com/affect/affect/emotion"
)

// fold is the places of the rows that one model is scored on, and of those that it learns.
type fold struct{ held, kept []int }

// cutFolds makes all the rows serve both for training and, fold by fold, for validation.
// Validation data that was given stays apart, and an older model has seen rows of its own.
func (t *trainer) cutFolds() {
	if t.Folds < 2 || t.start != nil || len(t.task.Dev) > 0 || t.task.AllRows {
		return
	}
	task := *t.task
	task.Train = task.Train.Concat(task.Validation)
	task.Validation = task.Train
	var folds []fold
	for held, kept := range task.Cut(task.Train, t.Folds) {
		if !slices.ContainsFunc(kept, func(i int) bool { return task.Train.Weights[i] > 0 }) {
			return
		}
		folds = append(folds, fold{held, kept})
	}
	t.task, t.folds = &task, folds
}

// crossValidate returns each row's logits from a model of the family that has not learned it.
func (t *trainer) crossValidate(ctx context.Context, family emotion.Family, place int) ([]float32, error) {
	all, width := t.task.Train, len(t.task.Labels)
	logits := make([]float32, len(all.Docs)*width)
	for i, f := range t.folds {
		task := t.taskFor(place, "")
		task.Train, task.Notice = all.Pick(f.kept), nil
		task.Progress = func(p emotion.Progress) {
			if p.Result == "" { // a fold's results would only crowd the log
				p.Stage = fmt.Sprintf("member %d, fold %d/%d, %s", place+1, i+1, len(t.folds), p.Stage)
				t.task.Report(p)
			}
		}
		scorer, err := family.Train(ctx, task)
		if err != nil {
			return nil, err
		}
		held, err := task.Logits(ctx, scorer, all.Pick(f.held).Docs)
		if err != nil {
			return nil, err
		}
		for j, row := range f.held {
			copy(logits[row*width:], held[j*width:][:width])
		}
	}
	return logits, nil
}
