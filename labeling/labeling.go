// Package labeling helps to label a data set. It picks the unlabelled rows that
// would teach a model most, and the labels that are most likely wrong.
package labeling

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

// Options say how to advise. The zero value is a sound default.
type Options struct {
	Rows     int             // the most to pick of each kind; 100 if zero
	Learner  emotion.Learner // n-grams if nil
	Folds    int             // 5 if zero
	Training emotion.Training
}

// FewestLabels is the number of labelled rows below which no model is trained.
const FewestLabels = 20

// Task is what a person should do with a row.
type Task string

// The tasks.
const (
	Label Task = "label" // it has none, and the model is unsure of it
	Check Task = "check" // the model disagrees with its label
)

// Advice is what a model makes of a row that it did not learn from.
type Advice struct {
	Row        dataset.Row
	Task       Task     // empty for most rows
	Suggestion []string // the model's labels; nil if there is no model
	// Doubt is the model's probability that the row's label is wrong. For a row with
	// none it runs from 0, if the model is sure, to 1, if it is torn between two answers.
	Doubt float64
}

// Advise returns all the rows of a set: those to label next, the least sure
// first; then those to check, the most suspect first; then the rest in order.
//
// It cross-validates the learner on the labelled rows, and the models of all
// folds judge the others. With fewer than [FewestLabels] labelled rows, or only
// one label, it picks rows at random. It picks no copy of a row that is
// labelled or already picked.
func Advise(ctx context.Context, set *dataset.Set, o Options) ([]Advice, error) {
	if o.Rows < 0 {
		return nil, fmt.Errorf("%d rows cannot be picked", o.Rows)
	}
	var labelled, blank []Advice
	for i := range set.Examples {
		if row := set.Row(i); labelsOf(&row.Example) != nil {
			labelled = append(labelled, Advice{Row: row})
		} else {
			blank = append(blank, Advice{Row: row})
		}
	}
	for _, row := range set.Unlabeled {
		blank = append(blank, Advice{Row: row})
	}
	if len(labelled) >= FewestLabels && len(set.Labels()) > 1 {
		if err := o.judge(ctx, labelled, blank); err != nil {
			return nil, err
		}
	}
	most, random := cmp.Or(o.Rows, 100), rand.New(rand.NewPCG(o.Training.Seed, 1))
	next, err := chooseNext(labelled, blank, most, random)
	if err != nil {
		return nil, err
	}
	first := slices.Concat(assign(Label, next), assign(Check, byDoubt(labelled, most, random, (*Advice).disputed)))
	rest := slices.DeleteFunc(slices.Concat(labelled, blank), func(a Advice) bool { return a.Task != "" })
	slices.SortStableFunc(rest, func(a, b Advice) int { return cmp.Or(strings.Compare(a.Row.File, b.Row.File), a.Row.Line-b.Row.Line) })
	return append(first, rest...), nil
}

func assign(task Task, rows []*Advice) (assigned []Advice) {
	for _, a := range rows {
		a.Task = task
		assigned = append(assigned, *a)
	}
	return assigned
}

func labelsOf(e *emotion.Example) []string {
	if e.Label != "" {
		return []string{e.Label}
	}
	return e.Labels
}
