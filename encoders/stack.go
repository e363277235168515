package encoders

import (
	"errors"
	"fmt"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// Stack feeds each encoder the states of the one before; only the last pools.
type Stack struct {
	Layers []emotion.SentenceEncoder `yaml:"layers" help:"encoders, from the input up"`
}

// maxLayers keeps a small model from needing much memory, as each layer takes its own for every word.
const maxLayers = 8

// Validate reports too many layers, counting those of inner stacks.
func (st Stack) Validate() error {
	if n := st.depth(); n > maxLayers {
		return fmt.Errorf("the stack has %d layers; the limit is %d", n, maxLayers)
	}
	return nil
}

func (st Stack) depth() (n int) {
	for _, layer := range st.Layers {
		if inner, ok := layer.(interface{ depth() int }); ok {
			n += inner.depth()
		} else {
			n++
		}
	}
	return n
}

// Build implements [emotion.SentenceEncoder] and [emotion.DocumentEncoder].
func (st Stack) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	if len(st.Layers) == 0 {
		return emotion.Encoder{}, errors.New("a stack needs layers")
	}
	var below states
	var top emotion.Encoder
	for i, layer := range st.Layers {
		if layer == nil {
			return top, fmt.Errorf("layer %d is missing", i)
		}
		if i > 0 && below == nil {
			return top, fmt.Errorf("%T gives one vector of %d for a whole sequence, so %T cannot follow it", st.Layers[i-1], in.Width, layer)
		}
		var err error
		if top, err = layer.Build(b.Sub(fmt.Sprint(i)), in); err != nil {
			return top, fmt.Errorf("layer %d: %w", i, err)
		}
		top.Encode, top.States = after(below, top.Encode), after(below, top.States)
		below, in.Width, in.Words = top.States, top.Width, false
	}
	return top, nil
}

// after returns f on the states that first gives. Either may be nil.
func after(first, f states) states {
	if first == nil || f == nil {
		return f
	}
	return func(g *nn.Graph, s emotion.Sequences) *nn.Value {
		s.Vectors = first(g, s)
		return f(g, s)
	}
}
