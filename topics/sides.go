package topics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
)

// voteFloor is the part of the votes that is spread evenly over the emotions,
// as a Dirichlet density is zero or infinite where a share is zero.
const voteFloor = 0.05

// observations are the votes and times of the training documents.
type observations struct{ votes, times points }

func (l *Learner) observe(rows emotion.Rows, text *corpus, labels int, c clock) observations {
	seen := observations{newPoints(len(rows.Docs), labels), newPoints(len(rows.Docs), 2)}
	shares := make([]float32, labels)
	for d := range rows.Docs {
		power := l.damping(len(text.doc(d)))
		if total := sum(rows.Answers[d]); total > 0 {
			for i, answer := range rows.Answers[d] {
				shares[i] = (1-voteFloor)*answer/total + voteFloor/float32(labels)
			}
			seen.votes.set(d, rows.Weights[d]*l.agreement(shares), power, shares)
		}
		if when := rows.Docs[d].Time; c.holds(when, l.Slice) {
			t := float32(c.position(l.Slice.Start(when)))
			seen.times.set(d, 1, power, []float32{t, 1 - t})
		}
	}
	return seen
}

// agreement is the weight of a text's votes: with Consensus, one less their entropy as a share of the greatest.
func (l *Learner) agreement(shares []float32) float32 {
	if !l.Consensus {
		return 1
	}
	entropy := 0.0
	for _, share := range shares {
		entropy -= float64(share) * math.Log(float64(share))
	}
	return float32(max(1-entropy/math.Log(float64(len(shares))), 0))
}

func sum(values []float32) (total float32) {
	for _, x := range values {
		total += x
	}
	return total
}

// sides gives each document the factor by which its votes and time favour each topic.
type sides struct {
	options *Learner
	seen    observations
	past    *state
	*pressure

	sizes        []float64     // the words in each topic
	votes, times summary       // of the corpus and the past together
	emotions     kernel.Matrix // Mixture: P(topic | emotion)

	blocks                   []blockSums
	voteFactors, timeFactors kernel.Packed
	scratch                  []kernel.Scratch // by worker
}

// blockSums are the sums over one block of documents, with a column for each topic.
type blockSums struct {
	sizes               []float32
	votes, times, drawn kernel.Matrix
}

func newSides(l *Learner, seen observations, past *state, p *pressure, docs, workers int) *sides {
	s := &sides{options: l, seen: seen, past: past, pressure: p, scratch: make([]kernel.Scratch, workers)}
	s.blocks = make([]blockSums, blocks(docs))
	for i := range s.blocks {
		b := &s.blocks[i]
		b.sizes = make([]float32, l.Topics)
		b.votes, b.times = newMatrix(seen.votes.moments.Cols, l.Topics), newMatrix(seen.times.moments.Cols, l.Topics)
		if l.Votes == Mixture {
			b.drawn = newMatrix(b.votes.Rows, l.Topics)
		}
	}
	return s
}

// observe sums up a block of documents, whose topics have just been counted.
func (s *sides) observe(worker, job int, g *kernel.Gibbs) {
	first, last := block(job, g.Docs.Rows)
	counts, b := g.Docs.Slice(first, last), &s.blocks[job]
	weigh := func(sums kernel.Matrix, p points) {
		clear(sums.Data)
		kernel.AddTransposedProduct(sums, p.moments.Slice(first, last), counts, kernel.Float32, &s.scratch[worker])
	}
	clear(b.sizes)
	for d := range counts.Rows {
		kernel.Add(b.sizes, b.sizes, counts.Row(d))
	}
	weigh(b.votes, s.seen.votes)
	weigh(b.times, s.seen.times)
	if s.options.Votes != Mixture {
		return
	}
	// A word of topic k drew emotion e with probability share[e]·P(k|e) / side[k].
	for d := range counts.Rows {
		row := counts.Row(d)
		for k, side := range g.Sides.Row(first + d) {
			if side > 0 {
				row[k] /= side
			}
		}
	}
	weigh(b.drawn, s.seen.votes)
}

// fit estimates the densities from the sums of all blocks.
func (s *sides) fit() {
	l := s.options
	s.sizes = make([]float64, l.Topics)
	for _, b := range s.blocks {
		for k, size := range b.sizes {
			s.sizes[k] += float64(size)
		}
	}
	s.votes = s.total(s.past.votes.dims, func(b *blockSums) kernel.Matrix { return b.votes })
	s.times = s.total(s.past.times.dims, func(b *blockSums) kernel.Matrix { return b.times })
	floats.Add(s.votes.rows, s.past.votes.rows)
	floats.Add(s.times.rows, s.past.times.rows)
	if l.Votes == Mixture {
		s.voteFactors.Pack(s.fitEmotions(), kernel.Float32)
		return
	}
	s.adjust(s.sizes)
	s.voteFactors.Pack(s.votes.logDensities(l.Concentration, *l.VoteWeight*s.warmth()), kernel.Float32)
	s.timeFactors.Pack(s.times.logDensities(l.Concentration, *l.TimeWeight), kernel.Float32)
}

func (s *sides) total(dims int, part func(*blockSums) kernel.Matrix) summary {
	all := newSummary(s.options.Topics, dims)
	for i := range s.blocks {
		sums := part(&s.blocks[i])
		for j := range sums.Rows {
			for k, x := range sums.Row(j) {
				all.rows[k*sums.Rows+j] += float64(x)
			}
		}
	}
	return all
}

// fitEmotions returns P(topic | emotion), from the expected number of words that drew the two.
func (s *sides) fitEmotions() kernel.Matrix {
	drawn := s.total(s.votes.dims, func(b *blockSums) kernel.Matrix { return b.drawn })
	next := newMatrix(drawn.dims, s.options.Topics)
	for e := range next.Rows {
		row := next.Row(e)
		for k := range row {
			expected := drawn.topic(k)[sumsAt+e]
			if s.emotions.Data != nil {
				expected *= float64(s.emotions.Row(e)[k])
			}
			row[k] = float32(expected + s.past.votes.topic(k)[sumsAt+e] + s.options.Alpha)
		}
		kernel.Scale(row, 1/sum(row), row)
	}
	s.emotions = next
	return next
}

// weigh sets the factors of a block of documents, and turns their counts into weights.
func (s *sides) weigh(worker, job int, g *kernel.Gibbs) {
	first, last := block(job, g.Sides.Rows)
	factors, scratch := g.Sides.Slice(first, last), &s.scratch[worker]
	if s.options.Votes == Mixture {
		shares := s.seen.votes.moments.Slice(first, last)
		even := slices.Repeat([]float32{1e-9}, factors.Cols) // all that a document without votes gets
		kernel.Product(factors, shares.Columns(sumsAt, shares.Cols), &s.voteFactors, even, scratch)
		for d := first; d < last; d++ {
			copy(g.Docs.Row(d), g.Sides.Row(d))
		}
		return
	}
	kernel.Product(factors, s.seen.votes.logs.Slice(first, last), &s.voteFactors, s.lifts, scratch)
	kernel.AddProduct(factors, s.seen.times.logs.Slice(first, last), &s.timeFactors, scratch)
	alpha := slices.Repeat([]float32{float32(s.options.Alpha)}, factors.Cols)
	for d := first; d < last; d++ {
		doc, side := g.Docs.Row(d), g.Sides.Row(d)
		kernel.Odds(side)
		kernel.Add(doc, doc, alpha)
		kernel.Mul(doc, doc, side)
	}
}
