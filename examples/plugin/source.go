package main

import (
	"math"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// Traffic tells the network how often a document's shop occurs in the training data.
type Traffic struct {
	Column string `yaml:"column" default:"shop" help:"the key in Extra"`
}

// Has implements emotion.SideSource.
func (t Traffic) Has(doc *emotion.Document) bool { return doc.Extra[t.Column] != "" }

// Build implements emotion.SideSource.
func (t Traffic) Build(b *emotion.Builder) (emotion.Source, error) {
	if b.Corpus != nil { // training, not loading
		seen := map[string]uint32{}
		for _, doc := range b.Corpus.Task.Train.Docs {
			seen[doc.Extra[t.Column]]++
		}
		if err := b.Store.PutJSON("counts", seen); err != nil {
			return emotion.Source{}, err
		}
	}
	var counts map[string]uint32
	err := b.Store.GetJSON("counts", &counts)
	encode := func(batch *emotion.Batch) (*nn.Value, error) {
		y := batch.New(len(batch.Docs), 1)
		for i, doc := range batch.Docs {
			y.Row(i)[0] = float32(math.Log1p(float64(counts[doc.Extra[t.Column]])))
		}
		return y, nil
	}
	return emotion.Source{Name: "traffic", Width: 1, Encode: encode}, err
}
