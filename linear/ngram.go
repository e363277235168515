// Package linear holds linear models on n-grams. They train in seconds, predict
// in microseconds, and on a few thousand labelled texts are hard to beat.
//
// [NGram] is logistic regression or a support vector machine on n-grams of words
// and letters, with any side fields. [WordEmotion] only sums a lexicon,
// and [NaiveBayes] and [Majority] are there to be compared with.
//
// Features are 32-bit hashes in one sorted table, so an unseen one is taken for a
// known one about once in 4,000. Counts are damped by a square root and scaled by
// the weighting, and each field is brought to a fixed length. The solver is
// stochastic dual coordinate ascent, for 12 epochs at most unless told otherwise.
// Features and the costs tried are spread over the cores; a single fit uses one.
// Weights are kept in 16 bits, and a model keeps its own copy of the rules of negation.
package linear

import (
	"context"
	"errors"
	"fmt"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
)

// Limits on a model's size.
const (
	maxFeatures = 20_000_000
	maxWeights  = 1 << 26 // features × labels
	maxRules    = 5000
)

// NGram is the family of linear models on n-grams. The zero value is a sound default.
type NGram struct {
	Features
	Lexicon     int      `yaml:"lexicon" min:"0" max:"1000000" help:"read only this many words for each label, those most tied to it (default: read everything)"`
	MinCount    int      `yaml:"min_count" min:"0" max:"10000" help:"fewest occurrences of a feature (default: 2, or 1 below 1,000 rows)"`
	MaxFeatures int      `yaml:"max_features" default:"500000" min:"100" max:"20000000" help:"keep only so many of the commonest features"`
	Weighting   string   `yaml:"weighting" default:"both" oneof:"tfidf bayes both" help:"scale features by rarity, by their naive-Bayes ratio, or by both"`
	Trust       *float64 `yaml:"trust" min:"0" max:"10" help:"how much of its naive-Bayes ratio a weight starts from (default: 0.1, but 0 for ratings and for long texts with over two labels)"`
	Loss        string   `yaml:"loss" default:"logistic" oneof:"logistic hinge" help:"maximum entropy, or a support vector machine"`
	Cost        float64  `yaml:"cost" min:"0" max:"10000" help:"inverse strength of regularisation (default: chosen on validation rows, or by the length of the texts)"`
	Ordinal     *bool    `yaml:"ordinal" help:"let neighbouring ratings share what they learn (default: if the labels are numbers and behave like a scale)"`
}

// Fit implements [emotion.Learner].
func (g NGram) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return emotion.Fit(ctx, g, examples, t)
}

// Train implements [emotion.Family].
func (g NGram) Train(ctx context.Context, task *emotion.Task) (emotion.Scorer, error) {
	if g.Loss == "hinge" && task.Kind == emotion.VoteShares {
		return nil, errors.New("the hinge loss needs labels; use the logistic loss for vote shares")
	}
	t := trainer{NGram: g, task: task}
	if task.Start != nil {
		start, ok := task.Start.(*scorer)
		if !ok {
			return nil, fmt.Errorf("an n-gram model cannot go on training a %T", task.Start.Family())
		}
		t.start = start
	}
	s, err := t.train(ctx)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Restore implements [emotion.Family].
func (g NGram) Restore(from store.Store, target emotion.Target) (emotion.Scorer, error) {
	s, err := restore(g.Features, from, target)
	if err != nil {
		return nil, err
	}
	g.Features = s.features
	s.family = g
	return s, nil
}
