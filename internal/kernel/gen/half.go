package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// halvedMask is AVX2's mask for an even number of 16-bit elements.
func (k *Kernel) halvedMask() Op {
	mask := XMM()
	VEXTRACTI128(U8(1), k.mask, mask)
	VPACKSSDW(mask, k.mask.(reg.VecVirtual).AsX(), mask)
	return mask
}

func halves() {
	define("halve", "func(dst, x []float32)", func(k *Kernel) {
		const toNearest = U8(0)
		dst, x := k.Slice("dst"), k.Slice("x")
		k.Each(k.Len("x"), func() {
			switch {
			case k.mask == nil:
				VCVTPS2PH(toNearest, k.Get(x), dst.Idx(k.index, 2))
			case k.wide():
				VCVTPS2PH(toNearest, k.Get(x), k.mask, dst.Idx(k.index, 2))
			default:
				packed := XMM()
				VCVTPS2PH(toNearest, k.Get(x), packed)
				VMASKMOVPS(packed, k.halvedMask(), dst.Idx(k.index, 2))
			}
		})
	})
	define("addHalvesAhead", "func(dst, x, next []float32)", func(k *Kernel) {
		dst, x, next := k.Slice("dst"), k.Slice("x"), k.Slice("next")
		k.Each(k.Len("dst"), func() {
			PREFETCHT0(next.Idx(k.index, 2))
			v := k.Vector()
			switch {
			case k.mask == nil:
				VCVTPH2PS(x.Idx(k.index, 2), v)
			case k.wide():
				VCVTPH2PS_Z(x.Idx(k.index, 2), k.mask, v)
			default:
				packed := XMM()
				VMASKMOVPS(x.Idx(k.index, 2), k.halvedMask(), packed)
				VCVTPH2PS(packed, v)
			}
			k.Set(dst, k.Add(k.Get(dst), v))
		})
	})
}
