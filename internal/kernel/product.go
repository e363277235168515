package kernel

import (
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

const (
	tileRows   = 6
	blockRows  = 16 * tileRows // of the left factor, kept in cache while the panels pass
	blockDepth = 256           // rows of a transposed product that are packed at a time
)

// A tile sets up to tileRows rows of one panel of c to start + a·b, where a's
// element (i, k) is a[i*aRow + k*aStep]. Every element is summed in the same
// order whatever the tile's size, so a row's result never depends on its batch.
type tile = func(rows, cols, depth int, a *float32, aRow, aStep int, b, c *float32, cRow int, start *float32, startRow int, scales *float32)

var tileFloat32, tileBFloat16, tileInt8 tile = tileFloat32Go, nil, nil

func tileFloat32Go(rows, cols, depth int, a *float32, aRow, aStep int, b, c *float32, cRow int, start *float32, startRow int, _ *float32) {
	left, right := unsafe.Slice(a, (rows-1)*aRow+(depth-1)*aStep+1), unsafe.Slice(b, depth*active.panel)
	out, first := unsafe.Slice(c, (rows-1)*cRow+cols), unsafe.Slice(start, (rows-1)*startRow+cols)
	for i := range rows {
		copy(out[i*cRow:][:cols], first[i*startRow:])
		gonum.Implementation{}.Sgemv(blas.Trans, depth, cols, 1, right, active.panel, left[i*aRow:], aStep, 1, out[i*cRow:], 1)
	}
}

// Product sets c to a·b, plus bias in every row unless it is nil.
func Product(c, a Matrix, b *Packed, bias []float32, s *Scratch) {
	product(c, a, b, Matrix{bias, c.Rows, c.Cols, 0}, s)
}

// AddProduct adds a·b to c.
func AddProduct(c, a Matrix, b *Packed, s *Scratch) { product(c, a, b, c, s) }

func product(c, a Matrix, b *Packed, start Matrix, s *Scratch) {
	if a.Rows != c.Rows || a.Cols != b.Rows || b.Cols != c.Cols || a.Cols == 0 {
		panic("kernel: the shapes of a product disagree")
	}
	a.check()
	c.check()
	if start.Data != nil {
		start.check()
	}
	for row := 0; row < a.Rows; row += blockRows {
		end := min(row+blockRows, a.Rows)
		left := s.narrow(a.Slice(row, end), b.precision)
		tiles(c.Slice(row, end), left.Data, left.Stride, 1, b, start.Slice(row, end), s.steps)
	}
}

// AddTransposedProduct adds aᵀ·b to c, at Float32 or BFloat16.
func AddTransposedProduct(c, a, b Matrix, precision Precision, s *Scratch) {
	if a.Rows != b.Rows || a.Cols != c.Rows || b.Cols != c.Cols || precision == Int8 {
		panic("kernel: the shapes of a product disagree")
	}
	a.check()
	c.check()
	blocks := (a.Rows + blockDepth - 1) / blockDepth
	for i := range blocks {
		from, to := i*a.Rows/blocks, (i+1)*a.Rows/blocks
		s.right.Pack(b.Slice(from, to), precision)
		left := a.Slice(from, to)
		if s.right.precision == BFloat16 {
			half := BFloat16.lanes(left.Rows)
			s.left = grow(s.left, half*left.Cols)
			paired := NewMatrix(s.left, half, left.Cols)
			pairRows(paired, left)
			left = paired
		}
		tiles(c, left.Data, 1, left.Stride, &s.right, c, nil)
	}
}

func tiles(c Matrix, a []float32, aRow, aStep int, b *Packed, start Matrix, steps []float32) {
	run := tileFloat32
	switch b.precision {
	case BFloat16:
		run = tileBFloat16
	case Int8:
		run = tileInt8
	}
	depth, width, size := b.precision.lanes(b.Rows), active.panel, b.panelSize()
	for col, at := 0, 0; col < c.Cols; col, at = col+width, at+size {
		for row := 0; row < c.Rows; row += tileRows {
			first, scales := &zeros[0], &zeros[0]
			if start.Data != nil {
				first = &start.Data[row*start.Stride+col]
			}
			if b.precision == Int8 {
				scales = &steps[row]
			}
			run(min(tileRows, c.Rows-row), min(width, c.Cols-col), depth, &a[row*aRow], aRow, aStep,
				&b.data[at], &c.Data[row*c.Stride+col], c.Stride, first, start.Stride, scales)
		}
	}
}
