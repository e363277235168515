package nn

// Stack applies layers in turn to x. Each takes a dense value and returns one of
// the same shape, and reads no other value. What a layer needs only for a while
// is used again by the next: in prediction all its memory, otherwise its gradients.
func (g *Graph) Stack(x *Value, layers int, layer func(i int, x *Value) *Value) *Value {
	if !g.Recording() {
		x = g.Concat(x)
		for i := 0; i < layers && !g.Stopped(); i++ {
			mark := g.Mark()
			copy(x.data.Data, layer(i, x).data.Data)
			g.Release(mark)
		}
		return x
	}
	x = g.Dense(x)
	for i := 0; i < layers && !g.Stopped(); i++ {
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

// Constant returns the result of f as prediction computes it: with no dropout,
// and with no gradient for what it reads.
func (g *Graph) Constant(f func() *Value) *Value {
	defer func(mode Mode) { g.pass.Mode = mode }(g.pass.Mode)
	g.pass.Mode = Predict
	return g.Dense(f())
}
