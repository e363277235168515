package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// groupLanes is as in short.go of package kernel, which explains short sums.
const groupLanes = 4

func shortSums() {
	defineFor(avx2, "tileShortSums", tileSignature, product{sums: (*tile).shortSums, integer: true}.tiles)
	defineFor(avx2, "unsign", "func(panel []float32) float32", unsign)
	defineFor(avx2, "reach", "func(x []float32, normWeight float32) float32", reach)
	defineFor(avx2, "quantizeGroups", "func(dst, x []float32, largest float32) float32", quantizeGroups)
}

// shortSums fills the registers with 16-bit sums, so the 32-bit ones are on the stack.
func (t *tile) shortSums() {
	if t.local == nil {
		t.local = new(AllocLocal((tileRows*t.panelVectors + 1) * t.vector))
	}
	totals := Mem{Base: GP64()}
	LEAQ(t.local.Offset(t.vector), totals.Base)
	ANDQ(I8(-int8(t.vector)), totals.Base)
	total := func(i, j int) Mem { return totals.Offset((i*t.panelVectors + j) * t.vector) }
	a, product := t.spare(0), t.spare(1)
	VXORPS(a, a, a)
	t.each(func(i, j int) { VMOVUPS(a, total(i, j)) })
	ADDQ(U32(2*t.panelRow), t.b.Base)

	t.loop(groupLanes, 1+groupLanes, func() {
		for step := range groupLanes {
			t.loadColumns(step)
			for i := range t.height {
				if step == 0 {
					VBROADCASTSS(t.a(i), t.sum(i, t.width-1))
				}
				VBROADCASTSS(t.a(i).Offset(4*(1+step)), a)
				for j := range t.width {
					VPMADDUBSW(a, t.column(j), product)
					if step == 0 {
						VPADDW(product, t.sum(i, t.width-1), t.sum(i, j))
					} else {
						VPADDW(product, t.sum(i, j), t.sum(i, j))
					}
				}
			}
		}
		VMOVUPS(t.Bits(0x00010001), a)
		t.each(func(i, j int) {
			VPMADDWD(a, t.sum(i, j), t.sum(i, j))
			VPADDD(total(i, j), t.sum(i, j), t.sum(i, j))
			VMOVUPS(t.sum(i, j), total(i, j))
		})
	})
}

// every runs body on each of a slice's blocks of this many elements. There is at least one.
func (k *Kernel) every(elements int, slice string, body func(block Mem)) {
	block, left, loop := k.Slice(slice), k.Len(slice), k.Label("block")
	Label(loop)
	body(block)
	ADDQ(U32(4*elements), block.Base)
	SUBQ(U32(elements), left)
	JG(LabelRef(loop))
}

// shuffled is x with the four lanes of each half in another order.
func (k *Kernel) shuffled(order U8, x Op) Op {
	v := k.Vector()
	VPERMILPS(order, x, v)
	return v
}

func unsign(k *Kernel) {
	const panel = 16
	largest := k.Zero()
	k.every(groupLanes*panel, "panel", func(rows Mem) {
		for column := 0; column < panel; column += k.lanes {
			var pairs [groupLanes]Op
			for i := range pairs {
				at, size := rows.Offset(4*(i*panel+column)), k.Vector()
				VPABSB(at, size)
				VMOVUPS(k.Apply(VXORPS, at, k.Bits(0x80808080)), at)
				pairs[i] = k.Apply(VPMADDUBSW, size, size)
			}
			VPMAXUW(k.Apply(VPAVGW, k.Apply(VPAVGW, pairs[0], pairs[1]), k.Apply(VPAVGW, pairs[2], pairs[3])), largest, largest)
		}
	})
	low := k.And(largest, k.Bits(0xffff))
	VPSRLD(U8(16), largest, largest)
	VPMAXSD(low, largest, largest)
	VCVTDQ2PS(largest, largest)
	k.Return(k.Fold(VMAXPS, k.Mul(largest, k.Const(groupLanes))))
}

func reach(k *Kernel) {
	pairs, squares := k.Zero(), k.Zero()
	k.every(4*groupLanes, "x", func(x Mem) {
		low, high := k.And(x, k.Bits(0x7fffffff)), k.And(x.Offset(4*k.lanes), k.Bits(0x7fffffff))
		even, odd, swapped := k.Vector(), k.Vector(), k.Vector()
		VSHUFPS(U8(0x88), high, low, even)
		VSHUFPS(U8(0xdd), high, low, odd)
		VMAXPS(k.Add(even, odd), pairs, pairs)
		sums := k.MulAdd(even, even, k.Mul(odd, odd))
		sums = k.Add(sums, k.shuffled(0x4e, sums))
		VPERM2F128(U8(1), sums, sums, swapped)
		VMAXPS(k.Add(sums, swapped), squares, squares)
	})
	VSQRTPS(squares, squares)
	k.Return(k.Fold(VMAXPS, k.Max(pairs, k.Mul(squares, k.Scalar("normWeight")))))
}

func quantizeGroups(k *Kernel) {
	step := k.Mul(k.Max(k.Const(1e-15), k.Scalar("largest")), k.Const(1.0/127))
	dst, factor := k.Slice("dst"), k.Div(k.Const(1), step)
	k.every(4*groupLanes, "x", func(x Mem) {
		low, high := k.Mul(factor, x), k.Mul(factor, x.Offset(4*k.lanes))
		VCVTPS2DQ(low, low)
		VCVTPS2DQ(high, high)
		words, upper, levels := k.Apply(VPACKSSDW, low, high).(reg.VecVirtual), XMM(), XMM()
		VEXTRACTI128(U8(1), words, upper)
		VPACKSSWB(upper, words.AsX(), levels)
		VPSHUFD(U8(0xd8), levels, levels)
		VMOVUPS(levels, dst.Offset(4))

		// Packing left a pair for each of the two sums in every 64 bits.
		sums := XMM()
		VPADDW(upper, words.AsX(), sums)
		VPSHUFD(U8(0x4e), sums, upper)
		VPADDW(upper, sums, sums)
		VPMADDWD(k.Bits(0xff80ff80), sums, sums) // times −128
		VPSHUFLW(U8(0x08), sums, sums)
		VMOVSS(sums, dst)
		ADDQ(U8(4*(1+groupLanes)), dst.Base)
	})
	k.Return(step.(reg.VecVirtual).AsX())
}
