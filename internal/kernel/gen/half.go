package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func halves() {
	defineFor(avx512, "halve", "func(dst, x []float32)", func(k *Kernel) {
		const toNearest = U8(0)
		dst, x := k.Slice("dst"), k.Slice("x")
		k.Each(k.Len("x"), func() {
			if k.mask == nil {
				VCVTPS2PH(toNearest, k.Get(x), dst.Idx(k.index, 2))
			} else {
				VCVTPS2PH(toNearest, k.Get(x), k.mask, dst.Idx(k.index, 2))
			}
		})
	})
	defineFor(avx512, "addHalvesAhead", "func(dst, x, next []float32)", func(k *Kernel) {
		dst, x, next := k.Slice("dst"), k.Slice("x"), k.Slice("next")
		k.Each(k.Len("dst"), func() {
			PREFETCHT0(next.Idx(k.index, 2))
			v := k.Vector()
			if k.mask == nil {
				VCVTPH2PS(x.Idx(k.index, 2), v)
			} else {
				VCVTPH2PS_Z(x.Idx(k.index, 2), k.mask, v)
			}
			k.Set(dst, k.Add(k.Get(dst), v))
		})
	})
}
