package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileRows      = 6
	tileSignature = "func(rows, cols, depth int, a *float32, aRow, aStep int, b, c *float32, cRow int, start *float32, startRow int, scales *float32, ahead, aheadStep int)"
)

// A product is the heart of a tile, which leaves its sums in registers. An
// integer panel starts with a row of the columns' scales and one of first sums.
type product struct {
	sums    func(t *tile)
	integer bool
}

// byInstruction is the product of an instruction that multiplies 32-bit lanes,
// which hold one, two or four numbers, into a sum.
func byInstruction(multiplyAdd func(a, b, sum reg.VecPhysical), integer bool) product {
	return product{func(t *tile) {
		if integer {
			t.each(func(i, j int) { VMOVUPS(t.b.Offset(t.panelRow+j*t.vector), t.sum(i, j)) })
			ADDQ(U32(2*t.panelRow), t.b.Base)
		} else {
			t.each(func(i, j int) { VXORPS(t.sum(i, j), t.sum(i, j), t.sum(i, j)) })
		}
		t.loop(1, 1, func() {
			t.loadColumns(0)
			for i := range t.height {
				VBROADCASTSS(t.a(i), t.spare(i))
				for j := range t.width {
					multiplyAdd(t.spare(i), t.column(j), t.sum(i, j))
				}
			}
		})
	}, integer}
}

// tile emits the version for one number of rows and of vectors.
type tile struct {
	*Kernel
	height, width    int
	panelVectors     int
	vector, panelRow int // in bytes

	b                 Mem
	top, bottom, aRow reg.Register // rows 0 and 3 of a, and the bytes between rows
	local             *Mem         // the function's memory on the stack, if any
}

// tiles emits each version, and the jumps to them.
func (p product) tiles(k *Kernel) {
	t := &tile{Kernel: k, panelVectors: 2, vector: 4 * k.lanes}
	if k.wide() {
		t.panelVectors = 4
	}
	t.panelRow = t.vector * t.panelVectors
	rows, cols := k.Int("rows"), k.Int("cols")
	for t.height = tileRows; t.height > 0; t.height-- {
		for t.width = t.panelVectors; t.width > 0; t.width-- {
			other := fmt.Sprintf("not%dx%d", t.height, t.width)
			CMPQ(rows, Imm(uint64(t.height)))
			JNE(LabelRef(other))
			CMPQ(cols, Imm(uint64((t.width-1)*k.lanes)))
			JLE(LabelRef(other))
			t.b = Mem{Base: k.Int("b")}
			if p.sums(t); p.integer {
				t.scale()
			}
			t.store(cols)
			Label(other)
		}
	}
}

func (t *tile) physical(i int) reg.VecPhysical {
	family := reg.S256
	if t.wide() {
		family = reg.S512
	}
	return reg.Vector.Lookup(reg.Index(i), family).(reg.VecPhysical)
}

func (t *tile) sum(i, j int) reg.VecPhysical { return t.physical(i*t.panelVectors + j) }
func (t *tile) column(j int) reg.VecPhysical { return t.sum(tileRows, j) }
func (t *tile) spare(i int) reg.VecPhysical  { return t.column(t.panelVectors + i%2) }

// a is the present lane of a row of the left factor.
func (t *tile) a(i int) Mem {
	a := Mem{Base: []reg.Register{t.top, t.bottom}[i/3]}
	if i%3 > 0 {
		a = a.Idx(t.aRow, uint8(i%3))
	}
	return a
}

func (t *tile) loadColumns(step int) {
	for j := range t.width {
		VMOVUPS(t.b.Offset(step*t.panelRow+j*t.vector), t.column(j))
	}
}

func (t *tile) each(do func(i, j int)) {
	for i := range t.height {
		for j := range t.width {
			do(i, j)
		}
	}
}

// bytes loads a parameter that counts lanes, times a factor.
func (t *tile) bytes(name string, factor int) reg.Register {
	r := t.Int(name)
	if factor == 1 {
		SHLQ(U8(2), r)
	} else {
		IMUL3Q(U8(4*factor), r, r)
	}
	return r
}

