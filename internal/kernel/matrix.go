package kernel

// Matrix is a view of row-major values; row i starts at Data[i*Stride].
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// NewMatrix views data as rows that follow each other directly.
func NewMatrix(data []float32, rows, cols int) Matrix {
	return Matrix{fit(data, rows*cols), rows, cols, cols}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride : i*m.Stride+m.Cols] }

// Slice returns the rows [from, to).
func (m Matrix) Slice(from, to int) Matrix {
	return Matrix{m.Data[min(from*m.Stride, len(m.Data)):], to - from, m.Cols, m.Stride}
}

// Columns returns the columns [from, to).
func (m Matrix) Columns(from, to int) Matrix {
	return Matrix{m.Data[min(from, len(m.Data)):], m.Rows, to - from, m.Stride}
}

func (m Matrix) check() {
	if m.Rows > 0 && (m.Cols < 0 || m.Stride < 0 || (m.Rows-1)*m.Stride+m.Cols > len(m.Data)) {
		panic("kernel: matrix is larger than its data")
	}
}

const block = 8

// transposeBlock turns block×block values; it is nil where there is no SIMD.
var transposeBlock func(dst *float32, dstRow int, src *float32, srcRow int)

// transpose sets dst to srcᵀ.
func transpose(dst, src Matrix) {
	if transposeBlock == nil || min(src.Rows, src.Cols) < block {
		for i := range src.Rows {
			for j, x := range src.Row(i) {
				dst.Data[j*dst.Stride+i] = x
			}
		}
		return
	}
	const line = 2 * block // a strip of src is one cache line wide, and fetches the next
	for strip := 0; strip < src.Cols; strip += line {
		for row := 0; row < src.Rows; row += block {
			for col := strip; col < min(strip+line, src.Cols); col += block {
				i, j := min(row, src.Rows-block), min(col, src.Cols-block) // the last blocks overlap the others
				transposeBlock(&dst.Data[j*dst.Stride+i], dst.Stride, &src.Data[i*src.Stride+j], src.Stride)
			}
		}
	}
}
