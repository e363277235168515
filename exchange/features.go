package exchange

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/store"
)

func init() { registry.Register[emotion.SideSource]("features", Features{}) }

// ErrUnbound is wrapped by the error of a model whose [Features] have no [Lookup].
var ErrUnbound = errors.New("the features have no Lookup; give a loaded model one with exchange.Bind")

// Lookup finds the features of a document. NaN stands for a missing number.
// It is called many times for a document, from several goroutines at once, and
// its result is only read.
type Lookup func(doc *emotion.Document) ([]float32, error)

// ByID finds features in m, whose row i is for the document with the ID ids[i].
// It reads m in place, so m must not change meanwhile. Any other ID is an error.
func ByID(ids []string, m mat.Matrix) (Lookup, error) {
	rows, err := nameRows("ID", ids, m)
	if err != nil {
		return nil, err
	}
	return func(doc *emotion.Document) ([]float32, error) {
		i, ok := rows.ID(doc.ID)
		if !ok {
			return nil, fmt.Errorf("the matrix has no row for the ID %.40q; give the model new rows with exchange.Bind", doc.ID)
		}
		return row(m, int(i)), nil
	}, nil
}

// Features is a side source of numbers that the program has for each document,
// such as another model's output. They are standardised, and pass a tanh layer.
//
// The numbers are data, like the texts: a saved model holds what it learned from
// them but none of the rows, and predicts again once [Bind] gives it a Lookup.
type Features struct {
	Lookup Lookup       `yaml:"-"`
	Dim    int          `yaml:"dim" default:"32" min:"1" max:"4096" help:"size of the layer that reads them"`
	Join   emotion.Join `yaml:"join" default:"concat" oneof:"concat condition" help:"how it meets the text"`
}

func (Features) String() string { return "features" }

// Has implements [emotion.SideSource]. A document without features is an error,
// since a forgotten ID would otherwise change the answer unnoticed.
func (Features) Has(*emotion.Document) bool { return true }

// Build implements [emotion.SideSource].
func (f Features) Build(b *emotion.Builder) (emotion.Source, error) {
	if b.Corpus != nil {
		s, err := measure(b.Corpus.Context, f.Lookup, b.Corpus.Task.Train.Docs)
		if err != nil {
			return emotion.Source{}, err
		}
		s.save(b.Store)
	}
	s, err := restoreScaling(b.Store)
	if err != nil {
		return emotion.Source{}, err
	}
	layer := nn.NewLinear(b.Scope, len(s.means), f.Dim)
	return emotion.Source{Width: f.Dim, Join: f.Join, Encode: func(batch *emotion.Batch) (*nn.Value, error) {
		x := batch.New(len(batch.Docs), len(s.means))
		for i := range batch.Docs {
			numbers, err := f.Lookup.find(&batch.Docs[i], len(s.means))
			if err != nil {
				return nil, err
			}
			s.apply(x.Row(i), numbers)
		}
		return batch.Map(nn.Tanh, batch.Map(layer, x)), nil
	}}, nil
}

// Bind returns a network that finds its features with these lookups, one for
// each of its [Features] in order. It shares the weights of model, which stays as
// it was. Binding is about as slow as loading: do it once for many documents.
func Bind(model emotion.Model, lookups ...Lookup) (emotion.Model, error) {
	trained, ok := model.(*emotion.Trained)
	if !ok {
		return nil, fmt.Errorf("a %T has no features to bind", model)
	}
	state := store.New()
	if err := trained.Save(state); err != nil {
		return nil, err
	}
	net, _ := trained.Scorer().Family().(emotion.Network)
	net.Sources = slices.Clone(net.Sources)
	n := 0
	for i, source := range net.Sources {
		if pointer, ok := source.(*Features); ok {
			source = *pointer
		}
		if features, ok := source.(Features); ok {
			if n < len(lookups) {
				features.Lookup = lookups[n]
			}
			net.Sources[i], n = features, n+1
		}
	}
	if n == 0 || n != len(lookups) {
		return nil, fmt.Errorf("the model has %d sources of features, and %d lookups were given", n, len(lookups))
	}
	bound, err := emotion.Restore(net, state)
	if err != nil {
		return nil, err
	}
	return bound, nil
}
