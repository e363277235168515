// Package fusion has the built-in side sources, which bring what is known around
// a text into a network, and the classifier that reads the result.
package fusion

import (
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// Softmax is a linear classifier trained by cross-entropy, on labels or vote
// shares. For multi-label data it has a sigmoid for each label instead.
type Softmax struct {
	Hidden  int     `yaml:"hidden" min:"0" max:"8192" help:"size of a tanh layer before it; 0 has none"`
	Dropout float64 `yaml:"dropout" min:"0" max:"0.95" help:"share of its input cleared in training"`
	Spread  float64 `yaml:"spread" min:"0" max:"0.9" help:"share of a rating's answer given to the ratings beside it"`
}

// Build implements [emotion.Classifier].
func (c Softmax) Build(b *emotion.Builder, width int) (emotion.Head, error) {
	var hidden *nn.Linear
	if c.Hidden > 0 {
		hidden, width = nn.NewLinear(b.Scope.Sub("hidden"), width, c.Hidden), c.Hidden
	}
	output := nn.NewLinear(b.Scope, width, len(b.Target.Labels))
	head := emotion.Head{Loss: (*nn.Graph).CrossEntropy, Logits: func(g *nn.Graph, x *nn.Value) *nn.Value {
		if x = g.Dropout(x, c.Dropout); hidden != nil {
			x = g.Map(nn.Tanh, g.Map(hidden, x))
		}
		return g.Map(output, x)
	}}
	switch {
	case b.Target.Kind == emotion.MultiLabel:
		head.Loss = (*nn.Graph).BinaryCrossEntropy
	case c.Spread > 0 && len(b.Target.Ratings()) > 2:
		head.Loss = c.ratingLoss
	}
	return head, nil
}

// ratingLoss teaches that a near miss is better than a far one.
func (c Softmax) ratingLoss(g *nn.Graph, logits *nn.Value, answers nn.Matrix, weights []float32) {
	spread, half := g.Matrix(answers.Rows, answers.Cols), float32(c.Spread/2)
	for i := range answers.Rows {
		answer, row := answers.Row(i), spread.Row(i)
		nn.Scale(row, 1-2*half, answer)
		for j, share := range answer {
			row[max(j-1, 0)] += half * share
			row[min(j+1, len(row)-1)] += half * share
		}
	}
	g.CrossEntropy(logits, spread, weights)
}
