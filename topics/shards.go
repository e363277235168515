package topics

import (
	"math/rand/v2"

	"github.com/affect/affect/internal/kernel"
)

// shardTokens is the size at which a shard takes no further word. Its counts then stay in cache.
const shardTokens = 1024

// shard is all the occurrences of some words. No other shard touches the pairs
// that end in them, so their counts exist only while it is sampled: a row for
// each pair that occurs more than once, after row 0 for all the others.
type shard struct {
	first, last int // tokens
	rows        int
}

// layout is a corpus in the order that the sampler visits it.
type layout struct {
	shards   []shard
	tokens   []kernel.Token
	docs     groups // each document's tokens, in the order of its text
	contexts groups // the tokens that each row of context counts sums up
	byWord   groups // see [corpus.index]
	maxRows  int
}

func newLayout(c *corpus, options *Learner, random *rand.Rand) *layout {
	byContext, byWord := c.index()
	contexts, contextRows := countedContexts(byContext, options)
	l := &layout{contexts: contexts, tokens: make([]kernel.Token, 0, len(c.words)), byWord: byWord}
	l.docs = groups{c.starts, make([]int32, len(c.words))}
	docOf := make([]uint32, len(c.words))
	for d := range c.docs() {
		for i := c.starts[d]; i < c.starts[d+1]; i++ {
			docOf[i] = uint32(d)
		}
	}
	type placed struct {
		token kernel.Token
		place int32
	}
	var lone, repeated []placed
	for next := 0; next < byWord.len(); {
		s := shard{first: int(byWord.starts[next]), rows: 1}
		for next++; next < byWord.len() && int(byWord.starts[next])-s.first < shardTokens; {
			next++
		}
		s.last = int(byWord.starts[next])
		lone, repeated = lone[:0], repeated[:0]
		for pair, places := range c.pairs(byWord.members[s.first:s.last]) {
			token, list := kernel.Token{Context: contextRows[pair.after+1], Word: uint32(pair.id)}, &lone
			if options.Bigrams.paired(pair) && len(places) > 1 {
				token.Pair, list = uint32(s.rows), &repeated
				s.rows++
			}
			for _, place := range places {
				token.Doc = docOf[place]
				*list = append(*list, placed{token, place})
			}
		}
		// Tokens drawn in one batch do not see each other's topics, so shuffle
		// a word's apart. Two runs keep the test for a pair's row predictable.
		for _, list := range [][]placed{lone, repeated} {
			random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
			for _, p := range list {
				l.docs.members[p.place], l.tokens = int32(len(l.tokens)), append(l.tokens, p.token)
			}
		}
		l.shards, l.maxRows = append(l.shards, s), max(l.maxRows, s.rows)
	}
	for i, place := range l.contexts.members {
		l.contexts.members[i] = l.docs.members[place]
	}
	return l
}

// negligible is the share of the smoothing below which a context goes uncounted
// in sampling. Its count is only added to the smoothing, so no weight is off by
// more than this share, and the rows of the other contexts fit the cache.
const negligible = 0.05

// countedContexts returns the places that each row of context counts sums up,
// and the row for each word before, by its id plus one. Row 0 counts nothing.
func countedContexts(byContext groups, options *Learner) (counted groups, rows []uint32) {
	counted.starts, rows = []int32{0, 0}, make([]uint32, byContext.len())
	for i := range rows {
		places := byContext.of(i)
		if options.Bigrams.paired(word{after: int32(i - 1)}) && float64(len(places)) > negligible*options.smoothing(len(rows)-1) {
			rows[i], counted.members = uint32(counted.len()), append(counted.members, places...)
			counted.starts = append(counted.starts, int32(len(counted.members)))
		}
	}
	return counted, rows
}
