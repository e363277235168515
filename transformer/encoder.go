package transformer

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// Encoder is the [emotion.TextEncoder] that starts from a checkpoint. Every layer
// is fine-tuned, unless the optimizer's groups freeze it. The model holds all that it
// needs, with large tensors in 8 bits if the network's precision is int8, or else in 16.
type Encoder struct {
	Checkpoint string   `yaml:"encoder" help:"the checkpoint to start from: a folder or hf:ORG/NAME"`
	Rate       float64  `yaml:"rate" min:"0" max:"1" help:"its highest learning rate, in place of the optimizer's; 0 takes 1e-4, or 3e-5 if it is more than 512 wide"`
	Pool       Pool     `yaml:"pool" default:"aspect" oneof:"aspect mean first head" help:"the text's vector: the mean last state of an aspect's tokens or else of all, that of all in any case, the first token's, or that through a published classifier's hidden layer"`
	Window     int      `yaml:"window" default:"512" min:"8" max:"8192" help:"most tokens read together, up to the checkpoint's limit; a longer text gets the mean of its windows"`
	Dropout    *float64 `yaml:"dropout" default:"0.1" min:"0" max:"0.9" help:"share of attention and of each sub-layer's output cleared in training"`
}

// Pool is how the last hidden states of a window become one vector.
type Pool string

// The ways of pooling.
const (
	// PoolAspect is PoolMean, but over the tokens of a document's aspect if it has one.
	// A mean of all takes many more steps to tell two aspects of one text apart.
	PoolAspect Pool = "aspect"

	PoolMean  Pool = "mean"  // their mean
	PoolFirst Pool = "first" // that of the first token, [CLS]
	PoolHead  Pool = "head"  // that, through the hidden layer of a published classifier
)

// ErrNoCheckpoint is the error of training an [Encoder] that names none.
var ErrNoCheckpoint = errors.New("it needs a checkpoint to start from, in the option encoder")

func (Encoder) String() string { return "transformer" }

// Build implements [emotion.TextEncoder].
func (e Encoder) Build(b *emotion.Builder, _ int) (emotion.Text, error) {
	if b.Corpus == nil {
		return e.text(b)
	}
	if e.Checkpoint == "" {
		return emotion.Text{}, ErrNoCheckpoint
	}
	c, err := checkpoint.Open(b.Corpus.Context, e.Checkpoint)
	if err != nil {
		return emotion.Text{}, err
	}
	defer c.Close()
	if err := e.copyCheckpoint(b.Corpus.Context, b.Store, c, nn.Float32); err != nil {
		return emotion.Text{}, err
	}
	return e.text(b)
}

// keptWindows is the longest text whose activations are kept for its gradients.
const keptWindows = 2

// text builds the part from what is in the store.
func (e Encoder) text(b *emotion.Builder) (emotion.Text, error) {
	m, err := e.load(b.Scope)
	if err != nil {
		return emotion.Text{}, err
	}
	e.Rate, e.Window = cmp.Or(e.Rate, usualRate(m.config)), m.window
	if !strings.HasPrefix(e.Checkpoint, checkpoint.HubPrefix) {
		e.Checkpoint = "" // a path means nothing elsewhere, and may be private
	}
	return emotion.Text{
		Width: m.config.Width, Tokenizer: m, Words: m.wholeWords, Window: keptWindows * m.window, Fields: []string{"aspect"},
		Rate: e.Rate, Settled: e, Proportional: true,
		Encode: func(b *emotion.Batch, _ *nn.Value) (*nn.Value, error) { return m.vectors(b), nil },
		Length: func(doc *emotion.Document) int { return len(m.read([]emotion.Document{*doc}, m.window).ids) },
	}, nil
}

func usualRate(c checkpoint.Config) float64 {
	if c.Width > 512 {
		return 3e-5
	}
	return 1e-4
}

// vectors returns the mean vector of each document's windows.
func (m *model) vectors(b *emotion.Batch) *nn.Value {
	in := m.read(b.Docs, m.window)
	encode := func(g *nn.Graph, in input) *nn.Value {
		return m.encode(g, b.Watch(g, g.Lookup(m.words, in.ids), in.words), in)
	}
	if !b.Recording() || b.Training() && !slices.ContainsFunc(m.params, learns) {
		return b.Constant(func() *nn.Value { return m.predict(b.Graph, in) })
	}
	if in.mostWindows() <= keptWindows {
		return b.Mean(encode(b.Graph, in.input), in.texts)
	}
	means := b.Zeros(len(b.Docs), m.config.Width)
	for doc := range b.Docs {
		from, to := in.texts.At(doc)
		for window := from; window < to; window++ {
			b.AddPiece(means, doc, 1/float32(to-from), nil, func(g *nn.Graph, _ *nn.Value) *nn.Value {
				return encode(g, in.slice(g, window, window+1))
			})
		}
	}
	return means
}
