package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileRows      = 6
	tileSignature = "func(rows, cols, depth int, a *float32, aRow, aStep int, b, c *float32, cRow int, start *float32, startRow int, scales *float32, ahead, aheadStep int)"
)

// A product is the instruction at the heart of a tile. At every precision it
// multiplies 32-bit lanes, which hold one, two or four numbers, into a sum.
type product struct {
	multiplyAdd func(a, b, sum reg.VecPhysical)
	integer     bool
}

func matrices() {
	define("tileFloat32", tileSignature, product{multiplyAdd: func(a, b, sum reg.VecPhysical) { VFMADD231PS(a, b, sum) }}.tile)
	defineFor(avx512, "tileBFloat16", tileSignature, product{multiplyAdd: vdpbf16ps}.tile)
	defineFor(avx512, "tileInt8", tileSignature, product{func(a, b, sum reg.VecPhysical) { VPDPBUSD(b, a, sum) }, true}.tile)

	defineFor(avx512, "pair", "func(dst, low, high []float32)", func(k *Kernel) {
		dst, low, high := k.Slice("dst"), k.Slice("low"), k.Slice("high")
		k.Each(k.Len("dst"), func() {
			l, h := k.Apply(VPADDD, k.Get(low), k.Bits(0x8000)), k.Apply(VPADDD, k.Get(high), k.Bits(0x8000))
			VPSRLD(U8(16), l, l)
			k.Set(dst, k.Apply(VORPS, l, k.And(h, k.Bits(0xffff0000))))
		})
	})
	defineFor(avx512, "quantize", "func(dst, x []float32, largest float32) float32", quantize)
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

// tile emits a version for each number of rows and of vectors, and the jumps to them.
func (p product) tile(k *Kernel) {
	panelVectors, family := 2, reg.S256
	if k.wide() {
		panelVectors, family = 4, reg.S512
	}
	register := func(i int) reg.VecPhysical { return reg.Vector.Lookup(reg.Index(i), family).(reg.VecPhysical) }
	bytes := func(name string) reg.Register {
		r := k.Int(name)
		SHLQ(U8(2), r)
		return r
	}
	rows, cols := k.Int("rows"), k.Int("cols")
	for height := tileRows; height > 0; height-- {
		for width := panelVectors; width > 0; width-- {
			other := fmt.Sprintf("not%dx%d", height, width)
			CMPQ(rows, Imm(uint64(height)))
			JNE(LabelRef(other))
			CMPQ(cols, Imm(uint64((width-1)*k.lanes)))
			JLE(LabelRef(other))

			sum := func(i, j int) reg.VecPhysical { return register(i*panelVectors + j) }
			column := func(j int) reg.VecPhysical { return register(tileRows*panelVectors + j) }
			spare := func(i int) reg.VecPhysical { return column(panelVectors + i%2) }
			each := func(do func(i, j int)) {
				for i := range height {
					for j := range width {
						do(i, j)
					}
				}
			}
			vector, panelRow := 4*k.lanes, 4*k.lanes*panelVectors
			b := Mem{Base: k.Int("b")}
			if p.integer { // an integer panel starts with each column's scale and first sum
				each(func(i, j int) { VMOVUPS(b.Offset(panelRow+j*vector), sum(i, j)) })
				ADDQ(U32(2*panelRow), b.Base)
			} else {
				each(func(i, j int) { VXORPS(sum(i, j), sum(i, j), sum(i, j)) })
			}

			far := height >= tileRows/2 // a lower tile has no time to spare for prefetching
			var ahead, aheadStep reg.Register
			if far {
				k.prefetchTile(height, width)
				ahead, aheadStep = bytes("ahead"), k.Int("aheadStep")
				ADDQ(k.Int("b"), ahead)
			}
			top, bottom, aRow, aStep, depth := k.Int("a"), GP64(), bytes("aRow"), bytes("aStep"), k.Int("depth")
			LEAQ(Mem{Base: top, Index: aRow, Scale: 2}, bottom)
			ADDQ(aRow, bottom)
			loop := k.Label("step")
			Label(loop)
			for j := range width {
				VMOVUPS(b.Offset(j*vector), column(j))
			}
			for i := range height {
				a := Mem{Base: []reg.Register{top, bottom}[i/3]}
				if i%3 > 0 {
					a = a.Idx(aRow, uint8(i%3))
				}
				VBROADCASTSS(a, spare(i))
				for j := range width {
					p.multiplyAdd(spare(i), column(j), sum(i, j))
				}
			}
			if far {
				PREFETCHT1(Mem{Base: ahead})
				PREFETCHT1(Mem{Base: ahead, Index: aheadStep, Scale: 1})
				LEAQ(Mem{Base: ahead, Index: aheadStep, Scale: 2}, ahead)
			}
			ADDQ(aStep, top)
			if height > 3 {
				ADDQ(aStep, bottom)
			}
			ADDQ(U32(panelRow), b.Base)
			DECQ(depth)
			JNZ(LabelRef(loop))

			if p.integer {
				columnScales, rowScales := Mem{Base: k.Int("b")}, Mem{Base: k.Int("scales")}
				each(func(i, j int) {
					VCVTDQ2PS(sum(i, j), sum(i, j))
					VMULPS(columnScales.Offset(j*vector), sum(i, j), sum(i, j))
					VMULPS_BCST(rowScales.Offset(4*i), sum(i, j), sum(i, j))
				})
			}

			c, cRow, start, startRow := Mem{Base: k.Int("c")}, bytes("cRow"), Mem{Base: k.Int("start")}, bytes("startRow")
			store := func(lastMask reg.Register) {
				each(func(i, j int) {
					if j < width-1 || lastMask == nil {
						VADDPS(start.Offset(j*vector), sum(i, j), sum(i, j))
						VMOVUPS(sum(i, j), c.Offset(j*vector))
					} else {
						k.Read(start.Offset(j*vector), lastMask, spare(0))
						VADDPS(spare(0), sum(i, j), sum(i, j))
						k.Write(sum(i, j), lastMask, c.Offset(j*vector))
					}
					if j == width-1 && i < height-1 {
						ADDQ(cRow, c.Base)
						ADDQ(startRow, start.Base)
					}
				})
				VZEROUPPER()
				RET()
			}
			mask := reg.Register(reg.K1)
			if !k.wide() { // masked stores are slow before AVX-512, so full tiles do without
				partial := k.Label("partial")
				CMPQ(cols, Imm(uint64(width*k.lanes)))
				JNE(LabelRef(partial))
				store(nil)
				Label(partial)
				mask = spare(1)
			}
			SUBQ(Imm(uint64((width-1)*k.lanes)), cols)
			k.FirstLanes(cols, mask)
			store(mask)
			Label(other)
		}
	}
}

// prefetchTile asks for the lines of c, so that they have come when a deep tile ends.
func (k *Kernel) prefetchTile(height, width int) {
	shallow := k.Label("shallow")
	CMPQ(k.Int("depth"), Imm(90))
	JL(LabelRef(shallow))
	c, cRow := Mem{Base: k.Int("c")}, k.Int("cRow")
	for range height {
		for at := 0; at < 4*k.lanes*width; at += 64 {
			PREFETCHT0(c.Offset(at))
		}
		LEAQ(c.Idx(cRow, 4), c.Base)
	}
	Label(shallow)
}

func quantize(k *Kernel) {
	x, n := k.Slice("x"), k.Len("x")
	step := k.Mul(k.Max(k.Const(1e-20), k.Scalar("largest")), k.Const(1.0/127))
	dst, factor := k.Slice("dst"), k.Div(k.Const(1), step)
	k.Each(n, func() {
		v := k.MulAdd(k.Get(x), factor, k.Const(128))
		VCVTPS2DQ(v, v)
		if k.mask == nil {
			VPMOVDB(v, dst.Idx(k.index, 1))
		} else {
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
