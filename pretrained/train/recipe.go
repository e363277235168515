package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

// recipe is an n-gram family that weighs rows by their source and adds made-up
// ones. What it trains is an ordinary n-gram model.
type recipe struct {
	linear.NGram

	weights    map[string]float32 // by "source" or "source label"; one if missing
	calibrated []string           // the sources whose held-out rows calibrate the model
	language   *language          // nil adds no rows
}

// refitted is a scorer of all the rows, with the held-out logits of one that saw fewer.
type refitted struct {
	emotion.Scorer
	logits []float32
	rows   emotion.Rows
}

func (r refitted) HeldOut() ([]float32, emotion.Rows) { return r.logits, r.rows }

func source(doc *emotion.Document) string { return doc.Extra["source"] }

func (r recipe) Train(ctx context.Context, task *emotion.Task) (emotion.Scorer, error) {
	held := filter(task.Validation, func(i int) bool { return slices.Contains(r.calibrated, source(&task.Validation.Docs[i])) })
	if len(held.Docs) == 0 {
		return nil, fmt.Errorf("no held-out row has a source among %q", r.calibrated)
	}
	first, err := r.learn(ctx, task.Target, task.Train)
	if err != nil {
		return nil, err
	}
	logits, err := task.Logits(ctx, first, held.Docs)
	if err != nil {
		return nil, err
	}
	last, err := r.learn(ctx, task.Target, task.Train.Concat(task.Validation))
	return refitted{last, logits, held}, err
}

func (r recipe) learn(ctx context.Context, target emotion.Target, rows emotion.Rows) (emotion.Scorer, error) {
	rows.Weights = slices.Clone(rows.Weights)
	for i := range rows.Docs {
		name, label := source(&rows.Docs[i]), target.Labels[slices.Index(rows.Answers[i], 1)]
		for _, key := range []string{name, name + " " + label} {
			if weight, ok := r.weights[key]; ok {
				rows.Weights[i] = weight
			}
		}
	}
	if r.language != nil {
		r.language.punctuate(&rows)
		made, err := r.language.augment(ctx, r.NGram, target, rows)
		if err != nil {
			return nil, err
		}
		rows = rows.Concat(made)
	}
	return r.NGram.Train(ctx, &emotion.Task{Target: target, Train: rows})
}

func filter(rows emotion.Rows, keep func(i int) bool) emotion.Rows {
	var places []int
	for i := range rows.Docs {
		if keep(i) {
			places = append(places, i)
		}
	}
	return rows.Pick(places)
}
