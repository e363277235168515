package nn

import "github.com/affect/affect/internal/kernel"

// Projection is the RowFunc x·Wᵀ + B. It is [Linear] with a row of W for each
// output, as checkpoints hold it. Its Int8 products survive outliers in x.
type Projection struct{ W, B *Param }

// Width implements [RowFunc].
func (p *Projection) Width(int) int { return p.W.Rows }

// Rows implements [RowFunc].
func (p *Projection) Rows(g *Graph, x *Value) *Value {
	y := g.New(x.Rows, p.W.Rows)
	p.forward(g, y.data, x.data)
	if g.Recording() {
		g.OnBackward(func() {
			p.learn(g, x.data, y.Grad())
			p.back(g, x, y.Grad())
		})
	}
	return y
}

func (p *Projection) forward(g *Graph, y, x Matrix) {
	kernel.Product(y, x, g.transpose(p.W), p.B.Data, &g.scratch)
}

func (p *Projection) back(g *Graph, x *Value, dy Matrix) {
	if dx, ok := x.untouchedGrad(); ok {
		kernel.Product(dx, dy, g.packed(p.W), nil, &g.scratch)
	} else {
		kernel.AddProduct(dx, dy, g.packed(p.W), &g.scratch)
	}
}

func (p *Projection) learn(g *Graph, x, dy Matrix) {
	if !g.Training() {
		return
	}
	g.learnWeights(p.W, dy, x)
	g.learnBias(p.B, dy)
}

// Gating is the activation of a [FeedForward].
type Gating = kernel.Gating

// The gatings.
const (
	GELU      = kernel.GELU
	TanhGELU  = kernel.TanhGELU
	Rectifier = kernel.Rectifier
)

// FeedForward is the RowFunc Down(Gating(Up(x))). It is one operation so that its
// wide middle stays in the cache, and is kept for training once and not twice.
type FeedForward struct {
	Up, Down Projection
	Gating   Gating
}

// Width implements [RowFunc].
func (f *FeedForward) Width(int) int { return f.Down.W.Rows }

// Rows implements [RowFunc].
func (f *FeedForward) Rows(g *Graph, x *Value) *Value {
	y, width := g.New(x.Rows, f.Down.W.Rows), f.Up.W.Rows
	var sums Matrix
	if g.Recording() {
		sums = g.Matrix(x.Rows, width)
	}
	mark := g.Mark()
	block := g.Matrix(min(x.Rows, kernel.BlockRows), width)
	for from, to := range kernel.Blocks(x.Rows) {
		middle := kernel.NewMatrix(block.Data, to-from, width)
		sum := middle
		if g.Recording() {
			sum = sums.Slice(from, to)
		}
		f.Up.forward(g, sum, x.data.Slice(from, to))
		f.Gating.Apply(middle.Data, sum.Data)
		f.Down.forward(g, y.data.Slice(from, to), middle)
	}
	if g.Release(mark); g.Recording() {
		g.OnBackward(func() {
			dy, dSums := y.Grad(), g.Matrix(x.Rows, width)
			for from, to := range kernel.Blocks(x.Rows) {
				kernel.Product(dSums.Slice(from, to), dy.Slice(from, to), g.packed(f.Down.W), nil, &g.scratch)
				f.Gating.Grad(dSums.Data[from*width:to*width], sums.Data[from*width:])
			}
			f.Down.learn(g, sums, dy) // they have become the middle
			f.Up.learn(g, x.data, dSums)
			f.Up.back(g, x, dSums)
		})
	}
	return y
}
