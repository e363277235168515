package nn

import "github.com/affect/affect/internal/kernel"

// LayerNorm gives each row a mean of zero and a variance of one, and then a learned gain and bias.
type LayerNorm struct {
	Gain, Bias *Param
	Epsilon    float32 // added to the variance
}

// Residual is norm(x + branch), with the share dropout of branch cleared in training.
// Its gradient does the sum again, which costs less than keeping it. In [Trace] the
// variance counts as a constant; otherwise a row's own direction would have no slope.
func (g *Graph) Residual(norm *LayerNorm, x, branch *Value, dropout float64) *Value {
	y := g.New(x.Rows, x.Cols)
	r := residual{norm, x, branch, g.newDrops(dropout), g.Floats(x.Cols), g.Floats(x.Cols)}
	for i := range y.Rows {
		r.row(y.Row(i), i)
	}
	if g.Recording() {
		g.OnBackward(func() { r.back(g, y.Grad()) })
	}
	return y
}

type residual struct {
	*LayerNorm
	x, branch  *Value
	drops      drops
	unit, mask []float32 // of the last row
}

func (r residual) row(y []float32, i int) (factor float32) {
	added := r.branch.Row(i)
	if r.drops.fill(r.mask, i*len(y)) {
		kernel.Mul(r.unit, added, r.mask)
		added = r.unit
	}
	return kernel.Normalize(y, r.unit, r.x.Row(i), added, r.Gain.Data, r.Bias.Data, r.Epsilon)
}

func (r residual) back(g *Graph, dy Matrix) {
	dGain, dBias, d := g.Gradient(r.Gain).Data, g.Gradient(r.Bias).Data, g.Floats(dy.Cols)
	for i := range dy.Rows {
		factor := r.row(d, i)
		if !g.Training() {
			clear(r.unit) // which drops the variance's term
		}
		kernel.NormalizeGrad(d, dGain, dBias, dy.Row(i), r.unit, r.Gain.Data, factor)
		if addTo(r.x.GradRow(i), d); r.drops.on() {
			kernel.MulAdd(r.branch.GradRow(i), d, r.mask)
		} else {
			addTo(r.branch.GradRow(i), d)
		}
	}
}

// drops is a dropout mask of any length, of which any part can be drawn again.
// The zero value drops nothing.
type drops struct {
	seed uint32
	keep float32
}

func (g *Graph) newDrops(rate float64) drops {
	if !g.Training() || rate == 0 {
		return drops{}
	}
	return drops{uint32(g.random.Uint64()), float32(1 - rate)}
}

func (d drops) on() bool { return d.keep > 0 }

// fill draws the part that starts at an offset, and reports whether there is a mask.
func (d drops) fill(mask []float32, offset int) bool {
	if d.on() {
		kernel.Dropout(mask, d.seed+uint32(offset), d.keep)
	}
	return d.on()
}
