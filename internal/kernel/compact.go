package kernel

import "math"

// Compact is a matrix in 8 or 16 bits a number. Its form is the same on every
// processor, so it can be saved.
type Compact struct {
	Rows, Cols int
	// In 8 bits, a row is (Levels − 128)·step, rotated (see [Rotate]), with one of Steps for each row.
	Levels []uint8
	Steps  []float32
	// In 16 bits, it is bfloat16.
	Halves []uint16
}

// NewCompact returns room for a matrix in 8 bits for Int8, and otherwise in 16.
func NewCompact(rows, cols int, precision Precision) *Compact {
	if precision == Int8 {
		return &Compact{Rows: rows, Cols: cols, Levels: make([]uint8, rows*cols), Steps: make([]float32, rows)}
	}
	return &Compact{Rows: rows, Cols: cols, Halves: make([]uint16, rows*cols)}
}

// Set rounds m into the rows from first on.
func (c *Compact) Set(first int, m Matrix) {
	var s Scratch
	lanes := make([]float32, Int8.lanes(c.Cols))
	for i := range m.Rows {
		row, at := fit(m.Row(i), c.Cols), (first+i)*c.Cols
		if c.Levels != nil {
			c.Steps[first+i] = s.quantize(lanes, row, true)
			copy(c.Levels[at:at+c.Cols], bytesOf(lanes))
			continue
		}
		for j, x := range row {
			c.Halves[at+j] = uint16((math.Float32bits(x) + 0x8000) >> 16)
		}
	}
}

// Row sets dst to row i.
func (c *Compact) Row(dst []float32, i int) {
	if dst = fit(dst, c.Cols); c.Levels == nil {
		for j, half := range c.Halves[i*c.Cols:][:len(dst)] {
			dst[j] = math.Float32frombits(uint32(half) << 16)
		}
		return
	}
	step := c.Steps[i]
	for j, level := range c.Levels[i*c.Cols:][:len(dst)] {
		dst[j] = float32(int32(level)-128) * step
	}
	Rotate(dst, dst)
}

// Expand returns the rows [from, to), in memory that lasts until the next Expand with s.
func (c *Compact) Expand(from, to int, s *Scratch) Matrix {
	s.wide = grow(s.wide, (to-from)*c.Cols)
	m := NewMatrix(s.wide, to-from, c.Cols)
	for i := range m.Rows {
		c.Row(m.Row(i), from+i)
	}
	return m
}

// PackCompact is [Packed.PackTransposed] for a compact b, of which it never holds a float32 copy.
func (p *Packed) PackCompact(b *Compact, precision Precision, s *Scratch) {
	p.packColumns(b.Cols, b.Rows, precision, s, func(from, to int) Matrix {
		if p.precision != Int8 || b.Levels == nil {
			return s.narrow(b.Expand(from, to, s), p)
		}
		lanes := Int8.lanes(b.Cols)
		s.left, s.steps = grow(s.left, (to-from)*lanes), append(s.steps[:0], b.Steps[from:to]...)
		columns := NewMatrix(s.left, to-from, lanes)
		for i := range columns.Rows {
			copy(bytesOf(columns.Row(i)), b.Levels[(from+i)*b.Cols:][:b.Cols])
		}
		return columns
	})
}
