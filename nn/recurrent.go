package nn

import (
	"cmp"
	"slices"

	"github.com/affect/affect/internal/kernel"
)

// Cell is a kind of recurrent unit; its value is the number of its gates.
type Cell int

// The cells. An LSTM's gates are input, forget, output and candidate; a GRU's
// are reset, update and candidate.
const (
	GRU  Cell = 3
	LSTM Cell = 4
)

// Recur runs a cell along each sequence, forwards or in reverse, and returns
// its state at every row. x is the input's share of the gates, already
// projected and with the bias; w, of units × gates·units, gives the state's share.
func (g *Graph) Recur(cell Cell, x *Value, spans Spans, w *Param, reverse bool) *Value {
	r := recurrence{cell: cell, x: x, w: w}
	index := r.schedule(g, spans, reverse)
	kept := spans.Len() // prediction needs one step's gates at a time
	if g.Recording() {
		kept = x.Rows
	}
	r.h, r.gates, r.memory = g.New(x.Rows, w.Rows), g.Matrix(kept, w.Cols), g.Matrix(kept, w.Rows)
	r.zero = g.zeroMatrix(1, w.Rows).Data
	r.forward(g)
	if g.Recording() {
		recorded := r
		g.OnBackward(func() { recorded.backward(g) })
	}
	return g.Take(r.h, index)
}

// recurrence holds rows in the order of time: every sequence's first step, the
// longest sequence first, then the second step of those still alive, and so on.
// A step is thus one product, on a prefix of the step before.
type recurrence struct {
	cell          Cell
	x, h          *Value
	w             *Param
	steps         Spans
	source        []int32 // the row of x for each row here
	gates, memory Matrix  // memory is the LSTM's cell state, or the GRU's candidate
	zero          []float32
}

// schedule sets steps and source, and returns the inverse of source.
func (r *recurrence) schedule(g *Graph, spans Spans, reverse bool) []int32 {
	length := func(i int32) int32 { return spans[i+1] - spans[i] }
	alive := g.Ints(spans.Len())
	for i := range alive {
		alive[i] = int32(i)
	}
	slices.SortStableFunc(alive, func(a, b int32) int { return cmp.Compare(length(b), length(a)) })

	index, longest := g.Ints(r.x.Rows), length(alive[0])
	r.source, r.steps = g.Ints(r.x.Rows)[:0], g.NewSpans(int(longest))
	for t := range longest {
		for length(alive[len(alive)-1]) <= t {
			alive = alive[:len(alive)-1]
		}
		for _, i := range alive {
			row := spans[i] + t
			if reverse {
				row = spans[i+1] - 1 - t
			}
			index[row], r.source = int32(len(r.source)), append(r.source, row)
		}
		r.steps = append(r.steps, int32(len(r.source)))
	}
	return index
}

func (r *recurrence) forward(g *Graph) {
	const lead = 2 // a table's rows come from all over memory, so they are asked for this early
	h := r.h.data
	for t := range r.steps.Len() {
		from, to := r.steps.At(t)
		earlier := int(r.steps[max(t-1, 0)])
		at, atEarlier := 0, 0
		if g.Recording() {
			at, atEarlier = from, earlier
		}
		gates := r.gates.Slice(at, at+to-from)
		if t == 0 {
			clear(gates.Data[:gates.Rows*gates.Cols])
		} else {
			g.Multiply(gates, h.Slice(earlier, earlier+gates.Rows), r.w, nil)
		}
		for i := range gates.Rows {
			if ahead := from + i + lead; ahead < len(r.source) {
				kernel.Prefetch(r.x.Row(int(r.source[ahead])))
			}
			x, state, memory := r.x.Row(int(r.source[from+i])), r.zero, r.zero
			if t > 0 {
				state, memory = h.Row(earlier+i), r.memory.Row(atEarlier+i)
			}
			if r.cell == LSTM {
				kernel.LSTM(h.Row(from+i), r.memory.Row(at+i), gates.Row(i), x, memory)
			} else {
				kernel.GRU(h.Row(from+i), r.memory.Row(at+i), gates.Row(i), x, state)
			}
		}
	}
}

// backward leaves in gates the gradient of the state's share.
func (r *recurrence) backward(g *Graph) {
	h, dh, units, starts := r.h.data, r.h.Grad(), r.w.Rows, int(r.steps[1])
	dCell, states := g.zeroMatrix(starts, units), g.Matrix(h.Rows-starts, units)
	give := addTo
	if _, ok := r.x.untouchedGrad(); ok {
		give = func(dx, d []float32) { copy(dx, d) }
	}
	for t := r.steps.Len() - 1; t >= 0; t-- {
		from, to := r.steps.At(t)
		earlier := int(r.steps[max(t-1, 0)])
		for i := range to - from {
			row, state, memory := from+i, r.zero, r.zero
			if t > 0 {
				state, memory = h.Row(earlier+i), r.memory.Row(earlier+i)
				copy(states.Row(row-starts), state)
			}
			gates, dx := r.gates.Row(row), r.x.GradRow(int(r.source[row]))
			if r.cell == LSTM {
				kernel.LSTMGrad(gates, dCell.Row(i), dh.Row(row), r.memory.Row(row), memory)
				give(dx, gates)
				continue
			}
			kernel.GRUGrad(gates, r.memory.Row(row), dh.Row(row), state)
			give(dx[:2*units], gates)
			give(dx[2*units:], r.memory.Row(row))
			if t > 0 {
				addTo(dh.Row(earlier+i), dh.Row(row))
			}
		}
		if t > 0 {
			g.MultiplyBack(dh.Slice(earlier, earlier+to-from), r.gates.Slice(from, to), r.w)
		}
	}
	g.Learn(r.w, nil, states, r.gates.Slice(starts, h.Rows))
}
