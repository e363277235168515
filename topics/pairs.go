package topics

import (
	"cmp"
	"iter"
	"slices"
)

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

func (p *pairs) has(pair word) bool {
	first, last := p.of(int(pair.id))
	_, found := slices.BinarySearch(p.after[first:last], pair.after)
	return found
}

// runs yields the entries of a word, by the word before. They are valid until the next.
func (p *pairs) runs(id int) iter.Seq2[int32, []pairEntry] {
	return func(yield func(int32, []pairEntry) bool) {
		var run []pairEntry
		for i, last := p.of(id); i < last; i++ {
			run = append(run, pairEntry{p.after[i], p.topics[i], p.counts[i]})
			if i+1 == last || p.after[i+1] != p.after[i] {
				if !yield(p.after[i], run) {
					return
				}
				run = run[:0]
			}
		}
	}
}

// repeated leaves out the pairs that were seen once, which older model files hold.
func (p *pairs) repeated() pairs {
	kept := pairs{starts: []int32{0}}
	for id := range len(p.starts) - 1 {
		var entries []pairEntry
		for after, run := range p.runs(id) {
			if after == noWord || len(run) > 1 || run[0].count != 1 {
				entries = append(entries, run...)
			}
		}
		kept.appendWord(entries)
	}
	return kept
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

// countPairs counts the topics of the pairs that at least two texts have. Pairs
// that are one text's own would chain into its sentences.
func (s *sampler) countPairs(weight float32) pairs {
	p, past, texts := pairs{starts: []int32{0}}, &s.past.pairs, s.corpus.distinctTexts()
	textOf := func(place int32) int32 { return texts[s.tokens[s.docs.members[place]].Doc] }
	var entries []pairEntry
	for id := range s.byWord.len() {
		entries = entries[:0]
		for _, run := range past.runs(id) {
			entries = append(entries, run...)
		}
		for pair, places := range s.corpus.pairs(s.byWord.of(id)) {
			shared := slices.ContainsFunc(places, func(place int32) bool { return textOf(place) != textOf(places[0]) })
			if s.options.Bigrams.paired(pair) && (shared || pair.after == noWord || past.has(pair)) {
				for _, place := range places {
					entries = append(entries, pairEntry{pair.after, s.topics[s.docs.members[place]], weight})
				}
			}
		}
		slices.SortFunc(entries, func(a, b pairEntry) int {
			return cmp.Or(int(a.after-b.after), int(a.topic)-int(b.topic))
		})
		p.appendWord(entries)
	}
	return p
}
