package emotiontest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

// pass is one use of a built part. It should give a value of this many columns.
type pass struct {
	rows, cols int
	forward    func(b *emotion.Batch) (*nn.Value, error)
}

// rig checks the gradients of a part. Only a network can make the Builder and
// Batch that parts need, so the rig poses as a network's word vectors and its
// one source. It keeps all parameters to itself, and ends training at the first batch.
type rig struct {
	words emotion.WordVectors
	texts emotion.TextSource // may be nil
	build func(b *emotion.Builder) ([]pass, error)
	docs  []emotion.Document // of the batch

	params *nn.Params
	scope  nn.Scope
}

var errRigDone = errors.New("the checks have passed")

const gradients = "shapes and gradients"

func (r rig) on(examples []emotion.Example) check {
	return check{gradients, func() error { return r.run(examples) }}
}

func (r rig) run(examples []emotion.Example) error {
	r.params = nn.NewParams(1, 1<<20)
	r.scope = r.params.Scope(store.New(), false)
	network := host()
	r.words = cmp.Or(r.words, network.Words)
	network.Sentence, network.Words, network.Sources = nil, rigWords{r}, []emotion.SideSource{r}
	_, err := network.Fit(context.Background(), examples, emotion.Training{Threads: 1, AllRows: true, Epochs: 1})
	if errors.Is(err, errRigDone) {
		return nil
	}
	return err
}

func (r rig) builder(b emotion.Builder, name string) *emotion.Builder {
	b.Scope = r.scope.Sub(name)
	return &b
}

type rigWords struct{ rig rig }

func (w rigWords) Build(b *emotion.Builder) (emotion.Words, error) {
	part, err := options.Resolve(w.rig.words)
	if err != nil {
		return emotion.Words{}, err
	}
	words, err := part.Build(w.rig.builder(*b, "words"))
	return words, cmp.Or(err, w.rig.params.Err())
}

func (rig) String() string { return "under test" }

func (rig) Has(*emotion.Document) bool { return true }

func (r rig) AppendTexts(texts []string, doc *emotion.Document) []string {
	if r.texts != nil {
		texts = r.texts.AppendTexts(texts, doc)
	}
	return append(texts, doc.Text)
}

func (r rig) Build(b *emotion.Builder) (emotion.Source, error) {
	passes, err := r.build(r.builder(*b, "part"))
	if err = cmp.Or(err, r.params.Err()); err != nil {
		return emotion.Source{}, err
	}
	// Parameters that start at zero would hide the gradients that pass through them.
	random := rand.New(rand.NewPCG(1, 1))
	for _, p := range r.params.List {
		if !slices.ContainsFunc(p.Data, func(x float32) bool { return x != 0 }) {
			nn.Uniform(0.3)(p.Matrix, random)
		}
	}
	return emotion.Source{Width: 1, Encode: func(b *emotion.Batch) (*nn.Value, error) {
		b.Docs = r.docs
		for _, p := range passes {
			if err := r.check(p, b); err != nil {
				return nil, err
			}
		}
		return nil, errRigDone
	}}, nil
}

func (r rig) check(p pass, b *emotion.Batch) error {
	var results [][]float32
	for _, mode := range []nn.Mode{nn.Trace, nn.Predict} {
		b.Reset(nn.Pass{Mode: mode})
		y, err := p.forward(b)
		if err != nil {
			return err
		}
		if y.Rows != p.rows || y.Cols != p.cols {
			return fmt.Errorf("it gave %d×%d numbers, not %d×%d", y.Rows, y.Cols, p.rows, p.cols)
		}
		results = append(results, slices.Clone(b.Dense(y).Data().Data))
	}
	if err := compare(results[1], results[0], rounding); err != nil {
		return fmt.Errorf("it predicts otherwise than it computes while recording: %w", err)
	}
	return nn.CheckGradients(r.params, func(g *nn.Graph) *nn.Value {
		b.Graph = g
		y, _ := p.forward(b) // the same documents gave no error above
		return y
	})
}
