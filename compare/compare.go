// Package compare sets models side by side on the same rows: their metrics, how
// surely they differ, their size and speed, and the rows that each gets wrong.
package compare

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

// Entry is how one model did.
type Entry struct {
	Name string `json:"name"`
	emotion.CrossValidation
	Bytes         int64   `json:"bytes,omitzero"`  // of its file; zero if it cannot be saved
	RowsPerSecond float64 `json:"rows_per_second"` // by the clock, on all the cores that the context allows
	Lead          *Lead   `json:"lead,omitempty"`  // over the first entry; see [Pair]

	set *dataset.Set
}

// Model measures a trained model on a set.
func Model(ctx context.Context, name string, model emotion.Model, set *dataset.Set) (*Entry, error) {
	var w watch
	metrics, err := emotion.Evaluate(ctx, timed{model, &w}, set.Examples)
	if err != nil {
		return nil, err
	}
	return w.entry(name, emotion.CrossValidation{Metrics: metrics, Predictions: w.last}, set), nil
}

// Learner measures a learner by [emotion.CrossValidate]. With one seed, all
// learners get the same folds. The size is that of the last fold's model.
func Learner(ctx context.Context, name string, learner emotion.Learner, set *dataset.Set, folds int, t emotion.Training) (*Entry, error) {
	var w watch
	result, err := emotion.CrossValidate(ctx, timedLearner{learner, &w}, set.Examples, folds, t)
	if err != nil {
		return nil, err
	}
	return w.entry(name, result, set), nil
}

// watch times predictions, and keeps the last model and what it said.
type watch struct {
	rows  int
	spent time.Duration
	model emotion.Model
	last  []emotion.Prediction
}

func (w *watch) entry(name string, result emotion.CrossValidation, set *dataset.Set) *Entry {
	return &Entry{Name: name, CrossValidation: result, Bytes: Size(w.model), RowsPerSecond: float64(w.rows) / max(w.spent, time.Microsecond).Seconds(), set: set}
}

type timed struct {
	emotion.Model
	watch *watch
}

func (m timed) PredictBatch(ctx context.Context, docs []emotion.Document) (_ []emotion.Prediction, err error) {
	const warmUp = 8 // rows, for which a model may first have to load weights or a dictionary
	if _, err := m.Model.PredictBatch(ctx, docs[:min(len(docs), warmUp)]); err != nil {
		return nil, err
	}
	w, began := m.watch, time.Now()
	w.last, err = m.Model.PredictBatch(ctx, docs)
	w.rows, w.spent, w.model = w.rows+len(docs), w.spent+time.Since(began), m.Model
	return w.last, err
}

type timedLearner struct {
	learner emotion.Learner
	watch   *watch
}

func (l timedLearner) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	model, err := l.learner.Fit(ctx, examples, t)
	if err != nil {
		return nil, err
	}
	return timed{model, l.watch}, nil
}

// Size is the number of bytes in a model's file, or zero if it cannot be saved.
func Size(model emotion.Model) int64 {
	var size counter
	if registry.Save(&size, model) != nil {
		return 0
	}
	return int64(size)
}

type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

// answers returns the right labels of a row, which are none if it has no
// votes, and the model's. Where votes tie, the model may pick any of them.
func (e *Entry) answers(row int) (right, given []string) {
	example, p := &e.set.Examples[row], &e.Predictions[row]
	if p.Abstains() {
		p = &emotion.Prediction{Label: emotion.Abstention}
	}
	given = []string{p.Label}
	switch e.Kind {
	case emotion.SingleLabel:
		return []string{example.Label}, given
	case emotion.MultiLabel:
		return distinct(append([]string{example.Label}, example.Labels...)), distinct(slices.DeleteFunc(append(given, p.Labels...), func(label string) bool { return !p.Holds(label) }))
	}
	most := 0.0
	for _, l := range e.Labels {
		if votes := example.Votes[l.Label]; votes > most || votes == most && most > 0 && l.Label == p.Label {
			right, most = []string{l.Label}, votes
		}
	}
	return right, given
}

func distinct(labels []string) []string {
	slices.Sort(labels)
	return slices.DeleteFunc(slices.Compact(labels), func(label string) bool { return label == "" })
}

func sameRows(entries []*Entry) error {
	for _, e := range entries {
		if e.set == nil || len(e.set.Examples) != len(entries[0].set.Examples) {
			return fmt.Errorf("%s was not measured on the same rows as %s", e.Name, entries[0].Name)
		}
	}
	return nil
}
