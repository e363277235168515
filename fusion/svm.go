package fusion

import (
	"errors"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// SVM is a linear support vector machine: each label against the rest, by the squared hinge loss.
type SVM struct {
	L2 *float64 `yaml:"l2" default:"1e-5" min:"0" max:"1" help:"penalty on the weights"`
}

// Build implements [emotion.Classifier].
func (c SVM) Build(b *emotion.Builder, width int) (emotion.Head, error) {
	if b.Target.Kind == emotion.VoteShares {
		return emotion.Head{}, errors.New("a support vector machine needs labels; use softmax for vote shares")
	}
	output := nn.NewLinear(b.Scope, width, len(b.Target.Labels))
	output.W.Decay = float32(*c.L2)
	return emotion.Head{Loss: hingeLoss, Logits: func(g *nn.Graph, x *nn.Value) *nn.Value { return g.Map(output, x) }}, nil
}

// hingeLoss is the squared distance to the nearest scores that keep the margin.
func hingeLoss(g *nn.Graph, logits *nn.Value, answers nn.Matrix, weights []float32) {
	nearest := g.New(logits.Rows, logits.Cols)
	for i := range logits.Rows {
		for label, score := range logits.Row(i) {
			if nearest.Row(i)[label] = min(score, -1); answers.Row(i)[label] >= 0.5 {
				nearest.Row(i)[label] = max(score, 1)
			}
		}
	}
	g.SquaredError(logits, nearest, weights)
}
