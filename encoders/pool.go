// Package encoders has the built-in sentence and document encoders. Each reads
// sequences of vectors and serves at either level.
package encoders

import (
	"cmp"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// Pooling is how a sequence of vectors becomes one.
type Pooling string

// The poolings. Attention weighs each vector h by softmax(v·tanh(W·h + U·c + b)),
// where c is the condition from side sources such as the user, if there is one.
const (
	Mean      Pooling = "mean"
	Max       Pooling = "max"
	Last      Pooling = "last"
	Attention Pooling = "attention"
)

// Pool only pools its input. Over words it is a bag of word vectors.
type Pool struct {
	Pool Pooling `yaml:"pool" default:"mean" oneof:"mean max last attention" help:"how the vectors become one"`
}

// Build implements [emotion.SentenceEncoder] and [emotion.DocumentEncoder].
func (p Pool) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	return p.Pool.over(b, in, in.Width, func(_ *nn.Graph, s emotion.Sequences) *nn.Value { return s.Vectors }), nil
}

type states = func(g *nn.Graph, s emotion.Sequences) *nn.Value

// over returns the encoder that pools states of this width.
func (p Pooling) over(b *emotion.Builder, in emotion.Input, width int, of states) emotion.Encoder {
	pool := p.build(b, in, width)
	return emotion.Encoder{
		Width: width, States: of, Conditioned: p == Attention,
		Encode: func(g *nn.Graph, s emotion.Sequences) *nn.Value { return pool(g, of(g, s), s.Spans, s.Condition) },
	}
}

type pooler = func(g *nn.Graph, x *nn.Value, spans nn.Spans, condition *nn.Value) *nn.Value

func (p Pooling) build(b *emotion.Builder, in emotion.Input, width int) pooler {
	if p == Attention {
		return attention(b.Scope.Sub("attention"), width, in.Condition)
	}
	pool := map[Pooling]func(*nn.Graph, *nn.Value, nn.Spans) *nn.Value{
		Mean: (*nn.Graph).Mean, Max: (*nn.Graph).Max, Last: (*nn.Graph).Last,
	}[cmp.Or(p, Mean)]
	return func(g *nn.Graph, x *nn.Value, spans nn.Spans, _ *nn.Value) *nn.Value { return pool(g, x, spans) }
}

func attention(s nn.Scope, width, conditionWidth int) pooler {
	key, query := nn.NewLinear(s, width, width), s.Param("query", 1, width, nn.Glorot(width, 1))
	var side *nn.Linear
	if conditionWidth > 0 {
		side = &nn.Linear{W: s.Param("condition", conditionWidth, width, nn.Glorot(conditionWidth, width))}
	}
	return func(g *nn.Graph, x *nn.Value, spans nn.Spans, condition *nn.Value) *nn.Value {
		keys := g.Map(key, x)
		if side != nil {
			keys = g.Add(keys, g.Repeat(g.Map(side, condition), spans))
		}
		return g.Attend(x, g.Map(nn.Tanh, keys), query, spans)
	}
}

// Summary gives the minimum, the maximum and the mean of its input, side by side.
type Summary struct{}

// Build implements [emotion.SentenceEncoder] and [emotion.DocumentEncoder].
func (Summary) Build(_ *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	return emotion.Encoder{Width: 3 * in.Width, Encode: func(g *nn.Graph, s emotion.Sequences) *nn.Value {
		least := g.Scale(g.Max(g.Scale(s.Vectors, -1), s.Spans), -1)
		return g.Concat(least, g.Max(s.Vectors, s.Spans), g.Mean(s.Vectors, s.Spans))
	}}, nil
}
