package nn

import "github.com/affect/affect/internal/kernel"

// Matrix is a view of row-major numbers.
type Matrix = kernel.Matrix

// Value is a matrix in a graph. It is dense, or a view of the rows of a dense
// value, or (outside training) a function of words that a table holds.
type Value struct {
	Rows, Cols int

	graph      *Graph
	data, grad Matrix

	base  *Value  // of a view
	index []int32 // the rows of base, or the words of table

	table *table
	found [][]float32 // the rows, once they have been fetched from table

	watched *watched // in an explanation
}

func (g *Graph) value(v Value) *Value {
	p := &g.values.take(1)[0]
	*p = v
	p.graph = g
	return p
}

// New returns a dense value whose rows the caller must fill.
func (g *Graph) New(rows, cols int) *Value { return g.Wrap(g.Matrix(rows, cols)) }

// Zeros returns a dense value of zeros, which the caller may change.
func (g *Graph) Zeros(rows, cols int) *Value { return g.Wrap(g.zeroMatrix(rows, cols)) }

// Wrap returns a dense value with the numbers of m, whose rows must follow each other directly.
func (g *Graph) Wrap(m Matrix) *Value {
	return g.value(Value{Rows: m.Rows, Cols: m.Cols, data: kernel.NewMatrix(m.Data, m.Rows, m.Cols)})
}

// Row returns row i. Only the operation that made a value may write to it.
func (v *Value) Row(i int) []float32 {
	switch {
	case v.base != nil:
		return v.base.data.Row(int(v.index[i]))
	case v.table == nil:
		return v.data.Row(i)
	case v.found != nil:
	case v.watched != nil:
		v.fetchFaded(v.table, kernel.AddAhead)
	default:
		v.found = v.table.fetch(v.graph, v.index)
	}
	return v.found[i]
}

// GradRow returns the gradient of row i, to add to. Rows of a view that repeat share it.
func (v *Value) GradRow(i int) []float32 {
	if v.base != nil {
		v, i = v.base, int(v.index[i])
	}
	return v.Grad().Row(i)
}

// Data returns all rows of a dense value (see [Graph.Dense]).
func (v *Value) Data() Matrix { return v.data }

// Grad returns the gradient of a dense value, which starts at zero.
func (v *Value) Grad() Matrix {
	if v.grad.Data == nil {
		v.grad = v.graph.zeroMatrix(v.Rows, v.Cols)
	}
	return v.grad
}

// untouchedGrad returns the uncleared gradient of a dense value that has none
// yet, for an operation that sets all of it; clearing and adding costs more.
func (v *Value) untouchedGrad() (_ Matrix, ok bool) {
	if ok = v.dense() && v.grad.Data == nil; ok {
		v.grad = v.graph.Matrix(v.Rows, v.Cols)
	}
	return v.grad, ok
}

func (v *Value) dense() bool { return v.base == nil && v.table == nil }

// Dense returns x with its rows laid out one after another.
func (g *Graph) Dense(x *Value) *Value {
	if x.dense() {
		return x
	}
	return g.Concat(x)
}

// Take returns the rows of x at index, without copying them.
func (g *Graph) Take(x *Value, index []int32) *Value {
	if x.dense() {
		return g.value(Value{Rows: len(index), Cols: x.Cols, base: x, index: index})
	}
	return g.value(Value{Rows: len(index), Cols: x.Cols, base: x.base, table: x.table, index: g.pick(x.index, index), watched: x.watched.follow(g, index)})
}

func (g *Graph) pick(from, index []int32) []int32 {
	picked := g.Ints(len(index))
	for i, at := range index {
		picked[i] = from[at]
	}
	return picked
}

// Slice returns the rows [from, to) of x.
func (g *Graph) Slice(x *Value, from, to int) *Value {
	if !x.dense() && x.watched == nil {
		return g.value(Value{Rows: to - from, Cols: x.Cols, base: x.base, table: x.table, index: x.index[from:to]})
	}
	index := g.Ints(to - from)
	for i := range index {
		index[i] = int32(from + i)
	}
	return g.Take(x, index)
}

// Concat joins values of equally many rows side by side, in a dense value.
func (g *Graph) Concat(parts ...*Value) *Value {
	cols := 0
	for _, part := range parts {
		cols += part.Cols
	}
	y, at := g.New(parts[0].Rows, cols), 0
	for _, part := range parts {
		columns := y.data.Columns(at, at+part.Cols)
		for i := range y.Rows {
			copy(columns.Row(i), part.Row(i))
		}
		if from := at; g.Recording() {
			g.OnBackward(func() {
				for i := range y.Rows {
					addTo(part.GradRow(i), y.GradRow(i)[from:])
				}
			})
		}
		at += part.Cols
	}
	return y
}

func addTo(dst, x []float32) { kernel.Add(dst, dst, x) }

// Spans cuts rows into sequences: sequence i is the rows [s[i], s[i+1]), of
// which there is at least one, and s[0] is zero.
type Spans []int32

// NewSpans returns spans with no sequence yet, and room to append the ends of n.
func (g *Graph) NewSpans(n int) Spans { return append(g.Ints(n + 1)[:0], 0) }

// Len is the number of sequences.
func (s Spans) Len() int { return len(s) - 1 }

// At returns the rows [from, to) of sequence i.
func (s Spans) At(i int) (from, to int) { return int(s[i]), int(s[i+1]) }

// Repeat returns row i of x once for each row of sequence i.
func (g *Graph) Repeat(x *Value, spans Spans) *Value {
	owners := g.Ints(int(spans[spans.Len()]))
	for i := range spans.Len() {
		for row := spans[i]; row < spans[i+1]; row++ {
			owners[row] = int32(i)
		}
	}
	return g.Take(x, owners)
}
