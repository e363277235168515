package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// Total is the sum of the lanes of x, in every lane.
func (k *Kernel) Total(x Op) Op { return k.Broadcast(k.Fold(k.add, x)) }

// Exp2 is 2ˣ for x ≤ 0, as exp2 in package kernel.
func (k *Kernel) Exp2(x Op) Op {
	const rounder = 3 << 22 // adding it leaves the nearest integer in the low bits
	x = k.Max(k.Const(-44), x)
	whole := k.Add(x, k.Const(rounder))
	part := k.Sub(x, k.Sub(whole, k.Const(rounder)))
	k.shiftLeft(U8(23), whole, whole)
	power := k.polynomial(part, 0.00133335581, 0.00961812911, 0.0555041087, 0.240226507, 0.693147181, 1)
	return k.Mul(power, k.Apply(k.addInts, whole, k.Const(1)))
}

// normal returns x, but no less than -4.8, and Φ(x) as normal32 in package kernel.
func (k *Kernel) normal(x Op) (floored, share Op) {
	floored = k.Max(k.Const(-4.8), x)
	x = k.Min(k.Const(4.8), floored)
	s := k.Mul(x, x)
	above := k.polynomial(s, 3.14782336e-5, 0.00378647391, 0.0284163234, 0.398905492)
	below := k.polynomial(s, 0.00112646461, 0.0242114217, 0.237721157, 1)
	return floored, k.MulAdd(x, k.Div(above, below), k.Const(0.5))
}

// gating emits the kernels of x·share(x), given the share and its slope.
func gating(name string, f func(k *Kernel, x Op) (floored, share Op, slope func() Op)) {
	define(name, "func(dst, x []float32)", func(k *Kernel) {
		dst, xs := k.Slice("dst"), k.Slice("x")
		k.Each(k.Len("dst"), func() {
			x, share, _ := f(k, k.Get(xs))
			k.Set(dst, k.Mul(x, share))
		})
	})
	define(name+"Grad", "func(d, x []float32)", func(k *Kernel) {
		d, xs := k.Slice("d"), k.Slice("x")
		k.Each(k.Len("d"), func() {
			x, share, slope := f(k, k.Get(xs))
			k.Set(d, k.Mul(k.Get(d), k.MulAdd(x, slope(), share)))
			k.Set(xs, k.Mul(x, share))
		})
	})
}

func transformer() {
	gating("gelu", func(k *Kernel, x Op) (_, share Op, slope func() Op) {
		x, share = k.normal(x)
		return x, share, func() Op { return k.Exp2(k.MulAdd(k.Mul(x, x), k.Const(-math.Log2E/2), k.Const(-1.32574806))) }
	})
	gating("tanhGELU", func(k *Kernel, x Op) (_, share Op, slope func() Op) {
		x = k.Max(k.Const(-4.8), x)
		s := k.Mul(x, x)
		share = k.Sigmoid(k.Mul(x, k.polynomial(s, 0.0713548163, 1.59576912)))
		return x, share, func() Op { return k.Mul(k.sigmoidSlope(share), k.polynomial(s, 3*0.0713548163, 1.59576912)) }
	})
	gating("rectifier", func(k *Kernel, x Op) (_, share Op, slope func() Op) {
		return x, k.Where(k.Zero(), less, x, k.Const(1)), k.Zero
	})
	define("normalize", "func(y, unit, a, b, gain, bias []float32, share, epsilon float32) float32", normalize)
	define("normalizeGrad", "func(dx, dGain, dBias, dy, unit, gain []float32, share, factor float32)", normalizeGrad)
	define("softmaxColumns", "func(x *float32, rows, cols, stride int, factor float32)", softmaxColumns)
	define("softmaxColumnsGrad", "func(d, p *float32, rows, cols, stride int, factor float32)", softmaxColumnsGrad)
	define("rotate", "func(dst, x []float32) float32", rotate)
}

// present is x in the lanes that exist, and zero in the others.
func (k *Kernel) present(x Op) Op {
	if k.mask != nil {
		k.clearOthers(x, k.mask)
	}
	return x
}

func normalize(k *Kernel) {
	n, unit, share := k.Len("y"), k.Slice("unit"), k.Scalar("share")
	a, b, sum := k.Slice("a"), k.Slice("b"), k.Zero()
	k.Each(n, func() {
		x := k.Add(k.Get(a), k.Get(b))
		k.Set(unit, x)
		k.add(x, sum, sum)
	})
	mean, squares := k.Mul(k.Total(sum), share), k.Zero()
	k.Each(n, func() {
		x := k.present(k.Sub(k.Get(unit), mean))
		k.add(k.Mul(x, x), squares, squares) // a shorter chain than multiply-adds
	})
	deviation := k.MulAdd(k.Total(squares), share, k.Scalar("epsilon"))
	k.sqrt(deviation, deviation)
	factor := k.Div(k.Const(1), deviation)
	y, gain, bias := k.Slice("y"), k.Slice("gain"), k.Slice("bias")
	k.Each(n, func() {
		x := k.Mul(k.Sub(k.Get(unit), mean), factor)
		k.Set(unit, x)
		k.Set(y, k.MulAdd(x, k.Get(gain), k.Get(bias)))
	})
	k.Return(factor)
}

