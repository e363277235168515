// Package nn has the differentiable operations that encoders, side sources and
// plugins are written in.
//
// A part writes one forward pass over a [Graph]; the graph's [Mode] decides
// whether that pass learns or predicts. A batch is never padded: it is one
// matrix with a row for each word, cut into sequences by [Spans].
//
// Work that depends only on the word is done once for each distinct word. A
// [Value] may be a view whose rows repeat, and row-wise operations (see
// [Graph.Map]) run on the distinct rows alone. In prediction their results are
// kept in tables, so that a known word costs one lookup.
//
// Shapes that disagree are a fault in the calling part, and panic.
package nn

import (
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/internal/kernel"
)

// Mode is what a pass over a graph is for.
type Mode uint8

// The modes of a graph.
const (
	Predict Mode = iota // no gradients; per-word tables are used
	Train               // gradients of values and parameters; dropout is on
	Trace               // slopes of values alone, to explain a prediction (see [Graph.Watch])
)

// Precision is what the factors of large matrix products are rounded to. A
// processor with no fast form of a precision uses Float32 instead.
type Precision = kernel.Precision

// The precisions. A pass that learns cannot ask for Int8, but that stands in for BFloat16 where the processor lacks it.
const (
	Float32  = kernel.Float32
	BFloat16 = kernel.BFloat16
	Int8     = kernel.Int8
)

// Pass describes one use of a graph.
type Pass struct {
	Mode      Mode
	Precision Precision
	Seed      uint64     // of dropout
	Gradients *Gradients // where Train adds the parameters' gradients

	Done <-chan struct{} // closed to give the pass up (see [Graph.Stopped])
}

// Graph runs operations and remembers how to undo them. The zero value is
// ready; it serves one goroutine at a time, and reuses its memory from pass to pass.
type Graph struct {
	pass   Pass
	tape   []func()
	loss   float64
	random rand.PCG

	floats  arena[float32]
	ints    arena[int32]
	values  arena[Value]
	rows    arena[[]float32]
	scratch kernel.Scratch
	operand kernel.Packed // the right factor of a product of two values
	slots   []int32       // all zero between uses
}

// Reset starts a pass. All values of the last one become invalid.
func (g *Graph) Reset(pass Pass) {
	clear(g.tape)
	g.pass, g.tape, g.loss = pass, g.tape[:0], 0
	g.random.Seed(pass.Seed, 0)
	g.Release(Mark{})
}

// Fork returns a pass like the present one, with random numbers of its own, for part of its work on another graph.
func (g *Graph) Fork() Pass {
	pass := g.pass
	pass.Seed = g.random.Uint64()
	return pass
}

// Training reports whether the pass learns.
func (g *Graph) Training() bool { return g.pass.Mode == Train }

// Recording reports whether the pass has gradients. An operation checks it
// before calling OnBackward, so that prediction allocates no closure.
func (g *Graph) Recording() bool { return g.pass.Mode != Predict }

// Stopped reports whether the pass has been given up. Its numbers then mean
// nothing, and long work may be left out.
func (g *Graph) Stopped() bool {
	select {
	case <-g.pass.Done:
		return true
	default:
		return false
	}
}

// OnBackward records how an operation adds the gradient of its result to those
// of its inputs.
func (g *Graph) OnBackward(undo func()) { g.tape = append(g.tape, undo) }

// AddLoss adds to the loss; the caller records its gradient.
func (g *Graph) AddLoss(loss float64) { g.loss += loss }

// Loss is the sum of the losses so far.
func (g *Graph) Loss() float64 { return g.loss }

// Backward computes all gradients, once.
func (g *Graph) Backward() {
	for _, v := range slices.Backward(g.tape) {
		if g.Stopped() {
			return
		}
		v()
	}
}

// Chance is true with probability p in training, and otherwise false.
func (g *Graph) Chance(p float64) bool {
	return g.Training() && float64(g.random.Uint64()>>11) < p*(1<<53)
}

// Floats returns uncleared memory that lasts until the next Reset.
func (g *Graph) Floats(n int) []float32 { return g.floats.take((n + 15) &^ 15)[:n:n] }

// Ints is Floats for integers.
func (g *Graph) Ints(n int) []int32 { return g.ints.take(n) }

// Matrix returns an uncleared matrix that lasts until the next Reset.
func (g *Graph) Matrix(rows, cols int) Matrix {
	return kernel.NewMatrix(g.Floats(rows*cols), rows, cols)
}

func (g *Graph) zeroMatrix(rows, cols int) Matrix {
	m := g.Matrix(rows, cols)
	clear(m.Data)
	return m
}

// Mark is a point in a graph's use of memory.
type Mark struct{ floats, ints, values, rows position }

// Mark returns the present point.
func (g *Graph) Mark() Mark {
	return Mark{g.floats.position, g.ints.position, g.values.position, g.rows.position}
}

// Release frees what was made since the mark, so that long work stays in the
// cache. It is for prediction; values from before the mark must have been read
// since only through [Graph.Take] or [Graph.Slice].
func (g *Graph) Release(m Mark) {
	g.floats.position, g.ints.position = m.floats, m.ints
	g.values.wipe(m.values) // or they would keep a model alive
	g.rows.wipe(m.rows)
}

// Bytes is about how much memory the graph keeps for its next pass.
func (g *Graph) Bytes() int { return 4*(g.floats.size+g.ints.size) + 24*g.rows.size }
