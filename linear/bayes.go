package linear

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
)

// NaiveBayes is the family of multinomial naive Bayes models on the n-grams of
// the text. As in [NGram], a longer n-gram counts a little less than a word.
type NaiveBayes struct {
	Tokenizer emotion.Tokenizer `yaml:"tokenizer" help:"cuts the text into words (default: unicode)"`
	Words     int               `yaml:"words" default:"2" min:"1" max:"6" help:"longest n-gram of words, or of Chinese characters"`
	Smoothing float64           `yaml:"smoothing" default:"1" min:"0.000001" max:"1000" help:"added to the count of each n-gram with each label"`
}

// Fit implements [emotion.Learner].
func (n NaiveBayes) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return emotion.Fit(ctx, n, examples, t)
}

func (n NaiveBayes) features() Features {
	f := Features{Tokenizer: n.Tokenizer, Fields: []string{textField}}.plainWords()
	f.Words = n.Words
	return f
}

// Train implements [emotion.Family].
func (n NaiveBayes) Train(ctx context.Context, task *emotion.Task) (emotion.Scorer, error) {
	if task.Start != nil {
		return nil, errors.New("naive Bayes cannot go on training; train a new model on all the rows")
	}
	t := trainer{Features: n.features(), MaxFeatures: 500_000, task: task}
	if err := t.openSpace(ctx); err != nil {
		return nil, err
	}
	p := &problem{width: columns(task.Target)}
	if err := t.gather(ctx, p); err != nil {
		return nil, err
	}
	n.Tokenizer, t.space.counting, t.space.scales = t.Tokenizer, true, slices.Repeat([]uint8{1}, t.space.index.len())
	return newScorer(n, t.space, task.Target, n.weights(t.space, p, task.Kind)), nil
}

// weights returns log P(n-gram | label), and log P(label) for the bias. Where a
// column is a yes or no, it is the difference between the two answers.
func (n NaiveBayes) weights(s *space, p *problem, kind emotion.Kind) []float32 {
	for i := range p.bags {
		s.weigh(&p.bags[i])
	}
	weights := make([]float32, s.index.len()*p.width)
	for label := range p.width {
		yes, no := n.logChances(s, p, func(answer []float32) float32 { return answer[label] }), make([]float64, s.index.len())
		if p.width == 1 || kind == emotion.MultiLabel {
			no = n.logChances(s, p, func(answer []float32) float32 { return 1 - answer[label] })
		}
		for id := range yes {
			weights[id*p.width+label] = float32(yes[id] - no[id])
		}
	}
	return weights
}

// logChances counts each row by its share in one class.
func (n NaiveBayes) logChances(s *space, p *problem, share func(answer []float32) float32) []float64 {
	counts := slices.Repeat([]float64{n.Smoothing}, s.index.len())
	var bias [1]uint32
	s.index.find([]uint32{keyOf(pair(saltBias, 0))}, bias[:])
	for i, b := range p.bags {
		for j, id := range b.features {
			counts[id] += float64(p.weights[i] * share(p.answers[i]) * b.values[j])
		}
	}
	total := 0.0
	for id, count := range counts {
		if uint32(id) != bias[0] {
			total += count
		}
	}
	for id, count := range counts {
		if counts[id] = math.Log(count / total); uint32(id) == bias[0] {
			counts[id] = math.Log(count / float64(len(p.bags)))
		}
	}
	return counts
}

// Restore implements [emotion.Family].
func (n NaiveBayes) Restore(from store.Store, target emotion.Target) (emotion.Scorer, error) {
	s, err := restore(n.features(), from, target)
	if err != nil {
		return nil, err
	}
	n.Tokenizer = s.features.Tokenizer
	s.family, s.counting = n, true
	return s, nil
}
