package kernel

import (
	"math"
	"unsafe"
)

// Precision is the form that a product rounds its factors to. Sums are float32
// or exact. Where the processor has no fast way, a product uses Float32.
type Precision uint8

// The precisions, each packing twice as many numbers into 32 bits as the last.
const (
	Float32 Precision = iota
	BFloat16
	Int8 // scaled by row of the left factor and by column of the right; on AVX2, see short.go
)

// Supported returns p, or Float32 if p would be no faster here.
func (p Precision) Supported() Precision {
	if p == BFloat16 && active.bfloat16 || p == Int8 && active.int8 {
		return p
	}
	return Float32
}

// Learning returns the precision in which rotated products (see [Rotate]) stand in for p in
// training. Where bytes are the only fast form they serve for BFloat16: a transformer's
// gradient then errs by about a quarter or less of what another draw of dropout changes.
func (p Precision) Learning() Precision {
	if p == BFloat16 && active.int8 && !active.bfloat16 {
		return Int8
	}
	return p.Supported()
}

// lanes is how many 32-bit lanes n numbers take.
func (p Precision) lanes(n int) int { return (n + 1<<p - 1) >> p }

// header is the rows before a panel's numbers: the scale and first sum of each Int8 column.
func (p Precision) header() int { return int(p) & 2 }

// pair rounds low and high to bfloat16 and puts them in the halves of dst. It
// exists only where that precision is supported.
var pair func(dst, low, high []float32)

// Packed is the right factor of products, cut into panels of columns that a
// tile reads straight through. The zero value is ready to pack into.
type Packed struct {
	Rows, Cols int
	precision  Precision
	rotated    bool    // by [Rotate], as the left factor must be too
	normWeight float32 // for short sums; see [reachGo]
	data       []float32
}

// grow returns n values, aligned to a cache line, in place of buffer.
func grow(buffer []float32, n int) []float32 {
	if cap(buffer) >= n {
		return buffer[:n]
	}
	buffer = make([]float32, n+15)
	return buffer[-uintptr(unsafe.Pointer(&buffer[0]))%64/4:][:n]
}

func (p *Packed) reset(rows, cols int, precision Precision) {
	p.Rows, p.Cols, p.precision, p.rotated = rows, cols, precision.Supported(), false
	p.data = grow(p.data, (cols+active.panel-1)/active.panel*p.panelSize())
	if p.short() {
		clear(p.data) // the padding is measured too
	}
}

func (p *Packed) panelSize() int {
	if p.short() {
		return (Int8.header() + groups(p.Rows)*groupLanes) * active.panel
	}
	return (p.precision.header() + p.precision.lanes(p.Rows)) * active.panel
}

// panel is the one that starts at column col.
func (p *Packed) panel(col int) Matrix {
	size := p.panelSize()
	return Matrix{p.data[col/active.panel*size:][:size], size / active.panel, min(active.panel, p.Cols-col), active.panel}
}

// Pack makes p the matrix b.
func (p *Packed) Pack(b Matrix, precision Precision) {
	b.check()
	p.reset(b.Rows, b.Cols, precision)
	for col := 0; col < b.Cols; col += active.panel {
		panel := p.panel(col)
		packRows(panel, b.Columns(col, col+panel.Cols), p.precision)
	}
	p.prepareShortSums()
}

func packRows(dst, src Matrix, precision Precision) {
	switch precision {
	case Float32:
		for i := range src.Rows {
			copy(dst.Row(i), src.Row(i))
		}
	case BFloat16:
		pairRows(dst, src)
	case Int8:
		quantizeColumns(dst, src)
	}
}

// PackTransposed makes p the matrix bᵀ. At Int8, products with it rotate both
// factors (see [Rotate]), and so survive outliers.
func (p *Packed) PackTransposed(b Matrix, precision Precision, s *Scratch) {
	b.check()
	p.packColumns(b.Cols, b.Rows, precision, s, func(from, to int) Matrix { return s.narrow(b.Slice(from, to), p) })
}

