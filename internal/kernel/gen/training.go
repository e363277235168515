package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

func training() {
	define("adam", "func(w, mean, square, grad []float32, gradScale, rate, keep float32)", func(k *Kernel) {
		w, mean, square, grad := k.Slice("w"), k.Slice("mean"), k.Slice("square"), k.Slice("grad")
		gradScale, rate, keep := k.Scalar("gradScale"), k.Scalar("rate"), k.Scalar("keep")
		k.Each(k.Len("w"), func() {
			g, m, v := k.Mul(gradScale, k.Get(grad)), k.Get(mean), k.Get(square)
			m = k.MulAdd(k.Sub(g, m), k.Const(1-0.9), m)
			v = k.MulAdd(k.Sub(k.Mul(g, g), v), k.Const(1-0.999), v)
			k.Set(mean, m)
			k.Set(square, v)
			root := k.Map(k.sqrt, v)
			k.Set(w, k.MulSub(rate, k.Div(m, k.Add(root, k.Const(1e-8))), k.Mul(keep, k.Get(w))))
		})
	})
	define("dropout", "func(dst []float32, seed uint32, keep float32)", func(k *Kernel) {
		dst, keep := k.Slice("dst"), k.Scalar("keep")
		counter, kept := k.Apply(k.addInts, k.Scalar("seed"), k.Iota()), k.Div(k.Const(1), keep)
		threshold := k.Mul(keep, k.Const(1<<24))
		shift := func(x Op, bits U8) Op { return k.Apply(func(o ...Op) { k.shiftRight(bits, o[1], o[2]) }, x, nil) }
		k.Each(k.Len("dst"), func() {
			x := counter
			for _, factor := range []uint32{0x85ebca6b, 0xc2b2ae35} {
				x = k.Apply(k.mulInts, k.Apply(k.xor, x, shift(x, 15)), k.Bits(factor))
			}
			x = shift(x, 8)
			k.toFloats(x, x)
			k.Set(dst, k.Where(x, less, threshold, kept))
			k.addInts(k.Bits(uint32(k.lanes)), counter, counter)
		})
	})
}
