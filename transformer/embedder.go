package transformer

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

// widestWindow lets a published model read as many tokens together as it was made for.
const widestWindow = 8192

// Options say how a checkpoint is run. The zero value is a sound default.
type Options struct {
	// Exact keeps weights and products in float32, as Transformers does. Otherwise
	// they are in 8 bits, which is faster and takes a quarter of the memory.
	Exact bool
}

func (o Options) precision() nn.Precision {
	if o.Exact {
		return nn.Float32
	}
	return nn.Int8
}

// Embedder is an [emotion.Vectorizer] that gives a text the mean of a
// checkpoint's last hidden states. It is safe for concurrent use.
type Embedder struct {
	model     *model
	precision nn.Precision
}

// OpenEmbedder reads any checkpoint: a folder, or a name that [checkpoint.Open] knows.
func OpenEmbedder(ctx context.Context, name string, o Options) (*Embedder, error) {
	part, err := options.Resolve(Encoder{Window: widestWindow})
	if err != nil {
		return nil, err
	}
	c, err := checkpoint.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	state, params := store.New(), nn.NewParams(0, 0)
	if err := part.copyCheckpoint(ctx, state, c, o.precision()); err != nil {
		return nil, err
	}
	m, err := part.load(params.Scope(state, true))
	if err := cmp.Or(err, params.Err()); err != nil {
		return nil, err
	}
	return &Embedder{m, o.precision()}, nil
}

// Tokens returns the ids of a whole document with the special tokens around it,
// as if one window held it.
func (e *Embedder) Tokens(doc emotion.Document) []int32 {
	return e.model.read([]emotion.Document{doc}, math.MaxInt).ids
}

func notFinite(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }

var graphs = sync.Pool{New: func() any { return new(nn.Graph) }}

// Vectors gives each document a vector, using all cores.
func (e *Embedder) Vectors(ctx context.Context, docs []emotion.Document) ([][]float32, error) {
	const chunkDocs, chunkBytes = 16, 4 << 10
	starts, bytes := []int{0}, 0
	for i := range docs {
		if err := docs[i].Validate(); err != nil {
			return nil, &emotion.DocumentError{Index: i, Err: err}
		}
		if bytes += len(docs[i].Text); bytes >= chunkBytes || i+1 == min(starts[len(starts)-1]+chunkDocs, len(docs)) {
			starts, bytes = append(starts, i+1), 0
		}
	}
	vectors := make([][]float32, len(docs))
	err := parallel.For(ctx, len(starts)-1, func(_, job int) error {
		g, first := graphs.Get().(*nn.Graph), starts[job]
		defer graphs.Put(g)
		defer g.Reset(nn.Pass{}) // lets go of the model
		g.Reset(nn.Pass{Precision: e.precision, Done: ctx.Done()})
		y := e.model.predict(g, e.model.read(docs[first:starts[job+1]], e.model.window))
		if g.Stopped() {
			return ctx.Err()
		}
		for i := range y.Rows {
			if vectors[first+i] = slices.Clone(y.Row(i)); slices.ContainsFunc(y.Row(i), notFinite) {
				return &emotion.DocumentError{Index: first + i, Err: errors.New("its vector is not finite")}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return vectors, nil
}
