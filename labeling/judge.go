package labeling

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

// judge fills in the suggestions and doubts.
func (o *Options) judge(ctx context.Context, labelled, blank []Advice) error {
	examples := make([]emotion.Example, len(labelled))
	for i := range labelled {
		examples[i] = labelled[i].Row.Example
	}
	folds := cmp.Or(o.Folds, 5)
	c := &committee{learner: cmp.Or[emotion.Learner](o.Learner, linear.NGram{}), rows: blank, weight: 1 / float64(folds), means: make([]map[string]float64, len(blank))}
	result, err := emotion.CrossValidate(ctx, c, examples, folds, o.Training)
	if err != nil {
		return err
	}
	several := result.Kind == emotion.MultiLabel
	for i := range labelled {
		labelled[i].weigh(result.Predictions[i].Scores, several)
	}
	for i := range blank {
		blank[i].weigh(c.means[i], several)
	}
	return nil
}

// committee is a learner whose models also judge some rows, so that none has to be kept.
type committee struct {
	learner emotion.Learner
	rows    []Advice
	weight  float64              // of each model
	means   []map[string]float64 // of each row's scores
}

func (c *committee) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	model, err := c.learner.Fit(ctx, examples, t)
	if err != nil {
		return nil, err
	}
	const batch = 8192
	for first := 0; first < len(c.rows); first += batch {
		docs := make([]emotion.Document, min(batch, len(c.rows)-first))
		for i := range docs {
			docs[i] = c.rows[first+i].Row.Document
		}
		predictions, err := model.PredictBatch(ctx, docs)
		if bad, ok := errors.AsType[*emotion.DocumentError](err); ok {
			return nil, &dataset.RowError{Position: c.rows[first+bad.Index].Row.Position, Err: bad.Err}
		} else if err != nil {
			return nil, err
		}
		for i, p := range predictions {
			if c.means[first+i] == nil {
				c.means[first+i] = map[string]float64{}
			}
			for label, score := range p.Scores {
				c.means[first+i][label] += c.weight * score
			}
		}
	}
	return model, nil
}

// weigh fills in the suggestion and the doubt. Where several labels may hold, the most doubtful decides.
func (a *Advice) weigh(scores map[string]float64, several bool) {
	likeliest := slices.SortedFunc(maps.Keys(scores), func(x, y string) int { return cmp.Or(cmp.Compare(scores[y], scores[x]), strings.Compare(x, y)) })
	for i, label := range likeliest {
		if i == 0 || several && scores[label] > 0.5 {
			a.Suggestion = append(a.Suggestion, label)
		}
	}
	given := labelsOf(&a.Row.Example)
	switch {
	case several:
		for label, score := range scores {
			if given == nil {
				score = 1 - math.Abs(2*score-1)
			} else if slices.Contains(given, label) {
				score = 1 - score
			}
			a.Doubt = max(a.Doubt, score)
		}
	case given != nil:
		a.Doubt = 1 - scores[given[0]]
	case len(likeliest) > 1:
		a.Doubt = 1 - (scores[likeliest[0]] - scores[likeliest[1]])
	}
}

// disputed reports whether the model suggests other labels than the row has.
func (a *Advice) disputed() bool {
	sorted := func(labels []string) []string { return slices.Sorted(slices.Values(labels)) }
	return a.Suggestion != nil && !slices.Equal(sorted(a.Suggestion), sorted(labelsOf(&a.Row.Example)))
}
