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

// NewCompact rounds m to 8 bits for Int8, and otherwise to 16.
func NewCompact(m Matrix, precision Precision) *Compact {
	c := &Compact{Rows: m.Rows, Cols: m.Cols}
	if precision != Int8 {
		c.Halves = make([]uint16, 0, m.Rows*m.Cols)
		for i := range m.Rows {
			for _, x := range m.Row(i) {
				c.Halves = append(c.Halves, uint16((math.Float32bits(x)+0x8000)>>16))
			}
		}
		return c
	}
	c.Levels, c.Steps = make([]uint8, m.Rows*m.Cols), make([]float32, m.Rows)
	var s Scratch
	lanes := make([]float32, Int8.lanes(m.Cols))
	for i := range m.Rows {
		c.Steps[i] = s.quantize(lanes, m.Row(i), true)
		copy(c.Levels[i*c.Cols:][:c.Cols], bytesOf(lanes))
	}
	return c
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
