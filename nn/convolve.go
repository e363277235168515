package nn

import "github.com/affect/affect/internal/kernel"

// Window describes a convolution whose products have been made already: each
// input row holds, from column First, Width blocks of as many columns as Bias,
// one for each place in the window from the last to the first. Made with
// [Graph.Map], those products cost once a distinct word; what is left is adding.
type Window struct {
	First, Width int
	Bias         *Param
	// Centred gives a row for each input row. Otherwise windows stay inside the
	// sequence, and a shorter sequence gives one row. Outside it are zero vectors.
	Centred bool
}

// Convolve slides w over each sequence, and returns the results and their spans.
func (g *Graph) Convolve(taps *Value, spans Spans, w Window) (*Value, Spans) {
	const lead = 2 // rows come from all over memory, so they are asked for this early
	out := w.spans(g, spans)
	y := g.New(int(out[out.Len()]), w.Bias.Cols)
	for i := range y.Rows {
		copy(y.Row(i), w.Bias.Data)
	}
	// Reading a table is bound by memory, so where rounding is allowed its rows are kept at half the size.
	rows, add, shift := taps, kernel.AddAhead, 0
	if taps.table != nil && g.pass.Precision.Supported() != Float32 && (taps.Cols|w.First|y.Cols)%2 == 0 {
		if taps.watched == nil {
			rows, add, shift = g.Map(halves{}, taps), kernel.AddHalvesAhead, 1
		} else if taps.found == nil {
			taps.fetchFaded(taps.table.then(halves{}), kernel.AddHalvesAhead)
		}
	}
	w.each(spans, out, func(row, column, from, to int) {
		add(y.data.Data[from:to], rows.Row(row)[column>>shift:], rows.Row(min(row+lead, rows.Rows-1))[w.First>>shift:])
	})
	if g.Recording() {
		g.OnBackward(func() {
			dy := y.Grad()
			w.each(spans, out, func(row, column, from, to int) {
				kernel.AddAhead(taps.GradRow(row)[column:][:to-from], dy.Data[from:to], taps.GradRow(min(row+lead, taps.Rows-1))[w.First:])
			})
			g.learnBias(w.Bias, dy)
		})
	}
	return y, out
}

// halves packs a row into 16-bit floats, for tables only.
type halves struct{}

func (halves) Width(in int) int { return in / 2 }

func (halves) Rows(g *Graph, x *Value) *Value {
	y := g.New(x.Rows, x.Cols/2)
	kernel.Halve(y.data.Data, x.data.Data)
	return y
}

func (w Window) spans(g *Graph, in Spans) Spans {
	if w.Centred {
		return in
	}
	out := g.NewSpans(in.Len())
	for i := range in.Len() {
		out = append(out, out[i]+max(1, in[i+1]-in[i]-int32(w.Width)+1))
	}
	return out
}

// each visits every input row. Its products, from a column on, belong to the
// results [from, to): the windows that hold it follow each other, as its blocks do.
func (w Window) each(in, out Spans, visit func(row, column, from, to int)) {
	filters, reach := w.Bias.Cols, w.Width-1
	if w.Centred {
		reach = w.Width / 2
	}
	for i := range in.Len() {
		first, last := out.At(i)
		earliest := first - reach
		for row := in[i]; row < in[i+1]; row, earliest = row+1, earliest+1 {
			from, to := max(earliest, first), min(earliest+w.Width, last)
			visit(int(row), w.First+(from-earliest)*filters, from*filters, to*filters)
		}
	}
}

// Windows returns, for each row of x, a sequence of that row and the rows
// around it: at most before and after of them, within its own sequence.
func (g *Graph) Windows(x *Value, spans Spans, before, after int) (*Value, Spans) {
	index, out := g.Ints(x.Rows * (before + 1 + after))[:0], g.NewSpans(x.Rows)
	for i := range spans.Len() {
		first, last := spans.At(i)
		for row := first; row < last; row++ {
			for near := max(first, row-before); near < min(last, row+after+1); near++ {
				index = append(index, int32(near))
			}
			out = append(out, int32(len(index)))
		}
	}
	return g.Take(x, index), out
}
