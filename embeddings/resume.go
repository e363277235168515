package embeddings

import (
	"math"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
)

// start is what a run needs to go on from earlier vectors. A file has only the
// table of inputs, so for the first half of the run those are held still while
// the outputs and the new words learn to fit them.
type start struct {
	known   []bool  // by word
	counts  []int64 // by word
	scale   float32 // from the earlier vectors' lengths to those that the rate suits
	holding bool
}

// chooseWords takes the frequent words, and any that have a vector already.
func (w Word2Vec) chooseWords(corpus *Corpus) (words []string, counts []int64) {
	if w.From == nil {
		return corpus.counter.Frequent(w.MinCount, w.MaxWords)
	}
	all, allCounts := corpus.counter.Frequent(1, w.MaxWords)
	for i, word := range all {
		if allCounts[i] >= int64(w.MinCount) || w.From.has(word) {
			words, counts = append(words, word), append(counts, allCounts[i])
		}
	}
	return words, counts
}

// inherit puts the earlier vectors in the table of inputs.
func (r *run) inherit(counts []int64) {
	const usualLength = 3
	if r.From == nil {
		return
	}
	r.start = start{known: make([]bool, len(counts)), counts: counts, scale: 1}
	var squares, known float64
	for id, word := range r.vocabulary.Words() {
		if vector, ok := r.From.Lookup(word); ok {
			r.known[id], squares, known = true, squares+float64(kernel.Dot(vector, vector)), known+1
		}
	}
	if squares > 0 {
		r.scale = float32(usualLength / math.Sqrt(squares/known))
	}
	for id, word := range r.vocabulary.Words() {
		if vector, ok := r.From.Lookup(word); ok {
			kernel.Scale(r.row(inputs, int32(id))[:r.Dim], r.scale, vector)
		}
	}
}

// join returns the earlier vectors with what the run learned. A known word moves
// as far as its count bears out, so that a little text cannot undo a lot.
func (r *run) join(learned *Vectors) *Vectors {
	const halfwayCount = 100
	all := &Vectors{
		Vocabulary: emotion.NewVocabulary(slices.Clone(r.From.Vocabulary.Words())), Dim: r.Dim,
		Data: append(make([]float32, 0, len(r.From.Data)+len(learned.Data)), r.From.Data...),
	}
	for id, word := range learned.Vocabulary.Words() {
		share := float32(r.counts[id]) / float32(r.counts[id]+halfwayCount)
		if !r.known[id] {
			all.Vocabulary.Add([]byte(word))
			all.Data, share = append(all.Data, make([]float32, r.Dim)...), 1
		}
		row, _ := all.Lookup(word)
		kernel.Scale(row, 1-share, row)
		kernel.Axpy(row, share/r.scale, learned.Row(id))
	}
	return all
}
