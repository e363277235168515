package encoders

import (
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// Conv is one convolution with a window centred on each position, so that other
// encoders can be stacked on it. At width 1 it is a dense layer.
type Conv struct {
	Width      int        `yaml:"width" default:"3" min:"1" max:"32" help:"words in a window"`
	Filters    int        `yaml:"filters" default:"128" min:"1" max:"4096" help:"size of each position's vector"`
	Activation Activation `yaml:"activation" default:"tanh" oneof:"tanh relu gate" help:"gate is a ⊙ σ(b), a gated convolution"`
	Neighbors  int        `yaml:"neighbors" min:"0" max:"32" help:"max-pool each position with this many on either side"`
	Pool       Pooling    `yaml:"pool" default:"max" oneof:"mean max last attention" help:"how the positions become one vector, unless another encoder follows"`
}

// Build implements [emotion.SentenceEncoder] and [emotion.DocumentEncoder].
func (c Conv) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	activation, filters := c.Activation.of(c.Filters)
	taps, windows := convolutions(b.Scope, in.Width, filters, []int{c.Width})
	window := windows[0]
	window.Centred = true
	if c.Width == 1 { // all of it is then done once a distinct word
		taps.B = window.Bias
	}
	return c.Pool.over(b, in, c.Filters, func(g *nn.Graph, s emotion.Sequences) *nn.Value {
		x := g.Map(taps, s.Vectors)
		if c.Width > 1 {
			x, _ = g.Convolve(x, s.Spans, window)
		}
		if x = g.Map(activation, x); c.Neighbors > 0 {
			return g.Max(g.Windows(x, s.Spans, c.Neighbors, c.Neighbors))
		}
		return x
	}), nil
}
