package topics

import (
	"gonum.org/v1/gonum/floats"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
)

// state is what sampling learned: counts and moments, averaged over some sweeps.
type state struct {
	vocabulary   *emotion.Vocabulary
	words        kernel.Matrix // by word and topic
	pairs        pairs
	sizes        []float64 // the sum of each topic's words
	votes, times summary
	clock        clock
}

func emptyState(topics, labels int) *state {
	return &state{
		vocabulary: &emotion.Vocabulary{}, words: newMatrix(0, topics), sizes: make([]float64, topics),
		votes: newSummary(topics, labels), times: newSummary(topics, 2),
	}
}

func (s *state) sumSizes() {
	s.sizes = make([]float64, s.words.Cols)
	for id := range s.words.Rows {
		for k, count := range s.words.Row(id) {
			s.sizes[k] += float64(count)
		}
	}
}

// average is the running mean of some states of a chain.
type average struct {
	*sampler
	samples      int
	words        kernel.Matrix
	votes, times summary
}

func newAverage(s *sampler) *average {
	topics := s.options.Topics
	return &average{s, 0, newMatrix(s.corpus.vocabulary.Len(), topics), newSummary(topics, s.past.votes.dims), newSummary(topics, 2)}
}

// add takes in the chain's present state.
func (a *average) add() {
	a.samples++
	for id := range a.words.Rows {
		kernel.Add(a.words.Row(id), a.words.Row(id), a.gibbs.Words.Row(id))
	}
	floats.Add(a.votes.rows, a.sides.votes.rows)
	floats.Add(a.times.rows, a.sides.times.rows)
}

// state returns the mean, which includes the past, and spends the average. What the
// corpus adds to the words and votes counts weight times. The pairs are those of the
// last sweep alone, which keeps them sparse.
func (a *average) state(weight float64) *state {
	if a.samples == 0 {
		a.add()
	}
	s := &state{vocabulary: a.corpus.vocabulary, words: a.words, pairs: a.countPairs(float32(weight)), votes: a.votes, times: a.times, clock: a.past.clock}
	kernel.Scale(s.words.Data, float32(weight)/float32(a.samples), s.words.Data)
	kernel.Axpy(s.words.Data[:len(a.past.words.Data)], float32(1-weight), a.past.words.Data)
	floats.Scale(weight/float64(a.samples), s.votes.rows)
	floats.AddScaled(s.votes.rows, 1-weight, a.past.votes.rows)
	floats.Scale(1/float64(a.samples), s.times.rows)
	s.sumSizes()
	return s
}
