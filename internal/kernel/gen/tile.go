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

// factors says what the lanes of a left factor hold.
type factors int

const (
	floats      factors = iota
	offsetBytes         // plus 128, which the first sums take away again
	signedBytes
)

// byInstruction is the product of an instruction that multiplies 32-bit lanes,
// which hold one, two or four numbers, into a sum.
func byInstruction(multiplyAdd instruction, left factors) product {
	return product{func(t *tile) {
		t.each(func(i, j int) {
			if sum := t.sum(i, j); left == offsetBytes {
				t.move(t.b.Offset(t.panelRow+j*t.vector), sum)
			} else {
				t.xor(sum, sum, sum)
			}
		})
		if left != floats {
			t.gp.add(U32(2*t.panelRow), t.b.Base)
		}
		t.loop(1, 1, func() {
			t.loadColumns(0)
			for i := range t.height {
				t.loadFactor(t.a(i), t.spare(i))
				for j := range t.width {
					multiplyAdd(t.spare(i), t.column(j), t.sum(i, j))
				}
			}
		})
	}, left != floats}
}

// tile emits the version for one number of rows and of vectors.
type tile struct {
	*Kernel
	height, width    int
	vector, panelRow int // in bytes

	b           Mem
	top, bottom reg.Register // rows 0 and 3 of a
	further     [3]Mem       // the indexes of the rows after those
	local       *Mem         // the function's memory on the stack, if any
}

// tiles emits each version, and the jumps to them.
func (p product) tiles(k *Kernel) {
	t := &tile{Kernel: k, vector: 4 * k.lanes, panelRow: 4 * k.lanes * k.panelVectors}
	rows, cols := k.Int("rows"), k.Int("cols")
	for t.height = tileRows; t.height > 0; t.height-- {
		for t.width = t.panelVectors; t.width > 0; t.width-- {
			other := fmt.Sprintf("not%dx%d", t.height, t.width)
			t.gp.compare(rows, Imm(uint64(t.height)))
			t.Jump(unequal, other)
			t.gp.compare(cols, Imm(uint64((t.width-1)*k.lanes)))
			t.Jump(atMost, other)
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
	family := map[int]reg.Spec{4: reg.S128, 8: reg.S256, 16: reg.S512}[t.lanes]
	return reg.Vector.Lookup(reg.Index(i), family).(reg.VecPhysical)
}

func (t *tile) sum(i, j int) reg.VecPhysical { return t.physical(i*t.panelVectors + j) }
func (t *tile) column(j int) reg.VecPhysical { return t.sum(tileRows, j) }
func (t *tile) spare(i int) reg.VecPhysical  { return t.column(t.panelVectors + i%2) }

// a is the present lane of a row of the left factor.
func (t *tile) a(i int) Mem {
	a := t.further[i%3]
	a.Base = []reg.Register{t.top, t.bottom}[i/3]
	return a
}

func (t *tile) loadColumns(step int) {
	var columns []Op
	for j := range t.width {
		columns = append(columns, t.column(j))
	}
	t.loadRow(t.b.Offset(step*t.panelRow), columns)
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
		t.gp.shiftLeft(U8(2), r)
	} else {
		t.gp.times(U8(4*factor), r, r)
	}
	return r
}

// loop runs body down the depth. Each round takes so many rows of the panel, and lanes of a.
func (t *tile) loop(steps, lanes int, body func()) {
	far := t.height >= tileRows/2 // a lower tile has no time to spare for prefetching
	var ahead, aheadStep reg.Register
	if far {
		t.prefetchResult()
		if ahead, aheadStep = t.bytes("ahead", 1), t.Int("aheadStep"); steps > 1 {
			t.gp.times(U8(steps), aheadStep, aheadStep)
		}
		t.gp.add(t.Int("b"), ahead)
	}
	t.top, t.bottom = t.Int("a"), GP64()
	aRow, aStep, depth := t.bytes("aRow", 1), t.bytes("aStep", lanes), t.Int("depth")
	t.gp.address(Mem{Base: t.top, Index: aRow, Scale: 2}, t.bottom)
	t.gp.add(aRow, t.bottom)
	t.further = [3]Mem{1: Mem{}.Idx(aRow, 1), 2: Mem{}.Idx(t.scaled(aRow, 2))}
	loop := t.Label("step")
	Label(loop)
	if body(); far {
		t.prefetchFar(Mem{Base: ahead})
		if t.prefetches > 1 {
			t.prefetchFar(Mem{Base: ahead, Index: aheadStep, Scale: 1})
		}
		t.gp.address(Mem{Base: ahead, Index: aheadStep, Scale: 2}, ahead)
	}
	t.gp.add(aStep, t.top)
	if t.height > 3 {
		t.gp.add(aStep, t.bottom)
	}
	t.gp.add(U32(steps*t.panelRow), t.b.Base)
	if steps == 1 {
		t.gp.decrement(depth)
		t.Jump(unequal, loop)
	} else {
		t.gp.sub(U8(steps), depth)
		t.Jump(greater, loop)
	}
}

// prefetchResult asks for the lines of c in the next panel: a tile ends sooner than its own could come from memory.
func (t *tile) prefetchResult() {
	shallow := t.Label("shallow")
	t.gp.compare(t.Int("depth"), Imm(24))
	t.Jump(less, shallow)
	c, cRow := Mem{Base: t.Int("c")}, t.Int("cRow")
	for range t.height {
		for at := 0; at < t.vector*t.width; at += 64 {
			t.prefetch(c.Offset(at))
			t.prefetchFar(c.Offset(t.panelRow + at))
		}
		t.gp.address(c.Idx(cRow, 4), c.Base)
	}
	Label(shallow)
}

// scale turns integer sums into float32.
func (t *tile) scale() {
	columnScales, rowScales := Mem{Base: t.Int("b")}, Mem{Base: t.Int("scales")}
	t.each(func(i, j int) {
		sum := t.sum(i, j)
		t.toFloats(sum, sum)
		t.mul(columnScales.Offset(j*t.vector), sum, sum)
		if t.mulByMemory != nil {
			t.mulByMemory(rowScales.Offset(4*i), sum, sum)
			return
		}
		if j == 0 {
			t.broadcast(rowScales.Offset(4*i), t.spare(0))
		}
		t.mul(t.spare(0), sum, sum)
	})
}

// store writes start plus the sums to c, and returns.
func (t *tile) store(cols reg.Register) {
	c, cRow, start, startRow := Mem{Base: t.Int("c")}, t.bytes("cRow", 1), Mem{Base: t.Int("start")}, t.bytes("startRow", 1)
	store := func(lastMask reg.Register) {
		t.each(func(i, j int) {
			if sum := t.sum(i, j); j < t.width-1 || lastMask == nil {
				t.add(start.Offset(j*t.vector), sum, sum)
				t.move(sum, c.Offset(j*t.vector))
			} else {
				t.read(start.Offset(j*t.vector), lastMask, t.spare(0))
				t.add(t.spare(0), sum, sum)
				t.write(sum, lastMask, c.Offset(j*t.vector))
			}
			if j == t.width-1 && i < t.height-1 {
				t.gp.add(cRow, c.Base)
				t.gp.add(startRow, start.Base)
			}
		})
		t.leave()
	}
	if !t.masksAreFree() { // full tiles do without
		partial := t.Label("partial")
		t.gp.compare(cols, Imm(uint64(t.width*t.lanes)))
		t.Jump(unequal, partial)
		store(nil)
		Label(partial)
	}
	t.gp.sub(Imm(uint64((t.width-1)*t.lanes)), cols)
	store(t.firstLanes(cols, t.spare(1)))
}
