package nn

// Stack applies layers in turn to x. Each takes a dense value and returns one of
// the same shape, and reads no other value. What a layer needs only for a while
// is used again by the next: in prediction all its memory, otherwise its gradients.
func (g *Graph) Stack(x *Value, layers int, layer func(i int, x *Value) *Value) *Value {
	if !g.Recording() {
		x = g.Concat(x)
		for i := range layers {
			mark := g.Mark()
			copy(x.data.Data, layer(i, x).data.Data)
			g.Release(mark)
		}
		return x
	}
	x = g.Dense(x)
	for i := range layers {
		var mark Mark
		g.OnBackward(func() { g.Release(mark) })
		in, out := x, layer(i, x)
		g.OnBackward(func() {
			in.Grad() // these two outlast the layer
			out.Grad()
			mark = g.Mark()
		})
		x = out
	}
	return x
}

// Place fills the rows of the dense value y from first on with those of part.
func (g *Graph) Place(y *Value, first int, part *Value) {
	for i := range part.Rows {
		copy(y.Row(first+i), part.Row(i))
	}
	if g.Recording() {
		g.OnBackward(func() {
			for i := range part.Rows {
				addTo(part.GradRow(i), y.GradRow(first+i))
			}
		})
	}
}

// PlaceApart is [Graph.Place] for the result of f, and keeps nothing else of
// f's work. For gradients f is run again, with the same random numbers. It must
// read no value that it did not make.
func (g *Graph) PlaceApart(y *Value, first int, f func() *Value) {
	random := g.random
	run := func(backward bool) {
		mark, outer := g.Mark(), g.tape
		g.tape, g.random = nil, random
		if g.Place(y, first, f()); backward {
			g.Backward()
		}
		g.tape = outer
		g.Release(mark)
	}
	if run(false); g.Recording() {
		g.OnBackward(func() {
			y.Grad() // it outlasts the run
			run(true)
		})
	}
}
