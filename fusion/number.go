package fusion

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// Number brings in a numeric column of Extra, such as a price. It learns a vector
// at each of some quantiles of the training values and interpolates between
// them, so the scale of the column and its outliers do not matter.
type Number struct {
	Column string       `yaml:"column" help:"the key in Extra"`
	Knots  int          `yaml:"knots" default:"8" min:"2" max:"256" help:"quantiles that get a vector"`
	Dim    int          `yaml:"dim" default:"16" min:"1" max:"4096" help:"size of a vector"`
	Join   emotion.Join `yaml:"join" default:"concat" oneof:"concat product condition" help:"how it meets the text"`
}

func (n Number) String() string { return "number " + n.Column }

// Validate reports a missing column.
func (n Number) Validate() error { return needColumn(n.Column) }

// Has implements [emotion.SideSource].
func (n Number) Has(doc *emotion.Document) bool { return extra(doc, n.Column) != "" }

func (n Number) value(doc *emotion.Document) (float64, error) {
	text := extra(doc, n.Column)
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
		return 0, fmt.Errorf("%s is %.40q, which is not a plain number such as 1234.5", n.Column, text)
	}
	return value, nil
}

func (n Number) quantiles(docs []emotion.Document) ([]float64, error) {
	var values []float64
	for i := range docs {
		if n.Has(&docs[i]) {
			value, err := n.value(&docs[i])
			if err != nil {
				return nil, &emotion.DocumentError{Index: i, Err: err}
			}
			values = append(values, value)
		}
	}
	slices.Sort(values)
	var knots []float64
	for i := range min(n.Knots, len(values)*n.Knots) {
		knots = append(knots, values[i*(len(values)-1)/(n.Knots-1)])
	}
	return slices.Compact(knots), nil
}

// Build implements [emotion.SideSource].
func (n Number) Build(b *emotion.Builder) (emotion.Source, error) {
	if b.Corpus != nil {
		knots, err := n.quantiles(b.Corpus.Task.Train.Docs)
		if err != nil {
			return emotion.Source{}, err
		}
		b.Store.Put("knots", knots)
	}
	knots, err := b.Store.Get[float64]("knots")
	if err != nil {
		return emotion.Source{}, err
	}
	if !slices.IsSorted(knots) {
		return emotion.Source{}, errors.New("the knots are out of order")
	}
	vectors := &nn.Linear{W: b.Param("vectors", len(knots), n.Dim, nil)}
	return emotion.Source{Width: n.Dim, Join: n.Join, Encode: func(batch *emotion.Batch) (*nn.Value, error) {
		shares := batch.Zeros(len(batch.Docs), len(knots))
		for i := range batch.Docs {
			if n.Has(&batch.Docs[i]) {
				value, err := n.value(&batch.Docs[i])
				if err != nil {
					return nil, err
				}
				interpolate(shares.Row(i), knots, value)
			}
		}
		return aroundNeutral(batch.Graph, batch.Map(vectors, shares), n.Join), nil
	}}, nil
}

// interpolate shares a weight of one between the knots on either side of value.
func interpolate(shares []float32, knots []float64, value float64) {
	above, _ := slices.BinarySearch(knots, value)
	if above == 0 || above == len(knots) {
		shares[min(above, len(knots)-1)] = 1
		return
	}
	share := float32((value - knots[above-1]) / (knots[above] - knots[above-1]))
	shares[above-1], shares[above] = 1-share, share
}

// Fields implements [emotion.FieldReader].
func (n Number) Fields() []string { return []string{"extra." + n.Column} }
