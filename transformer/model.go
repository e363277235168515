// Package transformer runs and fine-tunes pretrained BERT, DistilBERT, RoBERTa
// and XLM-R checkpoints, in pure Go.
//
//   - [OpenClassifier] opens a published classifier as an [emotion.Model].
//   - [OpenEmbedder] gives texts their vectors, with any checkpoint.
//   - [Encoder] is the text branch of an [emotion.Network], to be fine-tuned.
//
// The four architectures are one encoder, that of Devlin et al. (2019), and one
// forward pass serves training, prediction and explanation. The whole text is
// read: a long one is cut into windows of equal length, and gets their mean
// vector. A document's Aspect goes with each window, as a second sentence,
// and by default the mean is then that of the aspect's tokens, there and in the text.
package transformer

import (
	"slices"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/checkpoint/tokenizer"
	"github.com/affect/affect/nn"
)

// model is a transformer with its tokenizer.
type model struct {
	config    checkpoint.Config
	tokenizer *tokenizer.Tokenizer
	window    int
	pool      Pool
	dropout   float64

	words, positions, types *nn.Param // DistilBERT has no types
	norm                    nn.LayerNorm
	layers                  []layer
	pooler                  nn.Projection // only for PoolHead
	params                  []*nn.Param   // all of the above
}

// layer is two sub-layers, each of the form LayerNorm(x + Sublayer(x)).
type layer struct {
	heads   int
	dropout float64

	qkv, output             nn.Projection
	feedForward             nn.FeedForward
	attentionNorm, feedNorm nn.LayerNorm
	paramsBelow             []*nn.Param // its own, and all that come before it
}

// attend is where the tokens of a window meet.
func (l *layer) attend(g *nn.Graph, x *nn.Value, windows nn.Spans) *nn.Value {
	return g.SelfAttention(g.Map(&l.qkv, x), windows, l.heads, l.dropout)
}

// update is the rest of the layer, in which each token is on its own.
func (l *layer) update(g *nn.Graph, x, attended *nn.Value) *nn.Value {
	x = g.Residual(&l.attentionNorm, x, g.Map(&l.output, attended), l.dropout)
	return g.Residual(&l.feedNorm, x, g.Map(&l.feedForward, x), l.dropout)
}

// embed is the input of the first layer, from the vectors of the tokens.
func (m *model) embed(g *nn.Graph, words *nn.Value, in input) *nn.Value {
	places := g.Lookup(m.positions, in.positions)
	if m.types != nil {
		places = g.Add(places, g.Lookup(m.types, in.types))
	}
	return g.Dropout(g.Residual(&m.norm, words, places, 0), m.dropout)
}

// encode returns a vector for each window.
func (m *model) encode(g *nn.Graph, words *nn.Value, in input) *nn.Value {
	through := func(layers []layer, x *nn.Value) *nn.Value {
		return g.Stack(x, len(layers), func(i int, x *nn.Value) *nn.Value {
			return layers[i].update(g, x, layers[i].attend(g, x, in.windows))
		})
	}
	states := func(layers []layer) *nn.Value {
		fixed := fixedLayers(g, layers)
		if fixed == 0 {
			return through(layers, m.embed(g, words, in))
		}
		return through(layers[fixed:], g.Constant(func() *nn.Value { return through(layers[:fixed], m.embed(g, words, in)) }))
	}
	switch m.pool {
	case PoolAspect:
		return in.pool(g, states(m.layers))
	case PoolMean:
		return g.Mean(states(m.layers), in.windows)
	}
	// Only the first token's state is wanted, so the last layer updates no other.
	x, last := states(m.layers[:len(m.layers)-1]), &m.layers[len(m.layers)-1]
	x = last.update(g, g.First(x, in.windows), g.First(last.attend(g, x, in.windows), in.windows))
	if m.pool == PoolHead {
		x = g.Map(headActivations[m.config.Head.Activation], g.Map(&m.pooler, x))
	}
	return x
}

// fixedLayers counts the layers at the bottom that need no gradients, as nothing in or under them learns.
func fixedLayers(g *nn.Graph, layers []layer) (n int) {
	for g.Training() && n < len(layers) && !slices.ContainsFunc(layers[n].paramsBelow, learns) {
		n++
	}
	return n
}

func learns(p *nn.Param) bool { return !p.Frozen }

var headActivations = map[checkpoint.Activation]nn.RowFunc{checkpoint.Tanh: nn.Tanh, checkpoint.ReLU: nn.ReLU}

// predict returns the mean vector of each text's windows. They take turns in blocks
// that are large enough to share the weights, and small enough for the cache.
func (m *model) predict(g *nn.Graph, b *batch) *nn.Value {
	const blockTokens = 384
	vectors := g.New(b.windows.Len(), m.config.Width)
	for from, to := range b.blocks(blockTokens) {
		if g.Stopped() {
			break
		}
		mark := g.Mark()
		in := b.slice(g, from, to)
		copy(vectors.Data().Slice(from, to).Data, m.encode(g, g.Lookup(m.words, in.ids), in).Data().Data)
		g.Release(mark)
	}
	return g.Mean(vectors, b.texts)
}
