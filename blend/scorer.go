package blend

import (
	"math"
	"slices"
	"sync"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/store"
)

// scorer is a trained [Blend].
type scorer struct {
	members []emotion.Scorer
	weights []float32
	shifts  []float32 // by label
	options Blend

	heldOut     []float32
	heldOutRows emotion.Rows
}

func (s *scorer) add(member emotion.Scorer, family emotion.Family, weight float32) {
	s.members, s.weights = append(s.members, member), append(s.weights, weight)
	s.options.Members = append(s.options.Members, family)
}

var scratch = sync.Pool{New: func() any { return new([]float32) }}

// Score implements [emotion.Scorer].
func (s *scorer) Score(docs []emotion.Document, logits []float32) error {
	for row := range slices.Chunk(logits, len(s.shifts)) {
		copy(row, s.shifts)
	}
	own := scratch.Get().(*[]float32)
	defer scratch.Put(own)
	*own = slices.Grow((*own)[:0], len(logits))[:len(logits)]
	for i, member := range s.members {
		clear(*own)
		if err := member.Score(docs, *own); err != nil {
			return err
		}
		for j, logit := range *own {
			logits[j] += s.weights[i] * logit
		}
	}
	return nil
}

// Fields implements [emotion.FieldReader].
func (s *scorer) Fields() []string { return emotion.FieldsOf(s.members...) }

// Family implements [emotion.Scorer].
func (s *scorer) Family() emotion.Family { return s.options }

// Save implements [emotion.Scorer].
func (s *scorer) Save(into store.Store) error {
	into.Put("weights", s.weights)
	into.Put("shifts", s.shifts)
	for i, member := range s.members {
		if err := member.Save(memberStore(into, i)); err != nil {
			return err
		}
	}
	return nil
}

// HeldOut implements [emotion.Refitted].
func (s *scorer) HeldOut() ([]float32, emotion.Rows) {
	logits, rows := s.heldOut, s.heldOutRows
	s.heldOut, s.heldOutRows = nil, emotion.Rows{}
	return logits, rows
}

// Embed implements [emotion.VectorScorer]. It puts the members' vectors side by
// side, at lengths that make a dot product the weighted sum of their cosines.
// If no member has vectors, the logits serve.
func (s *scorer) Embed(docs []emotion.Document) ([][]float32, error) {
	vectors, found := make([][]float32, len(docs)), false
	for i, member := range s.members {
		embedder, ok := member.(emotion.VectorScorer)
		if !ok {
			continue
		}
		parts, err := embedder.Embed(docs)
		if err != nil {
			return nil, err
		}
		for row, part := range parts {
			if squares := kernel.Dot(part, part); squares > 0 {
				kernel.Scale(part, float32(math.Sqrt(float64(s.weights[i])/float64(squares))), part)
			}
			vectors[row] = append(vectors[row], part...)
		}
		found = true
	}
	if found {
		return vectors, nil
	}
	logits := make([]float32, len(docs)*len(s.shifts))
	err := s.Score(docs, logits)
	return slices.Collect(slices.Chunk(logits, len(s.shifts))), err
}
