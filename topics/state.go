package topics

import (
	"cmp"
	"slices"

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

// pairs holds the bigram counts that are not zero. Those of word w are the
// entries [starts[w], starts[w+1]), in order of the word before.
type pairs struct {
	starts, after []int32
	topics        []uint16
	counts        []float32
}

// of returns the range of a word's entries.
func (p *pairs) of(id int) (first, last int) {
	if id+1 >= len(p.starts) {
		return 0, 0
	}
	return int(p.starts[id]), int(p.starts[id+1])
}

// addTo adds each topic's count of the pair to row.
func (p *pairs) addTo(row []float32, pair word) {
	first, last := p.of(int(pair.id))
	skip, _ := slices.BinarySearch(p.after[first:last], pair.after)
	for i := first + skip; i < last && p.after[i] == pair.after; i++ {
		row[p.topics[i]] += p.counts[i]
	}
}

type pairEntry struct {
	after int32
	topic uint16
	count float32
}

// appendWord adds the next word, merging its entries where they are for the same pair and topic.
func (p *pairs) appendWord(entries []pairEntry) {
	for i, e := range entries {
		if i > 0 && e.after == entries[i-1].after && e.topic == entries[i-1].topic {
			p.counts[len(p.counts)-1] += e.count
			continue
		}
		p.after, p.topics, p.counts = append(p.after, e.after), append(p.topics, e.topic), append(p.counts, e.count)
	}
	p.starts = append(p.starts, int32(len(p.after)))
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

// state returns the mean, which includes the past, and spends the average. The pairs
// are those of the last sweep alone, which keeps them sparse.
func (a *average) state() *state {
	if a.samples == 0 {
		a.add()
	}
	s := &state{vocabulary: a.corpus.vocabulary, words: a.words, pairs: a.countPairs(), votes: a.votes, times: a.times, clock: a.past.clock}
	kernel.Scale(s.words.Data, 1/float32(a.samples), s.words.Data)
	floats.Scale(1/float64(a.samples), s.votes.rows)
	floats.Scale(1/float64(a.samples), s.times.rows)
	s.sumSizes()
	return s
}

func (s *sampler) countPairs() pairs {
	p, past := pairs{starts: []int32{0}}, &s.past.pairs
	var entries []pairEntry
	for id := range s.byWord.len() {
		entries = entries[:0]
		for i, last := past.of(id); i < last; i++ {
			entries = append(entries, pairEntry{past.after[i], past.topics[i], past.counts[i]})
		}
		for _, place := range s.byWord.of(id) {
			if w := s.corpus.words[place]; s.options.Bigrams.paired(w) {
				entries = append(entries, pairEntry{w.after, s.topics[s.docs.members[place]], 1})
			}
		}
		slices.SortFunc(entries, func(a, b pairEntry) int {
			return cmp.Or(int(a.after-b.after), int(a.topic)-int(b.topic))
		})
		p.appendWord(entries)
	}
	return p
}
