package lexicon

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/convex"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/kernel"
)

// Widen returns a lexicon that also holds every word of the vectors. It finds
// the direction in which the lexicon's strong words run from negative to
// positive, and reads each word's polarity off it. Words as strong as seeds
// (0.9) keep theirs, and other known words move towards what their vector says.
func (l Lexicon) Widen(ctx context.Context, vectors *embeddings.Vectors) (Lexicon, error) {
	const trust = 0.75 // in a known word's vector, against its own counts
	if err := l.Validate(); err != nil {
		return nil, err
	}
	space, err := newSpace(vectors)
	if err != nil {
		return nil, err
	}
	words := l.spell(vectors.Vocabulary)
	axis, err := space.axis(ctx, l, words)
	if err != nil {
		return nil, err
	}
	wide := maps.Clone(l)
	for id, word := range words {
		guess := math.Tanh(float64(kernel.Dot(axis, space.point(id))))
		switch own, known := l[word]; {
		case known && math.Abs(own) < certain:
			wide[word] = round(trust*guess + (1-trust)*own)
		case !known && isEntry(word):
			wide[word] = round(guess)
		}
	}
	return wide, nil
}

// spell lists a vocabulary with its traditional words simplified, as tokenizers
// have them, except those that the lexicon has or whose twin has its own vector.
func (l Lexicon) spell(vocabulary *emotion.Vocabulary) []string {
	words := slices.Clone(vocabulary.Words())
	for i, word := range words {
		simple := fold.Simplified(word)
		_, listed := l[word]
		if _, twin := vocabulary.ID(simple); !listed && !twin {
			words[i] = simple
		}
	}
	return words
}

// space views word vectors at unit length, less their mean.
type space struct {
	*embeddings.Vectors
	mean, scratch []float32
}

func newSpace(vectors *embeddings.Vectors) (*space, error) {
	if err := vectors.Validate(); err != nil {
		return nil, err
	}
	s := &space{vectors, make([]float32, vectors.Dim), make([]float32, vectors.Dim)}
	mean := make([]float32, s.Dim)
	for id := range s.Len() {
		kernel.Axpy(mean, 1/float32(s.Len()), s.point(id))
	}
	s.mean = mean
	return s, nil
}

// point is valid until the next call.
func (s *space) point(id int) []float32 {
	clear(s.scratch)
	if row := s.Row(id); kernel.Dot(row, row) > 0 {
		kernel.Scale(s.scratch, float32(1/math.Sqrt(float64(kernel.Dot(row, row)))), row)
		kernel.Axpy(s.scratch, -1, s.mean)
	}
	return s.scratch
}

// axis is the ridge regression of polarity on vectors. Strong words count far more
// than faint ones, whose polarity tells more of their subject than of their meaning.
func (s *space) axis(ctx context.Context, l Lexicon, words []string) ([]float32, error) {
	const ridge, flat = 0.3, 1e-6
	type sample struct {
		id               int
		polarity, weight float64
	}
	var (
		samples              []sample
		total, least, utmost float64
	)
	for id, word := range words {
		if polarity := l[word]; math.Abs(polarity) > 0.01 {
			weight := math.Pow(polarity, 4)
			samples = append(samples, sample{id: id, polarity: polarity, weight: weight})
			total, least, utmost = total+weight, min(least, polarity), max(utmost, polarity)
		}
	}
	if least == 0 || utmost == 0 {
		return nil, errors.New("the vectors must hold both a positive and a negative word of the lexicon")
	}
	axis, slope, penalty := make([]float32, s.Dim), make([]float32, s.Dim), ridge/float64(s.Dim)
	set := func(at []float64) {
		for i, x := range at {
			axis[i] = float32(x)
		}
	}
	set(convex.Minimize(func(gradient, at []float64) (loss float64) {
		set(at)
		clear(slope)
		for i := 0; i < len(samples) && ctx.Err() == nil; i++ {
			x, weight := s.point(samples[i].id), samples[i].weight/total
			miss := float64(kernel.Dot(axis, x)) - samples[i].polarity
			loss += weight * miss * miss / 2
			kernel.Axpy(slope, float32(weight*miss), x)
		}
		for i, x := range at {
			gradient[i], loss = float64(slope[i])+penalty*x, loss+penalty*x*x/2
		}
		return loss
	}, make([]float64, s.Dim), flat))
	return axis, ctx.Err()
}
