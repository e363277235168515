package encoders

import (
	"fmt"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// CNN runs convolutions of several widths side by side, and pools each. Windows
// stay inside the sequence; one that is too short is filled with zero vectors.
type CNN struct {
	Widths     []int      `yaml:"widths" default:"[3, 4, 5]" min:"1" max:"32" help:"words in a window, for each convolution"`
	Filters    int        `yaml:"filters" default:"128" min:"1" max:"4096" help:"of each convolution"`
	Activation Activation `yaml:"activation" default:"tanh" oneof:"tanh relu gate" help:"gate is a ⊙ σ(b), of twice the filters"`
	Pool       Pooling    `yaml:"pool" default:"mean" oneof:"mean max attention" help:"how a convolution's windows become one vector"`
	Combine    string     `yaml:"combine" default:"fold" oneof:"fold concat" help:"average the convolutions' vectors, or put them side by side"`
}

// Validate reports too many convolutions.
func (c CNN) Validate() error {
	const most = 16
	if len(c.Widths) > most {
		return fmt.Errorf("there are %d widths; the limit is %d", len(c.Widths), most)
	}
	return nil
}

// Activation is the function after a layer.
type Activation string

// The activations.
const (
	Tanh Activation = "tanh"
	ReLU Activation = "relu"
	Gate Activation = "gate"
)

// of returns the function, and the width of its input for a result of this width.
func (a Activation) of(width int) (nn.RowFunc, int) {
	switch a {
	case Gate:
		return nn.Gate, 2 * width
	case ReLU:
		return nn.ReLU, width
	}
	return nn.Tanh, width
}

// convolutions makes one layer that holds every place of every window, and the windows over it.
func convolutions(s nn.Scope, in, filters int, widths []int) (*nn.Linear, []nn.Window) {
	var windows []nn.Window
	places := 0
	for i, width := range widths {
		windows = append(windows, nn.Window{First: places * filters, Width: width, Bias: s.Param(fmt.Sprint("bias", i), 1, filters, nil)})
		places += width
	}
	return &nn.Linear{W: s.Param("taps", in, places*filters, nn.Glorot(in*places/len(widths), filters))}, windows
}

// Build implements [emotion.SentenceEncoder] and [emotion.DocumentEncoder].
func (c CNN) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	activation, filters := c.Activation.of(c.Filters)
	taps, windows := convolutions(b.Scope, in.Width, filters, c.Widths)
	pool, fold := c.Pool.build(b, in, c.Filters), c.Combine == "fold"
	encoder := emotion.Encoder{Width: c.Filters * len(windows), Conditioned: c.Pool == Attention}
	if fold {
		encoder.Width = c.Filters
	}
	encoder.Encode = func(g *nn.Graph, s emotion.Sequences) (all *nn.Value) {
		products := g.Map(taps, s.Vectors)
		for _, window := range windows {
			sums, spans := g.Convolve(products, s.Spans, window)
			switch pooled := pool(g, g.Map(activation, sums), spans, s.Condition); {
			case all == nil:
				all = pooled
			case fold:
				all = g.Add(all, pooled)
			default:
				all = g.Concat(all, pooled)
			}
		}
		if fold {
			all = g.Scale(all, 1/float32(len(windows)))
		}
		return all
	}
	return encoder, nil
}
