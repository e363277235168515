package nn

import (
	"math"

	"github.com/affect/affect/internal/kernel"
)

// SelfAttention is softmax(Q·Kᵀ/√d)·V for each head of each sequence, side by
// side. A row of qkv is the heads' queries, then their keys, then their values,
// each d wide. In training, the share dropout of the weights is cleared.
//
// Products are in float32. Only the weights of one head exist at a time: its
// gradient computes them again, so memory is linear in the rows. In [Trace] the
// weights count as constants, as in Ali et al. (2022), "XAI for Transformers".
func (g *Graph) SelfAttention(qkv *Value, spans Spans, heads int, dropout float64) *Value {
	qkv = g.Dense(qkv)
	y := g.New(qkv.Rows, qkv.Cols/3)
	a := attention{g, spans, heads, y.Cols / heads, g.newDrops(dropout)}
	a.each(func(h head) {
		weights := a.weigh(h, qkv.data)
		if mask, ok := a.mask(h, weights); ok {
			kernel.Mul(weights.Data, weights.Data, mask)
		}
		kernel.TransposedProduct(h.of(y.data, 0), weights, h.of(qkv.data, values), Float32, &g.scratch)
	})
	if g.Recording() {
		g.OnBackward(func() {
			dy := y.Grad()
			dx, first := qkv.untouchedGrad()
			if !first {
				dx = g.Matrix(qkv.Rows, qkv.Cols)
			}
			if a.each(func(h head) { a.back(h, dx, qkv.data, h.of(dy, 0)) }); !first {
				addTo(qkv.grad.Data, dx.Data)
			}
		})
	}
	return y
}

type attention struct {
	*Graph
	spans        Spans
	heads, width int
	drops        drops
}

// The thirds of a row.
const (
	queries = iota
	keys
	values
)

// head is one head of one sequence.
type head struct {
	from, to             int // rows
	column, width, third int
	offset               int // into the dropout mask
}

func (h head) of(m Matrix, third int) Matrix {
	first := third*h.third + h.column
	return m.Slice(h.from, h.to).Columns(first, first+h.width)
}

// each visits the heads, and frees the memory of each visit.
func (a attention) each(visit func(h head)) {
	h, mark := head{width: a.width, third: a.heads * a.width}, a.floats.position
	for i := range a.spans.Len() {
		h.from, h.to = a.spans.At(i)
		for h.column = 0; h.column < h.third; h.column += h.width {
			visit(h)
			a.floats.position = mark
			h.offset += (h.to - h.from) * squareStride(h.to-h.from)
		}
	}
}

// squareStride is an odd number of whole cache lines, so that a column's lines do not evict each other.
func squareStride(n int) int { return (n+15)&^15 | 16 }

func (a attention) square(n int) Matrix { return a.Matrix(n, squareStride(n)).Columns(0, n) }

func (a attention) factor() float32 { return float32(1 / math.Sqrt(float64(a.width))) }

// weigh returns the weights, with a row for each key and a column for each query.
func (a attention) weigh(h head, qkv Matrix) Matrix {
	weights := a.square(h.to - h.from)
	a.operand.PackTransposed(h.of(qkv, queries), Float32, &a.scratch)
	kernel.Product(weights, h.of(qkv, keys), &a.operand, nil, &a.scratch)
	kernel.SoftmaxColumns(weights, a.factor())
	return weights
}

func (a attention) mask(h head, weights Matrix) (mask []float32, ok bool) {
	if !a.drops.on() {
		return nil, false
	}
	mask = a.Floats(len(weights.Data))
	return mask, a.drops.fill(mask, h.offset)
}

func (a attention) back(h head, dx, qkv, dy Matrix) {
	weights := a.weigh(h, qkv)
	if !a.Training() {
		a.operand.Pack(dy, Float32)
		kernel.Product(h.of(dx, values), weights, &a.operand, nil, &a.scratch)
		for i := range weights.Rows {
			clear(h.of(dx, queries).Row(i))
			clear(h.of(dx, keys).Row(i))
		}
		return
	}
	dScores := a.square(h.to - h.from)
	a.operand.PackTransposed(dy, Float32, &a.scratch)
	kernel.Product(dScores, h.of(qkv, values), &a.operand, nil, &a.scratch)
	kept := weights
	if mask, ok := a.mask(h, weights); ok {
		kernel.Mul(dScores.Data, dScores.Data, mask)
		kernel.Mul(mask, mask, weights.Data)
		kept.Data = mask
	}
	kernel.SoftmaxColumnsGrad(dScores, weights, a.factor())

	a.operand.Pack(dy, Float32)
	kernel.Product(h.of(dx, values), kept, &a.operand, nil, &a.scratch)
	a.operand.Pack(h.of(qkv, queries), Float32)
	kernel.Product(h.of(dx, keys), dScores, &a.operand, nil, &a.scratch)
	kernel.TransposedProduct(h.of(dx, queries), dScores, h.of(qkv, keys), Float32, &a.scratch)
}
