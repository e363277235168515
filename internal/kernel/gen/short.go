package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are as in short.go of package kernel, which explains short sums.
const (
	groupLanes            = 4
	leftLanes             = 2 + groupLanes
	multiplesAt, levelsAt = 4, 8 // bytes into a leftGroup
)

func shortSums() {
	defineFor(avx2, "tileShortSums", tileSignature, product{sums: (*tile).shortSums, integer: true}.tiles)
	defineFor(avx2, "unsign", "func(panel []float32) float32", unsign)
	defineFor(avx2, "reach", "func(dst, x []float32, normWeight float32) float32", reach)
	defineFor(avx2, "quantizeGroups", "func(dst, x, reaches []float32, factor float32)", quantizeGroups)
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

	products := []Op{product, a} // the second is the last use of a
	t.loop(groupLanes, leftLanes, func() {
		for step := range groupLanes {
			t.loadColumns(step)
			for i := range t.height {
				across := func(do func(j int, sum Op)) {
					for j := range t.width {
						do(j, t.sum(i, j))
					}
				}
				first := t.sum(i, t.width-1)
				if step == 0 {
					VBROADCASTSS(t.a(i), first)
				}
				VBROADCASTSS(t.a(i).Offset(levelsAt+4*step), a)
				across(func(j int, _ Op) { VPMADDUBSW(a, t.column(j), products[j]) })
				if step == 0 {
					across(func(j int, sum Op) { VPADDW(products[j], first, sum) })
				} else {
					across(func(j int, sum Op) { VPADDW(products[j], sum, sum) })
				}
				if step == groupLanes-1 { // a row is widened while the next ones multiply
					VBROADCASTSS(t.a(i).Offset(multiplesAt), a)
					across(func(_ int, sum Op) { VPMADDWD(a, sum, sum) })
					across(func(j int, sum Op) { VPADDD(total(i, j), sum, sum) })
					across(func(j int, sum Op) { VMOVUPS(sum, total(i, j)) })
				}
			}
		}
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

// foldPairs combines the even lanes of x into lanes 0 and 2, and the odd into 1 and 3.
func (k *Kernel) foldPairs(instruction func(...Op), x Op) reg.Register {
	folded, other := XMM(), XMM()
	VEXTRACTF128(U8(1), x, other)
	instruction(other, x.(reg.VecVirtual).AsX(), folded)
	VPERMILPS(U8(0x4e), folded, other)
	instruction(other, folded, folded)
	return folded
}

func reach(k *Kernel) {
	dst, weight, largest := k.Slice("dst"), k.Scalar("normWeight").(reg.VecVirtual).AsX(), k.Zero().(reg.VecVirtual).AsX()
	k.every(4*groupLanes, "x", func(x Mem) {
		low, high := k.And(x, k.Bits(0x7fffffff)), k.And(x.Offset(4*k.lanes), k.Bits(0x7fffffff))
		even, odd := k.Vector(), k.Vector()
		VSHUFPS(U8(0x88), high, low, even)
		VSHUFPS(U8(0xdd), high, low, odd)
		pairs, size := k.foldPairs(VMAXPS, k.Add(even, odd)), k.foldPairs(VADDPS, k.MulAdd(even, even, k.Mul(odd, odd)))
		VSQRTPS(size, size)
		VMULPS(weight, size, size)
		VMAXPS(pairs, size, size)
		VMAXPS(size, largest, largest)
		VMOVLPS(size, dst)
		ADDQ(U8(8), dst.Base)
	})
	other := XMM()
	VMOVSHDUP(largest, other)
	VMAXPS(other, largest, largest)
	k.Return(largest)
}

func quantizeGroups(k *Kernel) {
	const up = U8(2)
	dst, reaches, factor := k.Slice("dst"), k.Slice("reaches"), k.Scalar("factor")
	perLevel := k.Mul(factor, k.Const(1.0/127))
	k.every(4*groupLanes, "x", func(x Mem) {
		multiples := k.Vector()
		VBROADCASTSD(reaches, multiples)
		VROUNDPS(up, k.Mul(multiples, perLevel), multiples)
		VMAXPS(k.Const(1), multiples, multiples)
		own := k.Div(factor, multiples)
		VUNPCKLPS(own, own, own)
		low, high := k.Mul(own, x), k.Mul(own, x.Offset(4*k.lanes))
		VCVTPS2DQ(low, low)
		VCVTPS2DQ(high, high)
		words, upper, levels := k.Apply(VPACKSSDW, low, high).(reg.VecVirtual), XMM(), XMM()
		VEXTRACTI128(U8(1), words, upper)
		VPACKSSWB(upper, words.AsX(), levels)
		VPSHUFD(U8(0xd8), levels, levels)
		VMOVUPS(levels, dst.Offset(levelsAt))

		head := k.foldPairs(VPADDW, words)       // packing left a pair of numbers in each lane
		VPMADDWD(k.Bits(0xff80ff80), head, head) // times −128
		VCVTPS2DQ(multiples.AsX(), upper)
		VPUNPCKLQDQ(upper, head, head)
		VPSHUFB(table("lowWords", 4, func(i int) uint32 { return 0x05040100 + 0x08080808*uint32(i) }), head, head)
		VMOVQ(head, dst)
		ADDQ(U8(8), reaches.Base)
		ADDQ(U8(4*leftLanes), dst.Base)
	})
}
