package nn

import "github.com/affect/affect/internal/kernel"

// Window describes a convolution whose products have been made already: each
// input row holds, from column First, Width blocks of as many columns as Bias,
// one for each place in the window. Made with [Graph.Map], those products cost
// once a distinct word, and what is left here is adding.
type Window struct {
	First, Width int
	Bias         *Param
	// Centred gives a row for each input row. Otherwise windows stay inside the
	// sequence, and a shorter sequence gives one row. Outside it are zero vectors.
	Centred bool
}

// Convolve slides w over each sequence, and returns the results and their spans.
func (g *Graph) Convolve(taps *Value, spans Spans, w Window) (*Value, Spans) {
	out := w.spans(g, spans)
	y, filters := g.New(int(out[out.Len()]), w.Bias.Cols), w.Bias.Cols
	terms := g.rows.take(w.Width + 1)
	terms[0] = w.Bias.Data
	w.each(spans, out, func(row, start, from, to int) {
		for i := from; i < to; i++ {
			terms[1+i-from] = taps.Row(i)[w.First+(i-start)*filters:]
		}
		kernel.Sum(y.data.Row(row), terms[:1+to-from])
	})
	if g.Recording() {
		g.OnBackward(func() {
			dy := y.Grad()
			w.each(spans, out, func(row, start, from, to int) {
				for i := from; i < to; i++ {
					addTo(taps.GradRow(i)[w.First+(i-start)*filters:][:filters], dy.Row(row))
				}
			})
			g.learnBias(w.Bias, dy)
		})
	}
	return y, out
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

// each visits every result row, whose window starts at input row start and
// holds the rows [from, to) of its sequence.
func (w Window) each(in, out Spans, visit func(row, start, from, to int)) {
	for i := range in.Len() {
		first, last := in.At(i)
		start := first
		if w.Centred {
			start -= (w.Width - 1) / 2
		}
		for row := out[i]; row < out[i+1]; row, start = row+1, start+1 {
			visit(int(row), start, max(start, first), min(start+w.Width, last))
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
