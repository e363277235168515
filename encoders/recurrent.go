package encoders

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// LSTM is a layer of long short-term memory.
type LSTM struct {
	Units         int     `yaml:"units" default:"128" min:"1" max:"4096" help:"size of the state, in each direction"`
	Bidirectional bool    `yaml:"bidirectional" help:"read backwards too, and put the states side by side"`
	Window        int     `yaml:"window" min:"0" max:"64" help:"restart for each position, on this many words that end there; 0 never restarts"`
	Dropout       float64 `yaml:"dropout" min:"0" max:"0.95" help:"share of the states cleared in training"`
	Pool          Pooling `yaml:"pool" default:"mean" oneof:"mean max last attention" help:"how the states become one vector, unless another encoder follows"`
}

// GRU is a layer of gated recurrent units, with the options of [LSTM].
type GRU LSTM

// Build implements [emotion.SentenceEncoder] and [emotion.DocumentEncoder].
func (l LSTM) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	return l.build(b, in, nn.LSTM)
}

// Build implements [emotion.SentenceEncoder] and [emotion.DocumentEncoder].
func (r GRU) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	return LSTM(r).build(b, in, nn.GRU)
}

func (l LSTM) build(b *emotion.Builder, in emotion.Input, cell nn.Cell) (emotion.Encoder, error) {
	if l.Bidirectional && l.Window > 0 {
		return emotion.Encoder{}, errors.New("a window is read in one direction only")
	}
	ahead := l.direction(b.Scope.Sub("ahead"), in.Width, cell, false)
	if !l.Bidirectional {
		return l.Pool.over(b, in, l.Units, ahead), nil
	}
	back := l.direction(b.Scope.Sub("back"), in.Width, cell, true)
	encoder := l.Pool.over(b, in, 2*l.Units, func(g *nn.Graph, s emotion.Sequences) *nn.Value {
		return g.Concat(ahead(g, s), back(g, s))
	})
	if l.Pool == Last { // each direction ends at its own end
		encoder.Encode = func(g *nn.Graph, s emotion.Sequences) *nn.Value {
			return g.Concat(g.Last(ahead(g, s), s.Spans), g.First(back(g, s), s.Spans))
		}
	}
	return encoder, nil
}

func (l LSTM) direction(s nn.Scope, in int, cell nn.Cell, reverse bool) states {
	gates := int(cell) * l.Units
	// The second gate of either cell keeps the old state; starting it open lets gradients flow.
	keepOpen := func(m nn.Matrix, _ *rand.Rand) {
		for i := range l.Units {
			m.Data[l.Units+i] = 1
		}
	}
	input := &nn.Linear{W: s.Param("input", in, gates, nn.Glorot(in, l.Units)), B: s.Param("bias", 1, gates, keepOpen)}
	state := s.Param("state", l.Units, gates, nn.Uniform(1/math.Sqrt(float64(l.Units))))
	return func(g *nn.Graph, s emotion.Sequences) *nn.Value {
		x := g.Map(input, s.Vectors)
		if l.Window == 0 {
			return g.Dropout(g.Recur(cell, x, s.Spans, state, reverse), l.Dropout)
		}
		x, windows := g.Windows(x, s.Spans, l.Window-1, 0)
		return g.Dropout(g.Last(g.Recur(cell, x, windows, state, false), windows), l.Dropout)
	}
}
