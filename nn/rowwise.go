package nn

import "github.com/affect/affect/internal/kernel"

// RowFunc is an operation in which each row of the result depends only on the
// same row of the input, and on parameters. It names a per-word table, so it
// must be comparable and be made once, not for each pass.
type RowFunc interface {
	// Width is the number of columns of the result.
	Width(in int) int
	// Rows applies the operation to a dense value, and returns a dense value.
	Rows(g *Graph, x *Value) *Value
}

// Map applies f once to each distinct row of x.
func (g *Graph) Map(f RowFunc, x *Value) *Value {
	switch {
	case x.table != nil:
		next := x.table.then(f)
		return g.value(Value{Rows: x.Rows, Cols: next.cols, table: next, index: x.index, watched: x.watched.follow(g, nil)})
	case x.base != nil && x.base.Rows <= x.Rows:
		return g.Take(f.Rows(g, x.base), x.index)
	}
	return f.Rows(g, g.Dense(x))
}

// Linear is the RowFunc x·W + B. B may be nil.
type Linear struct{ W, B *Param }

// NewLinear makes a layer with Glorot's weights and a zero bias.
func NewLinear(s Scope, in, out int) *Linear {
	return &Linear{s.Param("weight", in, out, Glorot(in, out)), s.Param("bias", 1, out, nil)}
}

// Width implements [RowFunc].
func (l *Linear) Width(int) int { return l.W.Cols }

// Rows implements [RowFunc].
func (l *Linear) Rows(g *Graph, x *Value) *Value {
	y := g.New(x.Rows, l.W.Cols)
	g.Multiply(y.data, x.data, l.W, l.B)
	if g.Recording() {
		g.OnBackward(func() {
			g.Learn(l.W, l.B, x.data, y.Grad())
			if dx, ok := x.untouchedGrad(); ok {
				kernel.Product(dx, y.Grad(), g.transpose(l.W), nil, &g.scratch)
			} else {
				g.MultiplyBack(dx, y.Grad(), l.W)
			}
		})
	}
	return y
}

// The activations. Gate halves the width: it is a ⊙ σ(b) of a row [a, b].
var (
	Tanh RowFunc = &activation{kernel.Tanh, kernel.TanhGrad}
	ReLU RowFunc = &activation{kernel.ReLU, kernel.ReLUGrad}
	Gate RowFunc = gate{}
)

type activation struct {
	forward  func(y, x []float32)
	backward func(dx, dy, y []float32)
}

func (*activation) Width(in int) int { return in }

func (a *activation) Rows(g *Graph, x *Value) *Value {
	y := g.New(x.Rows, x.Cols)
	a.forward(y.data.Data, x.data.Data)
	if g.Recording() {
		g.OnBackward(func() { a.backward(x.Grad().Data, y.Grad().Data, y.data.Data) })
	}
	return y
}

type gate struct{}

func (gate) Width(in int) int { return in / 2 }

func (gate) Rows(g *Graph, x *Value) *Value {
	y := g.New(x.Rows, x.Cols/2)
	for i := range y.Rows {
		kernel.Gate(y.Row(i), x.Row(i))
	}
	if g.Recording() {
		g.OnBackward(func() {
			for i := range y.Rows {
				kernel.GateGrad(x.GradRow(i), y.GradRow(i), x.Row(i))
			}
		})
	}
	return y
}

// Dropout clears the share rate of x in training, and scales up the rest. Rows
// that repeat, such as those of one word, share their mask.
func (g *Graph) Dropout(x *Value, rate float64) *Value {
	if !g.Training() || rate == 0 {
		return x
	}
	return g.Map(dropout(rate), x)
}

type dropout float64

func (dropout) Width(in int) int { return in }

func (rate dropout) Rows(g *Graph, x *Value) *Value {
	mask, y := g.Floats(len(x.data.Data)), g.New(x.Rows, x.Cols)
	kernel.Dropout(mask, uint32(g.random.Uint64()), float32(1-rate))
	kernel.Mul(y.data.Data, x.data.Data, mask)
	g.OnBackward(func() { kernel.MulAdd(x.Grad().Data, y.Grad().Data, mask) })
	return y
}
