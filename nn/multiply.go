package nn

import "github.com/affect/affect/internal/kernel"

// A packing is a precision, and whether the matrix is transposed.
const (
	transposed = 3
	rotated    = 2 * transposed // in Int8, and not transposed
	packings   = rotated + 1
)

// Rounding costs more than it saves on weights smaller than smallProduct, and
// in training, where it also rotates and transposes, on those with a side below narrowProduct.
const smallProduct, narrowProduct = 2048, 128

// learnsInInt8 reports whether rotated Int8 products with w stand in for a BFloat16 that the processor lacks.
func (g *Graph) learnsInInt8(w *Param) bool {
	return g.pass.Gradients != nil && g.pass.Precision.Learning() == Int8 && min(w.Rows, w.Cols) >= narrowProduct
}

func (g *Graph) precisionFor(w *Param) Precision {
	if w.Rows*w.Cols < smallProduct {
		return Float32
	}
	if g.learnsInInt8(w) {
		return Int8
	}
	if w.rounded != nil && g.Training() { // float32 would double the memory, for weights that are not exact
		return BFloat16.Supported()
	}
	return g.pass.Precision.Supported()
}

func (p *Param) pack(into *kernel.Packed, packing int, s *kernel.Scratch) {
	switch precision := Precision(packing % transposed); {
	case packing == rotated && p.rounded != nil:
		into.PackRotated(p.rounded.Expand(0, p.Rows, new(kernel.Scratch)), s)
	case packing == rotated:
		into.PackRotated(p.Matrix, s)
	case p.rounded != nil && packing >= transposed:
		into.PackCompact(p.rounded, precision, s)
	case p.rounded != nil:
		into.Pack(p.rounded.Expand(0, p.Rows, s), precision)
	case packing >= transposed:
		into.PackTransposed(p.Matrix, precision, s)
	default:
		into.Pack(p.Matrix, precision)
	}
}

// packing returns p in a form for products, which is made on first use.
func (p *Param) packing(packing int, s *kernel.Scratch) *kernel.Packed {
	if packed := p.packed[packing].Load(); packed != nil {
		return packed
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.packed[packing].Load() == nil {
		packed := new(kernel.Packed)
		p.pack(packed, packing, s)
		p.packed[packing].Store(packed)
	}
	return p.packed[packing].Load()
}

// Multiply sets y to x·w plus bias, which may be nil. It records nothing: with
// MultiplyBack and Learn, it is the stuff that new operations are made of.
func (g *Graph) Multiply(y, x Matrix, w, bias *Param) {
	var b []float32
	if bias != nil {
		b = bias.Data
	}
	kernel.Product(y, x, g.packed(w), b, &g.scratch)
}

// MultiplyBack adds to dx its share of the gradient dy of y = x·w.
func (g *Graph) MultiplyBack(dx, dy Matrix, w *Param) {
	kernel.AddProduct(dx, dy, g.transpose(w), &g.scratch)
}

func (g *Graph) packed(w *Param) *kernel.Packed {
	if g.learnsInInt8(w) {
		return w.packing(rotated, &g.scratch)
	}
	return w.packing(int(g.precisionFor(w)), &g.scratch)
}

func (g *Graph) transpose(w *Param) *kernel.Packed {
	return w.packing(transposed+int(g.precisionFor(w)), &g.scratch)
}

// Learn gives w and bias, which may be nil, their shares of the gradient dy of y = x·w + bias.
func (g *Graph) Learn(w, bias *Param, x, dy Matrix) {
	if !g.Training() {
		return
	}
	g.learnWeights(w, x, dy)
	if bias != nil {
		g.learnBias(bias, dy)
	}
}

// learnWeights adds aᵀ·b to the gradient of w.
func (g *Graph) learnWeights(w *Param, a, b Matrix) {
	if w.Frozen || a.Rows == 0 {
		return
	}
	if sum, untouched := g.pass.Gradients.dense(w); untouched {
		kernel.TransposedProduct(sum, a, b, g.precisionFor(w), &g.scratch)
	} else {
		kernel.AddTransposedProduct(sum, a, b, g.precisionFor(w), &g.scratch)
	}
}

func (g *Graph) learnBias(bias *Param, dy Matrix) {
	db := g.Gradient(bias).Data
	for i := range dy.Rows {
		addTo(db, dy.Row(i))
	}
}
