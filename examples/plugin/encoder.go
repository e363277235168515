package main

import (
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// Peak projects each vector, squashes it, and keeps each column's maximum.
type Peak struct {
	Units int `yaml:"units" default:"32" min:"1" max:"4096" help:"size of the result"`
}

// Build implements emotion.SentenceEncoder and emotion.DocumentEncoder.
func (p Peak) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	layer := nn.NewLinear(b.Scope, in.Width, p.Units)
	encode := func(g *nn.Graph, s emotion.Sequences) *nn.Value {
		return g.Max(g.Map(softsign{}, g.Map(layer, s.Vectors)), s.Spans)
	}
	return emotion.Encoder{Width: p.Units, Encode: encode}, nil
}

// softsign is the operation y = x / (1 + |x|), whose slope is (1 - |y|)².
type softsign struct{}

func (softsign) Width(in int) int { return in }

func (softsign) Rows(g *nn.Graph, x *nn.Value) *nn.Value {
	y := g.New(x.Rows, x.Cols)
	ys := y.Data().Data
	for i, v := range x.Data().Data {
		ys[i] = v / (1 + max(v, -v))
	}
	if g.Recording() {
		g.OnBackward(func() {
			dx, dy := x.Grad().Data, y.Grad().Data
			for i, v := range ys {
				root := 1 - max(v, -v)
				dx[i] += dy[i] * root * root
			}
		})
	}
	return y
}