// loop runs body down the depth. Each round takes so many rows of the panel, and lanes of a.
func (t *tile) loop(steps, lanes int, body func()) {
	far := t.height >= tileRows/2 // a lower tile has no time to spare for prefetching
	var ahead, aheadStep reg.Register
	if far {
		t.prefetch()
		if ahead, aheadStep = t.bytes("ahead", 1), t.Int("aheadStep"); steps > 1 {
			IMUL3Q(U8(steps), aheadStep, aheadStep)
		}
		ADDQ(t.Int("b"), ahead)
	}
	t.top, t.bottom, t.aRow = t.Int("a"), GP64(), t.bytes("aRow", 1)
	aStep, depth := t.bytes("aStep", lanes), t.Int("depth")
	LEAQ(Mem{Base: t.top, Index: t.aRow, Scale: 2}, t.bottom)
	ADDQ(t.aRow, t.bottom)
	loop := t.Label("step")
	Label(loop)
	if body(); far {
		PREFETCHT1(Mem{Base: ahead})
		PREFETCHT1(Mem{Base: ahead, Index: aheadStep, Scale: 1})
		LEAQ(Mem{Base: ahead, Index: aheadStep, Scale: 2}, ahead)
	}
	ADDQ(aStep, t.top)
	if t.height > 3 {
		ADDQ(aStep, t.bottom)
	}
	ADDQ(U32(steps*t.panelRow), t.b.Base)
	if steps == 1 {
		DECQ(depth)
		JNZ(LabelRef(loop))
	} else {
		SUBQ(U8(steps), depth)
		JG(LabelRef(loop))
	}
}

// prefetch asks for the lines of c, so that they have come when a deep tile ends.
func (t *tile) prefetch() {
	shallow := t.Label("shallow")
	CMPQ(t.Int("depth"), Imm(90))
	JL(LabelRef(shallow))
	c, cRow := Mem{Base: t.Int("c")}, t.Int("cRow")
	for range t.height {
		for at := 0; at < t.vector*t.width; at += 64 {
			PREFETCHT0(c.Offset(at))
		}
		LEAQ(c.Idx(cRow, 4), c.Base)
	}
	Label(shallow)
}

// scale turns integer sums into float32.
func (t *tile) scale() {
	columnScales, rowScales := Mem{Base: t.Int("b")}, Mem{Base: t.Int("scales")}
	t.each(func(i, j int) {
		sum := t.sum(i, j)
		VCVTDQ2PS(sum, sum)
		VMULPS(columnScales.Offset(j*t.vector), sum, sum)
		if t.wide() {
			VMULPS_BCST(rowScales.Offset(4*i), sum, sum)
			return
		}
		if j == 0 {
			VBROADCASTSS(rowScales.Offset(4*i), t.spare(0))
		}
		VMULPS(t.spare(0), sum, sum)
	})
}

// store writes start plus the sums to c, and returns.
func (t *tile) store(cols reg.Register) {
	c, cRow, start, startRow := Mem{Base: t.Int("c")}, t.bytes("cRow", 1), Mem{Base: t.Int("start")}, t.bytes("startRow", 1)
	store := func(lastMask reg.Register) {
		t.each(func(i, j int) {
			if sum := t.sum(i, j); j < t.width-1 || lastMask == nil {
				VADDPS(start.Offset(j*t.vector), sum, sum)
				VMOVUPS(sum, c.Offset(j*t.vector))
			} else {
				t.Read(start.Offset(j*t.vector), lastMask, t.spare(0))
				VADDPS(t.spare(0), sum, sum)
				t.Write(sum, lastMask, c.Offset(j*t.vector))
			}
			if j == t.width-1 && i < t.height-1 {
				ADDQ(cRow, c.Base)
				ADDQ(startRow, start.Base)
			}
		})
		VZEROUPPER()
		RET()
	}
	mask := reg.Register(reg.K1)
	if !t.wide() { // masked stores are slow before AVX-512, so full tiles do without
		partial := t.Label("partial")
		CMPQ(cols, Imm(uint64(t.width*t.lanes)))
		JNE(LabelRef(partial))
		store(nil)
		Label(partial)
		mask = t.spare(1)
	}
	SUBQ(Imm(uint64((t.width-1)*t.lanes)), cols)
	t.FirstLanes(cols, mask)
	store(mask)
}
