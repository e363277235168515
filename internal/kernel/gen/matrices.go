package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func matrices() {
	define("tileFloat32", tileSignature, byInstruction(func(a, b, sum reg.VecPhysical) { VFMADD231PS(a, b, sum) }, false).tiles)
	defineFor(avx512, "tileBFloat16", tileSignature, byInstruction(vdpbf16ps, false).tiles)
	defineFor(avx512, "tileInt8", tileSignature, byInstruction(func(a, b, sum reg.VecPhysical) { VPDPBUSD(b, a, sum) }, true).tiles)

	defineFor(avx512, "pair", "func(dst, low, high []float32)", func(k *Kernel) {
		dst, low, high := k.Slice("dst"), k.Slice("low"), k.Slice("high")
		k.Each(k.Len("dst"), func() {
			l, h := k.Apply(VPADDD, k.Get(low), k.Bits(0x8000)), k.Apply(VPADDD, k.Get(high), k.Bits(0x8000))
			VPSRLD(U8(16), l, l)
			k.Set(dst, k.Apply(VORPS, l, k.And(h, k.Bits(0xffff0000))))
		})
	})
	define("quantize", "func(dst, x []float32, largest float32) float32", quantize)
	define("magnitude", "func(x []float32) float32", func(k *Kernel) {
		x, largest := k.Slice("x"), k.Zero()
		k.Each(k.Len("x"), func() { VMAXPS(k.And(k.Get(x), k.Bits(0x7fffffff)), largest, largest) })
		k.Return(k.Fold(VMAXPS, largest))
	})
	define("transposeBlock", "func(dst *float32, dstRow int, src *float32, srcRow int)", transposeBlock)
}

// vdpbf16ps is encoded here because Go's assembler lacks it: EVEX.512.F3.0F38.W0 52 /r.
func vdpbf16ps(a, b, sum reg.VecPhysical) {
	r, v, m := uint32(sum.PhysicalIndex()), uint32(b.PhysicalIndex()), uint32(a.PhysicalIndex())
	p0 := ^r>>3&1<<7 | ^m>>4&1<<6 | ^m>>3&1<<5 | ^r>>4&1<<4 | 2
	p1 := ^v&15<<3 | 1<<2 | 2
	p2 := 2<<5 | ^v>>4&1<<3
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(0x62 | p0<<8 | p1<<16 | p2<<24)}})
	Instruction(&ir.Instruction{Opcode: "WORD", Operands: []Op{U16(0x52 | (0xc0|r&7<<3|m&7)<<8)}})
}

func quantize(k *Kernel) {
	x, n := k.Slice("x"), k.Len("x")
	step := k.Mul(k.Max(k.Const(1e-20), k.Scalar("largest")), k.Const(1.0/127))
	dst, factor := k.Slice("dst"), k.Div(k.Const(1), step)
	k.Each(n, func() {
		v := k.MulAdd(k.Get(x), factor, k.Const(128))
		VCVTPS2DQ(v, v)
		switch {
		case !k.wide(): // it writes whole lanes
			levels := XMM()
			VEXTRACTI128(U8(1), v, levels)
			VPACKSSDW(levels, v.(reg.VecVirtual).AsX(), levels)
			if VPACKUSWB(levels, levels, levels); k.mask == nil {
				VMOVQ(levels, dst.Idx(k.index, 1))
				return
			}
			mask := XMM() // of elements 0 and 4, each the first of a lane
			VEXTRACTI128(U8(1), k.mask, mask)
			VINSERTPS(U8(0x1c), mask, k.mask.(reg.VecVirtual).AsX(), mask)
			VMASKMOVPS(levels, mask, dst.Idx(k.index, 1))
		case k.mask == nil:
			VPMOVDB(v, dst.Idx(k.index, 1))
		default:
			VPMOVDB(v, k.mask, dst.Idx(k.index, 1))
		}
	})
	k.Return(step.(reg.VecVirtual).AsX())
}

// transposeBlock turns 8×8 values, by interleaving ever larger pieces of rows.
func transposeBlock(k *Kernel) {
	k.isa = avx2
	src, srcRow, dst, dstRow := Mem{Base: k.Int("src")}, k.Int("srcRow"), Mem{Base: k.Int("dst")}, k.Int("dstRow")
	rows := make([]Op, 8)
	for i := range rows {
		rows[i] = k.Copy(src)
		LEAQ(src.Idx(srcRow, 4), src.Base)
	}
	halves := func(which U8) func(...Op) { return func(o ...Op) { VPERM2F128(which, o[0], o[1], o[2]) } }
	for stage, pick := range [][2]func(...Op){{VUNPCKLPS, VUNPCKHPS}, {VUNPCKLPD, VUNPCKHPD}, {halves(0x20), halves(0x31)}} {
		for i := range rows {
			if j := i | 1<<stage; j != i {
				rows[i], rows[j] = k.Apply(pick[0], rows[i], rows[j]), k.Apply(pick[1], rows[i], rows[j])
			}
		}
	}
	for _, i := range []int{0, 2, 1, 3, 4, 6, 5, 7} {
		VMOVUPS(rows[i], dst)
		LEAQ(dst.Idx(dstRow, 4), dst.Base)
	}
}
