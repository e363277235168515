package fusion

import (
	"fmt"
	"maps"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// Votes brings in the readers' votes on the article, as shares of their sum.
// Emotions that the training rows do not have are ignored.
type Votes struct {
	Scale float64      `yaml:"scale" default:"4" min:"0.001" max:"1000" help:"factor on the shares, so that a few numbers weigh beside hundreds from the text"`
	Join  emotion.Join `yaml:"join" default:"concat" oneof:"concat product condition" help:"how it meets the text"`
}

func (Votes) String() string { return "votes" }

// Has implements [emotion.SideSource].
func (Votes) Has(doc *emotion.Document) bool {
	for _, count := range doc.Votes {
		if count > 0 {
			return true
		}
	}
	return false
}

// Build implements [emotion.SideSource].
func (v Votes) Build(b *emotion.Builder) (emotion.Source, error) {
	if b.Corpus != nil {
		seen := map[string]float64{}
		for _, doc := range b.Corpus.Task.Train.Docs {
			maps.Copy(seen, doc.Votes)
		}
		b.Store.PutStrings("emotions", slices.Sorted(maps.Keys(seen)))
	}
	names, err := b.Store.GetStrings("emotions")
	if err != nil {
		return emotion.Source{}, err
	}
	if len(names) == 0 || len(names) > emotion.MaxLabels {
		return emotion.Source{}, fmt.Errorf("there are votes for %d emotions; it takes 1 to %d", len(names), emotion.MaxLabels)
	}
	return emotion.Source{Width: len(names), Join: v.Join, Encode: func(batch *emotion.Batch) (*nn.Value, error) {
		shares := batch.New(len(batch.Docs), len(names))
		for i := range batch.Docs {
			batch.Docs[i].VoteShares(names, shares.Row(i))
		}
		return batch.Scale(shares, float32(v.Scale)), nil
	}}, nil
}

// Fields implements [emotion.FieldReader].
func (Votes) Fields() []string { return []string{"votes"} }
