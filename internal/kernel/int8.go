package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"unsafe"
)

// tileInt8Go multiplies bytes into exact sums. A panel starts with a row of scales, and
// one of the first sums that take the left factor's offset away, if it has one.
func tileInt8Go(rows, cols, depth int, a *float32, aRow, _ int, b, c *float32, cRow int, start *float32, startRow int, scales *float32, _, _ int) {
	width := active.panel
	left, panel := bytesOf(unsafe.Slice(a, (rows-1)*aRow+depth)), unsafe.Slice(b, (Int8.header()+depth)*width)
	out, first := unsafe.Slice(c, (rows-1)*cRow+cols), unsafe.Slice(start, (rows-1)*startRow+cols)
	right := bytesOf(panel[Int8.header()*width:])
	for i, scale := range unsafe.Slice(scales, rows) {
		for j := range cols {
			var sum int32
			if !active.signedBytes {
				sum = int32(math.Float32bits(panel[width+j]))
			}
			for k, x := range left[4*i*aRow:][:4*depth] {
				level := int32(x)
				if active.signedBytes {
					level = int32(int8(x))
				}
				sum += level * int32(int8(right[4*(k/4*width+j)+k%4]))
			}
			out[i*cRow+j] = float32(float32(sum)*panel[j]*scale) + first[i*startRow+j]
		}
	}
}

// int8TileIsExact reports whether tileInt8 agrees with its twin on random bytes.
func int8TileIsExact(rows, cols, depth int) bool {
	width, random := active.panel, rand.NewChaCha8([32]byte{})
	a, b, numbers := make([]float32, rows*depth), make([]float32, (Int8.header()+depth)*width), make([]float32, rows*width)
	_, _ = random.Read(bytesOf(a)) // it never fails
	_, _ = random.Read(bytesOf(b))
	for i := range numbers {
		numbers[i] = 1 / float32(i+3)
	}
	copy(b[:width], numbers)
	for j := range width {
		b[width+j] = math.Float32frombits(uint32(1000 * (j - 3)))
	}
	by := func(run tile) []float32 {
		c := make([]float32, rows*width)
		run(rows, cols, depth, &a[0], depth, 1, &b[0], &c[0], width, &numbers[0], width, &numbers[1], 0, 0)
		return c
	}
	return slices.Equal(by(tileInt8), by(tileInt8Go))
}