func normalizeGrad(k *Kernel) {
	n, dy, unit, gain := k.Len("dx"), k.Slice("dy"), k.Slice("unit"), k.Slice("gain")
	dGain, dBias, sum, along := k.Slice("dGain"), k.Slice("dBias"), k.Zero(), k.Zero()
	k.Each(n, func() {
		d, u := k.Get(dy), k.Get(unit)
		k.Accumulate(dGain, d, u)
		k.Set(dBias, k.Add(k.Get(dBias), d))
		d = k.Mul(d, k.Get(gain))
		k.add(d, sum, sum)
		k.mulAdd(d, u, along)
	})
	dx, share, factor := k.Slice("dx"), k.Scalar("share"), k.Scalar("factor")
	mean, slope := k.Mul(k.Total(sum), share), k.Mul(k.Total(along), share)
	k.Each(n, func() {
		k.Set(dx, k.Mul(factor, k.MulSub(k.Get(unit), slope, k.Sub(k.Mul(k.Get(dy), k.Get(gain)), mean))))
	})
}

// down runs body on each row of the named matrices, within Each over their columns.
func (k *Kernel) down(body func(rows ...Mem), names ...string) {
	var rows []Mem
	for _, name := range names {
		rows = append(rows, Mem{Base: k.Int(name)})
	}
	left, stride, loop := k.Int("rows"), k.Int("stride"), k.Label("down")
	Label(loop)
	body(rows...)
	for _, row := range rows {
		k.gp.address(row.Idx(stride, 4), row.Base)
	}
	k.gp.decrement(left)
	k.Jump(unequal, loop)
}

func softmaxColumns(k *Kernel) {
	factor := k.Mul(k.Scalar("factor"), k.Const(math.Log2E))
	k.Each(k.Int("cols"), func() {
		top, sum := k.Copy(k.Const(-math.MaxFloat32)), k.Zero()
		k.down(func(x ...Mem) { k.max(k.Get(x[0]), top, top) }, "x")
		k.down(func(x ...Mem) {
			e := k.Exp2(k.Mul(k.Sub(k.Get(x[0]), top), factor))
			k.Set(x[0], e)
			k.add(e, sum, sum)
		}, "x")
		share := k.Div(k.Const(1), sum)
		k.down(func(x ...Mem) { k.Set(x[0], k.Mul(k.Get(x[0]), share)) }, "x")
	})
}

func softmaxColumnsGrad(k *Kernel) {
	factor := k.Scalar("factor")
	k.Each(k.Int("cols"), func() {
		mean := k.Zero()
		k.down(func(x ...Mem) { k.mulAdd(k.Get(x[0]), k.Get(x[1]), mean) }, "d", "p")
		k.down(func(x ...Mem) { k.Set(x[0], k.Mul(k.Mul(k.Sub(k.Get(x[0]), mean), k.Get(x[1])), factor)) }, "d", "p")
	})
}

// rotate does the butterflies of a block first within vectors, and then between them.
func rotate(k *Kernel) {
	const block = 64
	dst, x, blocks, largest := k.Slice("dst"), k.Slice("x"), k.Len("dst"), k.Zero()
	loop, done := k.Label("block"), k.Label("done")
	k.gp.shiftRight(U8(6), blocks)
	k.Jump(equal, done)
	Label(loop)
	v := make([]Op, block/k.lanes)
	for i := range v {
		v[i] = k.Mul(x.Offset(4*k.lanes*i), k.Const(0.125))
		for gap := 1; gap < k.lanes; gap *= 2 {
			signs := k.Lanes("signs"+string(rune('0'+gap)), func(lane int) uint32 {
				return math.Float32bits(float32(1 - 2*(lane/gap%2)))
			})
			v[i] = k.horner(v[i], signs, k.swapped(v[i], gap))
		}
	}
	for gap := 1; gap < len(v); gap *= 2 {
		for i := range v {
			if j := i | gap; j != i {
				v[i], v[j] = k.Add(v[i], v[j]), k.Sub(v[i], v[j])
			}
		}
	}
	var top Op
	for i := range v {
		k.move(v[i], dst.Offset(4*k.lanes*i))
		if size := k.And(v[i], k.Bits(0x7fffffff)); i == 0 {
			top = size
		} else {
			top = k.Max(top, size)
		}
	}
	k.max(top, largest, largest)
	k.gp.add(U32(4*block), x.Base)
	k.gp.add(U32(4*block), dst.Base)
	k.gp.decrement(blocks)
	k.Jump(unequal, loop)
	Label(done)
	k.Return(k.Fold(k.max, largest))
}