// PackRotated makes p the matrix b, in Int8 and rotated as by [Packed.PackTransposed].
func (p *Packed) PackRotated(b Matrix, s *Scratch) {
	b.check()
	p.packColumns(b.Rows, b.Cols, Int8, s, func(from, to int) Matrix { return s.narrow(s.transposed(b.Columns(from, to)), p) })
}

// transposed returns aᵀ, in the memory that [Compact.Expand] uses.
func (s *Scratch) transposed(a Matrix) Matrix {
	stride := (a.Rows+15)&^15 | 16 // an odd number of cache lines, so that rows do not evict each other
	s.wide = grow(s.wide, a.Cols*stride)
	out := Matrix{s.wide, a.Cols, a.Rows, stride}
	transpose(out, a)
	return out
}

// packColumns fills p from its columns, which narrow returns as [Scratch.narrow] does.
func (p *Packed) packColumns(rows, cols int, precision Precision, s *Scratch, narrow func(from, to int) Matrix) {
	p.reset(rows, cols, precision)
	p.rotated = p.precision == Int8
	for col := 0; col < cols; col += active.panel {
		panel := p.panel(col)
		columns := narrow(col, col+panel.Cols)
		if p.rotated {
			copy(panel.Row(0), s.steps)
			for j := range columns.Rows {
				panel.Row(1)[j] = math.Float32frombits(uint32(-128 * toSigned(columns.Row(j), rows)))
			}
		}
		transpose(panel.Slice(p.precision.header(), panel.Rows), columns)
	}
	p.prepareShortSums()
}

var zeros [256]float32

// pairRows pairs each row of the first half of src with its row in the second.
func pairRows(dst, src Matrix) {
	half := BFloat16.lanes(src.Rows)
	for i := range src.Rows - half {
		pair(dst.Row(i), src.Row(i), src.Row(half+i))
	}
	if src.Rows%2 == 1 {
		low := src.Row(half - 1)
		for j := 0; j < len(low); j += len(zeros) {
			pair(dst.Row(half - 1)[j:min(j+len(zeros), len(low))], low[j:], zeros[:])
		}
	}
}

// quantizeColumns packs signed bytes. The left factor's bytes are offset by 128,
// which each column's first sum takes away again.
func quantizeColumns(panel, src Matrix) {
	clear(panel.Data)
	steps, sums := panel.Row(0), make([]int32, src.Cols)
	for i := range src.Rows {
		for j, x := range src.Row(i) {
			steps[j] = max(steps[j], x/127, -x/127, 1e-20)
		}
	}
	for i := range src.Rows {
		row := unsafe.Slice((*int8)(unsafe.Pointer(&panel.Row(2 + i/4)[0])), 4*src.Cols)
		for j, x := range src.Row(i) {
			level := int32(x/steps[j]+128.5) - 128
			row[4*j+i%4] = int8(level)
			sums[j] += level
		}
	}
	for j, total := range sums {
		panel.Row(1)[j] = math.Float32frombits(uint32(-128 * total))
	}
}

// Scratch is memory that products reuse. The zero value is ready; it serves one
// goroutine at a time.
type Scratch struct {
	left  []float32
	steps []float32
	row   []float32
	wide  []float32
	right Packed
}

// narrow returns the rows of a in the lanes of b. At Int8 it leaves their steps in s.
func (s *Scratch) narrow(a Matrix, b *Packed) Matrix {
	precision := b.precision
	if precision == Float32 {
		return a
	}
	lanes := precision.lanes(a.Cols)
	s.left, s.steps = grow(s.left, a.Rows*lanes), grow(s.steps, a.Rows)
	out := NewMatrix(s.left, a.Rows, lanes)
	for i := range a.Rows {
		row, dst := a.Row(i), out.Row(i)
		if precision == Int8 {
			s.steps[i] = s.quantize(dst, row, b.rotated)
			continue
		}
		whole := a.Cols - lanes
		pair(dst[:whole], row, row[lanes:])
		if whole < lanes {
			pair(dst[whole:], row[whole:], zeros[:])
		}
	}
	return out
}
