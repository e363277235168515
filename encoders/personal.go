package encoders

import (
	"cmp"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// Personal changes what words mean by who wrote them and about what, as UPNN does
// (Tang et al., 2015), before another encoder reads them. The condition c, such as
// a user's vector beside a product's, gives each x the matrix I + A·diag(c)·B and
// then a tanh. Its rank is the condition's width, and an unseen user changes nothing.
type Personal struct {
	Then emotion.SentenceEncoder `yaml:"then" help:"reads the changed vectors (default: cnn)"`
}

// FillParts puts in the default encoder.
func (p *Personal) FillParts() { p.Then = cmp.Or[emotion.SentenceEncoder](p.Then, CNN{}) }

// Validate reports too many layers.
func (p Personal) Validate() error { return Stack{[]emotion.SentenceEncoder{p}}.Validate() }

func (p Personal) depth() int { return 1 + Stack{[]emotion.SentenceEncoder{p.Then}}.depth() }

// Build implements [emotion.SentenceEncoder].
func (p Personal) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	change := func(g *nn.Graph, s emotion.Sequences) *nn.Value { return g.Map(nn.Tanh, s.Vectors) }
	if in.Condition > 0 {
		down := &nn.Linear{W: b.Param("down", in.Width, in.Condition, nn.Glorot(in.Width, in.Condition))}
		up := &nn.Linear{W: b.Param("up", in.Condition, in.Width, nn.Glorot(in.Condition, in.Width))}
		change = func(g *nn.Graph, s emotion.Sequences) *nn.Value {
			own := g.Map(up, g.Mul(g.Map(down, s.Vectors), g.Repeat(s.Condition, s.Spans)))
			return g.Map(nn.Tanh, g.Add(s.Vectors, own))
		}
	}
	encoder, err := p.Then.Build(b.Sub("then"), in)
	encoder.Encode, encoder.States, encoder.Conditioned = after(change, encoder.Encode), after(change, encoder.States), true
	return encoder, err
}
