package topics

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/parallel"
)

// sampler is a Gibbs chain over the topics of a corpus's words. The counts of
// words and pairs follow every draw. Those of documents, contexts and topics
// are shared by the shards, so they stand still during a sweep and are counted
// again after it; no result depends on which worker runs which shard.
type sampler struct {
	*layout
	options *Learner
	corpus  *corpus
	past    *state // what an earlier model learned; empty if there is none
	random  *rand.Rand

	topics []uint16 // by token
	parts  []*kernel.Shard
	gibbs  kernel.Gibbs
	sides  *sides

	pairs     []kernel.Matrix // by worker: the counts of its shard
	pairPrior []float32       // a row of pairs before anything is counted
}

// newSampler starts a chain from the given topics of the corpus's words.
func newSampler(ctx context.Context, l *Learner, c *corpus, seen observations, past *state, p *pressure, start []uint16, random *rand.Rand) *sampler {
	s := &sampler{layout: newLayout(c, l, random), options: l, corpus: c, past: past, random: random}
	s.gibbs = kernel.NewGibbs(l.Topics, c.docs(), s.contexts.len(), c.vocabulary.Len())
	g := &s.gibbs
	if l.Votes == Mixture {
		g.DocStep = 0 // documents have no topic mix of their own
	}
	for id := range past.words.Rows {
		copy(g.Words.Row(id), past.words.Row(id))
	}
	s.topics = make([]uint16, len(start))
	for place, token := range s.docs.members {
		s.topics[token] = start[place]
		g.Words.Row(int(c.words[place].id))[start[place]]++
	}
	for _, shard := range s.shards {
		s.parts = append(s.parts, kernel.NewShard(s.tokens[shard.first:shard.last], s.topics[shard.first:shard.last]))
	}
	s.pairPrior = make([]float32, l.Topics)
	s.sides = newSides(l, seen, past, p, c.docs(), parallel.Workers(ctx))
	s.pairs = make([]kernel.Matrix, parallel.Workers(ctx))
	s.recount(ctx)
	return s
}

// each is [parallel.For] for work that leaves the chain broken if it stops halfway.
func each(ctx context.Context, jobs int, do func(worker, job int)) {
	_ = parallel.For(context.WithoutCancel(ctx), jobs, func(worker, job int) error { // cannot fail
		do(worker, job)
		return nil
	})
}

// sweep draws every word's topic again.
func (s *sampler) sweep(ctx context.Context) {
	seed := s.random.Uint64()
	each(ctx, len(s.shards), func(worker, job int) {
		shard, pairs := s.parts[job], &s.pairs[worker]
		if pairs.Data == nil {
			*pairs = kernel.NewTopicTable(s.maxRows, s.options.Topics)
		}
		for row := range shard.Pairs() {
			copy(pairs.Row(row), s.pairPrior)
		}
		s.gibbs.Resample(shard, *pairs, rand.NewPCG(seed, uint64(job)).Uint64(), &s.sides.scratch[worker])
	})
	s.recount(ctx)
}

// recount brings all that stands still during a sweep up to date.
func (s *sampler) recount(ctx context.Context) {
	g, docBlocks, zeros := &s.gibbs, blocks(s.docs.len()), make([]float32, s.options.Topics)
	contextPrior := slices.Repeat([]float32{float32(s.options.smoothing(g.Words.Rows))}, g.Contexts.Stride)
	each(ctx, docBlocks+blocks(s.contexts.len()), func(worker, job int) {
		if job >= docBlocks {
			s.count(g.Contexts, contextPrior, s.contexts, job-docBlocks)
			return
		}
		s.count(g.Docs, zeros, s.docs, job)
		s.sides.observe(worker, job, g)
	})
	s.sides.fit()
	each(ctx, docBlocks, func(worker, job int) { s.sides.weigh(worker, job, g) })
	for k, size := range s.sides.sizes {
		g.Scale[k], s.pairPrior[k] = s.options.pairPrior(size+s.past.sizes[k], g.Words.Rows)
	}
}

func (s *sampler) count(counts kernel.Matrix, prior []float32, tokens groups, job int) {
	topics := s.topics
	for i, last := block(job, tokens.len()); i < last; i++ {
		row := counts.Data[i*counts.Stride:][:len(prior)]
		copy(row, prior)
		for _, token := range tokens.of(i) {
			row[topics[token]]++
		}
	}
}

// assignment returns the topic of each word of the corpus.
func (s *sampler) assignment() []uint16 {
	topics := make([]uint16, len(s.topics))
	for place, token := range s.docs.members {
		topics[place] = s.topics[token]
	}
	return topics
}
