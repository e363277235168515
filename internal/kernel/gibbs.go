package kernel

import (
	"math"
	"slices"
)

// Token is an occurrence of a word in a topic model, by its rows of counts.
// Row 0 of the contexts and of the pairs counts nothing, and holds only a prior.
type Token = struct{ Doc, Context, Word, Pair uint32 }

// Gibbs draws the topics of words. Each topic weighs
//
//	doc · (pair + word·Scale) / context
//
// once the token itself is taken out: one from its counts, and DocStep times
// its side from its document. The tables have a column for each topic.
type Gibbs struct {
	Docs, Sides, Contexts, Words Matrix
	Scale                        []float32
	DocStep                      float32
}

// NewGibbs returns empty tables.
func NewGibbs(topics, docs, contexts, words int) Gibbs {
	table := func(rows int) Matrix { return NewTopicTable(rows, topics) }
	return Gibbs{table(docs), table(docs), table(contexts), table(words), table(1).Data, 1}
}

// NewTopicTable returns a matrix whose rows are padded with zeros to whole vectors.
func NewTopicTable(rows, topics int) Matrix {
	stride := (topics + drawLanes - 1) / drawLanes * drawLanes
	return Matrix{grow(nil, rows*stride), rows, topics, stride}
}

const (
	drawLanes = 16
	// The draws of a batch do not depend on each other, so the processor overlaps them.
	drawBatch = 32
	lookAhead = 8 // tokens
)

// Shard is tokens and their topics, which only [Gibbs.Resample] may change.
type Shard struct {
	tokens    []Token
	topics    []uint16
	last      Token // the highest of each row
	topicsEnd int
	firstPair int // no token before it has a row of pairs
}

// NewShard notes which rows the tokens use, so that each sweep checks them in one step.
func NewShard(tokens []Token, topics []uint16) *Shard {
	s := &Shard{tokens: tokens, topics: topics[:len(tokens)], firstPair: len(tokens)}
	for i, t := range tokens {
		s.last = Token{max(s.last.Doc, t.Doc), max(s.last.Context, t.Context), max(s.last.Word, t.Word), max(s.last.Pair, t.Pair)}
		if s.topicsEnd = max(s.topicsEnd, int(topics[i])+1); t.Pair != 0 {
			s.firstPair = min(s.firstPair, i)
		}
	}
	return s
}

// Pairs is the number of rows of pairs that the shard needs.
func (s *Shard) Pairs() int { return int(s.last.Pair) + 1 }

// Resample draws a shard's topics again. It first counts the tokens into pairs,
// and keeps those and Words up to date after every few draws. Calls that share
// neither words nor pairs may run at once. The padding of Contexts must not be zero.
func (g *Gibbs) Resample(shard *Shard, pairs Matrix, seed uint64, s *Scratch) {
	stride, count, last := g.Docs.Stride, g.Docs.Cols, shard.last
	has := func(m Matrix, row uint32) bool { return m.Stride == stride && int(row) < len(m.Data)/stride }
	if stride%drawLanes != 0 || count > stride || shard.topicsEnd > count || !has(g.Docs, last.Doc) || !has(g.Sides, last.Doc) ||
		!has(g.Contexts, last.Context) || !has(g.Words, last.Word) || !has(pairs, last.Pair) {
		panic("kernel: a shard does not fit the sampler's tables")
	}
	shard.topicsEnd = count
	tokens, topics, words, scale := shard.tokens, shard.topics, g.Words.Data, fit(g.Scale, stride)
	for i := shard.firstPair; i < len(tokens); i++ {
		if row := int(tokens[i].Pair); row != 0 {
			pairs.Data[row*stride+int(topics[i])]++
		}
	}
	s.left = grow(s.left, drawBatch*(1+stride))
	uniform, sums, drawn := s.left[:drawBatch], s.left[drawBatch:], make([]uint16, drawBatch)
	for len(tokens) > 0 {
		n := min(len(tokens), drawBatch)
		for i := range uniform {
			seed = seed*6364136223846793005 + 1442695040888963407 // Knuth's generator; its top bits are sound
			uniform[i] = float32(int32(seed>>40)) * 0x1p-24
		}
		weighTopics(sums, tokens[:n], topics, min(len(tokens)-n, lookAhead), g.Docs.Data, g.Sides.Data, g.Contexts.Data, words, pairs.Data, scale, g.DocStep)
		pickTopics(drawn[:n], uniform, sums, stride)
		move(topics, drawn[:n], tokens, words, pairs.Data, stride, count)
		tokens, topics = tokens[n:], topics[n:]
	}
}

func move(topics, drawn []uint16, tokens []Token, words, pairs []float32, stride, count int) {
	topics, tokens = topics[:len(drawn)], tokens[:len(drawn)]
	for i, k := range drawn {
		from, to := int(topics[i]), int(k)
		if to >= count {
			continue // rounding reached the padding
		}
		topics[i] = k
		word := int(tokens[i].Word) * stride
		words[word+from]--
		words[word+to]++
		if pair := int(tokens[i].Pair) * stride; pair != 0 {
			pairs[pair+from]--
			pairs[pair+to]++
		}
	}
}

var weighTopics, pickTopics, odds = weighTopicsGo, pickTopicsGo, oddsGo

// weighTopicsGo writes a row of running sums of weights for each token. The
// vector versions sum within each lane, so they visit the topics in another
// order; they also prefetch the rows of the token so many places ahead.
func weighTopicsGo(sums []float32, tokens []Token, topics []uint16, _ int, docs, sides, contexts, words, pairs, scale []float32, docStep float32) {
	n := len(scale)
	row := func(table []float32, i uint32) []float32 { return table[int(i)*n:][:n] }
	for i, t := range tokens {
		doc, context, word, pair := row(docs, t.Doc), row(contexts, t.Context), row(words, t.Word), row(pairs, t.Pair)
		sum, own, total := row(sums, uint32(i)), int(topics[i]), float32(0)
		for k := range n {
			d, c, w, p := doc[k], context[k], word[k], pair[k]
			if k == own {
				d, c, w, p = d-docStep*row(sides, t.Doc)[k], c-float32(min(t.Context, 1)), w-1, p-float32(min(t.Pair, 1))
			}
			total += d * (p + w*scale[k]) / c
			sum[k] = total
		}
	}
}

// pickTopicsGo finds where each row's running sum passes a share of its total.
func pickTopicsGo(drawn []uint16, uniform, sums []float32, stride int) {
	for i := range drawn {
		row := sums[i*stride:][:stride]
		k, target := 0, uniform[i]*row[stride-1]
		for k < stride && row[k] <= target {
			k++
		}
		drawn[i] = uint16(k)
	}
}

// Odds turns logarithms into ratios to the largest, none below e⁻³⁰.
func Odds(x []float32) {
	if len(x) > 0 {
		odds(x)
	}
}

func oddsGo(x []float32) {
	top := slices.Max(x)
	for i := range x {
		x[i] = float32(math.Exp(float64(max(x[i]-top, -30))))
	}
}
