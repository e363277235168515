// Package embeddings trains word vectors with word2vec, reads and writes the
// usual vector files, and finds similar words and analogies.
//
// Training departs from Mikolov et al. (2013) to be fast and repeatable. The words
// of a window share its negatives, which makes an update one small matrix product.
// Each block of text draws those from a pool, so as to touch fewer rows. In place of
// unlocked updates, up to 16 shards train on private copies of rows, which are then
// merged; a text of under 250,000 tokens has one shard, and so uses one core.
package embeddings

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
)

// ErrUnknownWord is wrapped by the error for a word that has no vector.
var ErrUnknownWord = errors.New("no vector for the word")

// Vectors holds one vector for each word. Reading it from several goroutines is
// safe.
type Vectors struct {
	Vocabulary *emotion.Vocabulary
	Dim        int
	Data       []float32 // Dim numbers for each word, by id
}

// Neighbor is a word with its cosine similarity to a query.
type Neighbor struct {
	Word       string
	Similarity float32
}

// Len is the number of words.
func (v *Vectors) Len() int { return v.Vocabulary.Len() }

// Row returns the vector of the word with the given id, as a part of Data.
func (v *Vectors) Row(id int) []float32 { return v.Data[id*v.Dim : (id+1)*v.Dim : (id+1)*v.Dim] }

// Lookup returns the vector of word, as a part of Data.
func (v *Vectors) Lookup(word string) (vector []float32, ok bool) {
	id, ok := v.Vocabulary.ID(word)
	if !ok {
		return nil, false
	}
	return v.Row(int(id)), true
}

func (v *Vectors) has(word string) bool {
	_, ok := v.Vocabulary.ID(word)
	return ok
}

// Validate reports whether vectors that a program made have Dim finite numbers for each word.
func (v *Vectors) Validate() error {
	if v.Vocabulary == nil || v.Dim < 1 || len(v.Data) != v.Len()*v.Dim {
		return errors.New("the given vectors do not have Dim numbers for each word")
	}
	if v.Dim > maxDim {
		return fmt.Errorf("the given vectors have %d dimensions; the limit is %d", v.Dim, maxDim)
	}
	if at := slices.IndexFunc(v.Data, func(x float32) bool { return !kernel.Finite(x) }); at >= 0 {
		return fmt.Errorf("the given vector of %.40q holds %v", v.Vocabulary.Words()[at/v.Dim], v.Data[at])
	}
	return nil
}

// Similar returns the n words nearest to word, the nearest first.
func (v *Vectors) Similar(word string, n int) ([]Neighbor, error) {
	return v.Combine([]string{word}, nil, n)
}

// Analogy returns the n best answers to "a is to b as c is to what?".
func (v *Vectors) Analogy(a, b, c string, n int) ([]Neighbor, error) {
	return v.Combine([]string{b, c}, []string{a}, n)
}

// Combine returns the n other words nearest to the sum of the words plus less
// the words minus, each taken at unit length.
func (v *Vectors) Combine(plus, minus []string, n int) ([]Neighbor, error) {
	query, given := make([]float32, v.Dim), slices.Concat(plus, minus)
	for i, word := range given {
		vector, ok := v.Lookup(word)
		if !ok {
			return nil, fmt.Errorf("%w %q", ErrUnknownWord, word)
		}
		weight := inverseLength(vector)
		if i >= len(plus) {
			weight = -weight
		}
		kernel.Axpy(query, weight, vector)
	}
	nearest, err := v.Nearest(query, min(n, v.Len())+len(given))
	nearest = slices.DeleteFunc(nearest, func(near Neighbor) bool { return slices.Contains(given, near.Word) })
	return nearest[:min(len(nearest), max(n, 0))], err
}

// Nearest returns the n words nearest to query by cosine, the nearest first and
// equals in the order of the vocabulary.
func (v *Vectors) Nearest(query []float32, n int) ([]Neighbor, error) {
	if len(query) != v.Dim {
		return nil, fmt.Errorf("the query has %d dimensions and the vectors have %d", len(query), v.Dim)
	}
	if n = min(n, v.Len()); n <= 0 {
		return nil, nil
	}
	var (
		best  []Neighbor
		floor = float32(math.Inf(-1))
		scale = inverseLength(query)
	)
	prune := func() {
		slices.SortStableFunc(best, func(a, b Neighbor) int { return cmp.Compare(b.Similarity, a.Similarity) })
		best = best[:min(len(best), n)]
	}
	for id, word := range v.Vocabulary.Words() {
		row := v.Row(id)
		if similarity := kernel.Dot(query, row) * scale * inverseLength(row); similarity > floor {
			if best = append(best, Neighbor{word, similarity}); len(best) == 2*n {
				prune()
				floor = best[n-1].Similarity
			}
		}
	}
	prune()
	return best, nil
}

// inverseLength is zero for a zero vector, which is thus similar to nothing.
func inverseLength(vector []float32) float32 {
	square := kernel.Dot(vector, vector)
	if square == 0 {
		return 0
	}
	return float32(1 / math.Sqrt(float64(square)))
}
