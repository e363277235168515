package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func arithmetic() {
	binary := func(name string, f func(k *Kernel, a, b Op) Op) {
		define(name, "func(dst, a, b []float32)", func(k *Kernel) {
			dst, a, b := k.Slice("dst"), k.Slice("a"), k.Slice("b")
			k.Each(k.Len("dst"), func() { k.Set(dst, f(k, k.Get(a), k.Get(b))) })
		})
	}
	binary("add", (*Kernel).Add)
	binary("mul", (*Kernel).Mul)
	binary("maximum", (*Kernel).Max)

	define("addAhead", "func(dst, x, next []float32)", func(k *Kernel) {
		dst, x, next := k.Slice("dst"), k.Slice("x"), k.Slice("next")
		k.Each(k.Len("dst"), func() {
			k.prefetch(next.Idx(k.index, 4))
			k.Set(dst, k.Add(k.Get(dst), k.Get(x)))
		})
	})
	define("prefetch", "func(x []float32)", func(k *Kernel) {
		x := k.Slice("x")
		k.Each(k.Len("x"), func() { k.prefetch(x.Idx(k.index, 4)) })
	})
	define("mulAdd", "func(dst, a, b []float32)", func(k *Kernel) {
		dst, a, b := k.Slice("dst"), k.Slice("a"), k.Slice("b")
		k.Each(k.Len("dst"), func() { k.Accumulate(dst, k.Get(a), k.Get(b)) })
	})
	define("axpy", "func(dst []float32, a float32, x []float32)", func(k *Kernel) {
		dst, a, x := k.Slice("dst"), k.Scalar("a"), k.Slice("x")
		k.Each(k.Len("dst"), func() { k.Accumulate(dst, a, k.Get(x)) })
	})
	define("scale", "func(dst []float32, a float32, x []float32)", func(k *Kernel) {
		dst, a, x := k.Slice("dst"), k.Scalar("a"), k.Slice("x")
		k.Each(k.Len("dst"), func() { k.Set(dst, k.Mul(a, k.Get(x))) })
	})
	define("dot", "func(a, b []float32) float32", func(k *Kernel) {
		a, b, sum := k.Slice("a"), k.Slice("b"), k.Zero()
		k.Each(k.Len("a"), func() { k.mulAdd(k.Get(a), k.Get(b), sum) })
		k.Return(k.Fold(k.add, sum))
	})
	define("distance", "func(a, b []float32) float32", func(k *Kernel) {
		a, b, sum := k.Slice("a"), k.Slice("b"), k.Zero()
		k.Each(k.Len("a"), func() {
			d := k.Sub(k.Get(a), k.Get(b))
			k.mulAdd(d, d, sum)
		})
		k.Return(k.Fold(k.add, sum))
	})
	define("sum", "func(dst []float32, rows [][]float32)", func(k *Kernel) {
		const sliceSize = 24
		dst, rows, count := k.Slice("dst"), k.Slice("rows"), k.Len("rows")
		k.gp.times(U8(sliceSize), count, count)
		k.Each(k.Len("dst"), func() {
			total, at, row, next := k.Zero(), GP64(), GP64(), k.Label("row")
			k.gp.xor(at, at)
			Label(next)
			k.gp.move(rows.Idx(at, 1), row)
			k.add(k.Get(Mem{Base: row}), total, total)
			k.gp.add(U8(sliceSize), at)
			k.gp.compare(at, count)
			k.Jump(less, next)
			k.Set(dst, total)
		})
	})
	define("maximumGrad", "func(dx, dy, x, y []float32)", func(k *Kernel) {
		dx, dy, x, y := k.Slice("dx"), k.Slice("dy"), k.Slice("x"), k.Slice("y")
		k.Each(k.Len("dx"), func() {
			left := k.Get(dy)
			taken := k.Where(k.Get(x), equal, k.Get(y), left)
			k.Set(dx, k.Add(k.Get(dx), taken))
			k.Set(dy, k.Sub(left, taken))
		})
	})
}
