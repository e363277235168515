package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Token is an occurrence of a word in a topic model, by its rows of counts.
// Row 0 of the contexts and of the words is empty, and stands for "not counted".
type Token = struct{ Doc, Context, Word, Pair uint32 }

// Gibbs draws the topics of words. Topic k weighs
//
//	side·(doc + Alpha) · (pair + (word + Beta)·Scale) / (context + Smoothing)
//
// where the counts leave the token itself out. It is safe for concurrent use.
type Gibbs struct {
	Docs, Sides            Matrix // by document and topic
	Contexts               Matrix // by the word before and topic
	Scale                  []float32
	Alpha, Beta, Smoothing float32
}

// NewGibbs returns empty tables whose rows are padded to whole vectors.
func NewGibbs(topics, docs, contexts int) Gibbs {
	stride := (topics + drawLanes - 1) / drawLanes * drawLanes
	table := func(rows int) Matrix { return Matrix{grow(nil, max(rows, 1)*stride), rows, topics, stride} }
	return Gibbs{Docs: table(docs), Sides: table(docs), Contexts: table(contexts), Scale: table(1).Data}
}

const (
	drawLanes = 16
	// The draws of a batch do not depend on each other, so the processor overlaps them.
	drawBatch = 16
)

// Resample counts the tokens into words, the table of their Word and Pair rows,
// which has the stride of the others. Then it draws their topics again, and
// keeps those counts up to date after every few draws.
func (g *Gibbs) Resample(topics []uint16, tokens []Token, words []float32, random *rand.PCG) {
	stride := g.Docs.Stride
	docs, contexts, rows := min(len(g.Docs.Data), len(g.Sides.Data))/stride, len(g.Contexts.Data)/stride, len(words)/stride
	if stride%drawLanes != 0 || len(g.Scale) < stride || g.Docs.Cols > stride {
		panic("kernel: the tables of a sampler are not padded")
	}
	for i, t := range tokens {
		k := int(topics[i])
		if int(t.Doc) >= docs || int(t.Context) >= contexts || int(max(t.Word, t.Pair)) >= rows || k >= g.Docs.Cols {
			panic("kernel: a token is out of range")
		}
		words[int(t.Word)*stride+k] += counted[min(t.Word, 1)]
		words[int(t.Pair)*stride+k] += counted[min(t.Pair, 1)]
	}
	var (
		uniform = make([]float32, drawBatch)
		drawn   = make([]uint16, drawBatch)
		sums    = grow(nil, drawBatch*stride)
	)
	for len(tokens) > 0 {
		batch := tokens[:min(len(tokens), drawBatch)]
		for i := 0; i < drawBatch; i += 2 {
			bits := random.Uint64()
			uniform[i], uniform[i+1] = float32(int32(bits>>40))*0x1p-24, float32(int32(bits&(1<<24-1)))*0x1p-24
		}
		weighTopics(sums, batch, topics, g.Docs.Data, g.Sides.Data, g.Contexts.Data, words, g.Scale[:stride], g.Alpha, g.Beta, g.Smoothing)
		pickTopics(drawn[:len(batch)], uniform, sums, stride)
		for i, t := range batch {
			from, to := int(topics[i]), int(drawn[i])
			if to >= g.Docs.Cols {
				continue // rounding reached the padding
			}
			word, pair := int(t.Word)*stride, int(t.Pair)*stride
			inWord, inPair := counted[min(t.Word, 1)], counted[min(t.Pair, 1)]
			words[word+from] -= inWord
			words[word+to] += inWord
			words[pair+from] -= inPair
			words[pair+to] += inPair
			topics[i] = uint16(to)
		}
		tokens, topics = tokens[len(batch):], topics[len(batch):]
	}
}

// counted keeps row 0 empty without a branch, which could not be predicted.
var counted = [2]float32{0, 1}

var weighTopics, pickTopics, odds = weighTopicsGo, pickTopicsGo, oddsGo

// weighTopicsGo writes a row of running sums of weights for each token. The
// vector versions sum within each lane, so they visit the topics in another order.
func weighTopicsGo(sums []float32, tokens []Token, topics []uint16, docs, sides, contexts, words, scale []float32, alpha, beta, smoothing float32) {
	n := len(scale)
	row := func(table []float32, i uint32) []float32 { return table[int(i)*n:][:n] }
	for i, t := range tokens {
		doc, side, context := row(docs, t.Doc), row(sides, t.Doc), row(contexts, t.Context)
		word, pair, sum := row(words, t.Word), row(words, t.Pair), row(sums, uint32(i))
		total := float32(0)
		for k := range n {
			d, c, w, p := doc[k], context[k], word[k], pair[k]
			if k == int(topics[i]) {
				d, c, w, p = max(d-1, 0), max(c-1, 0), max(w-1, 0), max(p-1, 0)
			}
			total += side[k] * (d + alpha) * (p + (w+beta)*scale[k]) / (c + smoothing)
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
