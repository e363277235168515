package blend

import (
	"context"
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
	gate    gate
	options Blend

	heldOut     []float32
	heldOutRows emotion.Rows
}

func (s *scorer) add(member emotion.Scorer, family emotion.Family, weight float32) {
	s.members, s.weights = append(s.members, member), append(s.weights, weight)
	s.options.Members = append(s.options.Members, family)
}

// scratch is the memory of one call to Score.
type scratch struct {
	logits []float32
	docs   []emotion.Document // that the later members are asked about
	places []int              // of their logits
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Score implements [emotion.Scorer].
func (s *scorer) Score(docs []emotion.Document, logits []float32) error {
	if err := s.members[0].Score(docs, logits); err != nil {
		return err
	}
	w, width := scratches.Get().(*scratch), len(s.shifts)
	defer scratches.Put(w)
	w.docs, w.places = w.docs[:0], w.places[:0]
	for i := range docs {
		row := logits[i*width:][:width]
		if s.gate.sure(row) {
			kernel.Scale(row, s.gate.scale, row)
			continue
		}
		w.docs, w.places = append(w.docs, docs[i]), append(w.places, i*width)
		for label, shift := range s.shifts {
			row[label] = shift + s.weights[0]*row[label]
		}
	}
	defer clear(w.docs)
	for i := 1; i < len(s.members) && len(w.docs) > 0; i++ {
		w.logits = append(w.logits[:0], make([]float32, len(w.docs)*width)...)
		if err := s.members[i].Score(w.docs, w.logits); err != nil {
			return err
		}
		for j, logit := range w.logits {
			logits[w.places[j/width]+j%width] += s.weights[i] * logit
		}
	}
	return nil
}

// voices returns the members that answer for a document, and their weights.
func (s *scorer) voices(doc emotion.Document) ([]emotion.Scorer, []float32, error) {
	if !s.options.Cascade {
		return s.members, s.weights, nil
	}
	logits := make([]float32, len(s.shifts))
	if err := s.members[0].Score([]emotion.Document{doc}, logits); err != nil || !s.gate.sure(logits) {
		return s.members, s.weights, err
	}
	return s.members[:1], []float32{s.gate.scale}, nil
}

// Until implements [emotion.Stoppable].
func (s *scorer) Until(ctx context.Context) emotion.Scorer {
	stoppable := *s
	stoppable.members = make([]emotion.Scorer, len(s.members))
	for i, member := range s.members {
		stoppable.members[i] = emotion.Until(ctx, member)
	}
	return &stoppable
}

// Fields implements [emotion.FieldReader].
func (s *scorer) Fields() []string { return emotion.FieldsOf(s.members...) }

// Vocabulary implements [emotion.VocabularyScorer], with the largest that a member has.
func (s *scorer) Vocabulary() (largest *emotion.Vocabulary) {
	for _, member := range s.members {
		if listing, ok := member.(emotion.VocabularyScorer); ok {
			if words := listing.Vocabulary(); words != nil && (largest == nil || words.Len() > largest.Len()) {
				largest = words
			}
		}
	}
	return largest
}

// Family implements [emotion.Scorer].
func (s *scorer) Family() emotion.Family { return s.options }

// Save implements [emotion.Scorer].
func (s *scorer) Save(into store.Store) error {
	into.Put("weights", s.weights)
	into.Put("shifts", s.shifts)
	if s.options.Cascade {
		into.Put("gate", []float32{s.gate.scale, s.gate.doubt})
	}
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
