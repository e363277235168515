package nn

import "github.com/affect/affect/internal/kernel"

// Mean is the mean row of each sequence.
func (g *Graph) Mean(x *Value, spans Spans) *Value {
	y := g.Zeros(spans.Len(), x.Cols)
	spans.eachRow(func(i, row int, share float32) { kernel.Axpy(y.Row(i), share, x.Row(row)) })
	if g.Recording() {
		g.OnBackward(func() {
			spans.eachRow(func(i, row int, share float32) { kernel.Axpy(x.GradRow(row), share, y.GradRow(i)) })
		})
	}
	return y
}

// eachRow visits each row of each sequence i, with one over the sequence's length.
func (s Spans) eachRow(visit func(i, row int, share float32)) {
	for i := range s.Len() {
		from, to := s.At(i)
		share := 1 / float32(to-from)
		for row := from; row < to; row++ {
			visit(i, row, share)
		}
	}
}

// Max is the largest number of each column in each sequence.
func (g *Graph) Max(x *Value, spans Spans) *Value {
	y := g.New(spans.Len(), x.Cols)
	for i := range y.Rows {
		copy(y.Row(i), x.Row(int(spans[i])))
	}
	spans.eachRow(func(i, row int, _ float32) { kernel.Maximum(y.Row(i), y.Row(i), x.Row(row)) })
	if g.Recording() {
		g.OnBackward(func() {
			unpaid := g.Matrix(y.Rows, y.Cols)
			copy(unpaid.Data, y.Grad().Data)
			spans.eachRow(func(i, row int, _ float32) {
				kernel.MaximumGrad(x.GradRow(row), unpaid.Row(i), x.Row(row), y.Row(i))
			})
		})
	}
	return y
}

// First is the first row of each sequence.
func (g *Graph) First(x *Value, spans Spans) *Value { return g.Take(x, spans[:spans.Len()]) }

// Last is the last row of each sequence.
func (g *Graph) Last(x *Value, spans Spans) *Value {
	index := g.Ints(spans.Len())
	for i := range index {
		index[i] = spans[i+1] - 1
	}
	return g.Take(x, index)
}

// Attend is Σ a·x over each sequence, for a = softmax(keys·query).
func (g *Graph) Attend(x, keys *Value, query *Param, spans Spans) *Value {
	y, weights := g.Zeros(spans.Len(), x.Cols), g.Floats(x.Rows)
	for row := range weights {
		weights[row] = kernel.Dot(keys.Row(row), query.Data)
	}
	for i := range spans.Len() {
		kernel.Softmax(weights[spans[i]:spans[i+1]])
	}
	spans.eachRow(func(i, row int, _ float32) { kernel.Axpy(y.Row(i), weights[row], x.Row(row)) })
	if g.Recording() {
		g.OnBackward(func() {
			dQuery := g.Gradient(query).Data
			for i := range spans.Len() {
				dy := y.GradRow(i)
				mean := kernel.Dot(dy, y.Row(i))
				for row, to := spans.At(i); row < to; row++ {
					dScore := weights[row] * (kernel.Dot(dy, x.Row(row)) - mean)
					kernel.Axpy(x.GradRow(row), weights[row], dy)
					kernel.Axpy(keys.GradRow(row), dScore, query.Data)
					kernel.Axpy(dQuery, dScore, keys.Row(row))
				}
			}
		})
	}
	return y
}
