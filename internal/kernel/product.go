package kernel

import (
	"iter"
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

const (
	tileRows   = 6
	blockDepth = 512 // lanes of a panel that stay in the cache beside a block of rows
)

// BlockRows is how many rows of a left factor are kept in the cache while the panels pass.
const BlockRows = 16 * tileRows

// Blocks cuts rows into ranges of at most BlockRows. They are of about one
// size, since a small one would read all of the right factor for little work.
func Blocks(rows int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		count := (rows + BlockRows - 1) / BlockRows
		for from := 0; from < rows; count-- {
			to := min(rows, from+((rows-from-1)/count/tileRows+1)*tileRows)
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// A tile sets up to tileRows rows of one panel of c to start + a·b, where a's
// element (i, k) is a[i*aRow + k*aStep]. Every element is summed in the same
// order whatever the tile's size, so a row's result never depends on its batch.
// At each step of depth it prefetches twice, aheadStep bytes apart, going on from b[ahead].
type tile = func(rows, cols, depth int, a *float32, aRow, aStep int, b, c *float32, cRow int, start *float32, startRow int, scales *float32, ahead, aheadStep int)

var tileFloat32, tileBFloat16, tileInt8 tile = tileFloat32Go, nil, tileInt8Go

func tileFloat32Go(rows, cols, depth int, a *float32, aRow, aStep int, b, c *float32, cRow int, start *float32, startRow int, _ *float32, _, _ int) {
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
	for row, end := range Blocks(a.Rows) {
		var left Matrix
		if b.short() {
			left = s.narrowToGroups(a.Slice(row, end), b)
		} else {
			left = s.narrow(a.Slice(row, end), b)
			if b.precision == Int8 && active.signedBytes {
				removeOffset(left.Data)
			}
		}
		tiles(c.Slice(row, end), left.Data, left.Stride, 1, b, start.Slice(row, end), s.steps)
	}
}

// TransposedProduct sets c to aᵀ·b.
func TransposedProduct(c, a, b Matrix, precision Precision, s *Scratch) {
	transposedProduct(c, a, b, Matrix{}, precision, s)
}

// AddTransposedProduct adds aᵀ·b to c.
func AddTransposedProduct(c, a, b Matrix, precision Precision, s *Scratch) {
	transposedProduct(c, a, b, c, precision, s)
}

func transposedProduct(c, a, b, start Matrix, precision Precision, s *Scratch) {
	if a.Rows != b.Rows || a.Cols != c.Rows || b.Cols != c.Cols {
		panic("kernel: the shapes of a product disagree")
	}
	a.check()
	c.check()
	blocks := (precision.Supported().lanes(a.Rows) + blockDepth - 1) / blockDepth
	for i := range blocks {
		from, to := i*a.Rows/blocks, (i+1)*a.Rows/blocks
		s.transposedBlock(c, a.Slice(from, to), b.Slice(from, to), start, precision)
		start = c
	}
}

// transposedBlock sets c to start + aᵀ·b, for a depth that suits the cache.
func (s *Scratch) transposedBlock(c, a, b, start Matrix, precision Precision) {
	if precision.Supported() == Int8 { // a step belongs to a column of a, so that must become a row
		s.right.PackRotated(b, s)
		for row, end := range Blocks(c.Rows) {
			product(c.Slice(row, end), s.transposed(a.Columns(row, end)), &s.right, start.Slice(row, end), s)
		}
		return
	}
	s.right.Pack(b, precision)
	for row, end := range Blocks(c.Rows) {
		left := s.gather(a.Columns(row, end), s.right.precision)
		tiles(c.Slice(row, end), left.Data, 1, left.Stride, &s.right, start.Slice(row, end), nil)
	}
}

// gather returns the columns of a in the lanes of the precision, with rows
// close together: a tile walks down them, and far rows would evict each other.
func (s *Scratch) gather(a Matrix, precision Precision) Matrix {
	if precision == Float32 && a.Stride < 512 {
		return a
	}
	s.left = grow(s.left, precision.lanes(a.Rows)*a.Cols)
	out := NewMatrix(s.left, precision.lanes(a.Rows), a.Cols)
	packRows(out, a, precision)
	return out
}

// tiles sets c to start + a·b. While one panel is in use, the next is fetched.
func tiles(c Matrix, a []float32, aRow, aStep int, b *Packed, start Matrix, steps []float32) {
	run := [...]tile{tileFloat32, tileBFloat16, tileInt8}[b.precision]
	if b.short() {
		run = tileShortSums
	}
	lanes, width, size := b.precision.lanes(b.Rows), active.panel, b.panelSize()
	// Tiles share the rows evenly, since a very low one waits on its own sums.
	count := (c.Rows + tileRows - 1) / tileRows
	low, higher, aheadStep := c.Rows/count, c.Rows%count, min((2*width+count-1)/count, 64)
	for from, depth := 0, 0; from < lanes; from += depth {
		if depth = lanes - from; depth > blockDepth && b.precision != Int8 { // integer sums are scaled only once
			depth /= (depth + blockDepth - 1) / blockDepth
		}
		for col, at := 0, from*width; col < c.Cols; col, at = col+width, at+size {
			ahead := size
			if col+width >= c.Cols {
				ahead = (from+depth)*width - at
			}
			for t, row := 0, 0; t < count; t++ {
				height, first, scales := low, &zeros[0], &zeros[0]
				if t < higher {
					height++
				}
				if start.Data != nil {
					first = &start.Data[row*start.Stride+col]
				}
				if b.precision == Int8 {
					scales = &steps[row]
				}
				run(height, min(width, c.Cols-col), depth, &a[row*aRow+from*aStep], aRow, aStep,
					&b.data[at], &c.Data[row*c.Stride+col], c.Stride, first, start.Stride, scales, ahead, aheadStep)
				row, ahead = row+height, ahead+depth*aheadStep/2
			}
		}
		start = c
	}
}
