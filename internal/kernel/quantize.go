package kernel

import (
	"math"
	"unsafe"
)

var (
	rotate       = rotateGo
	magnitude    = magnitudeGo
	quantize     = quantizeGo
	removeOffset = removeOffsetGo
)

// rotation is how many numbers are rotated together.
const rotation = 64

// Rotate sets dst to x with each whole block of 64 multiplied by the orthogonal
// Hadamard matrix, which is its own inverse, and returns max|dst|.
//
// Rotating both factors leaves a product as it was, but spreads an outlier over
// its block at an eighth of its size, so that it no longer takes all of the 8
// bits for itself. It needs no sample of the data, and no other row.
func Rotate(dst, x []float32) float32 {
	whole := len(dst) &^ (rotation - 1)
	largest := rotate(dst[:whole], fit(x, len(dst)))
	if whole < len(dst) {
		copy(dst[whole:], x[whole:])
		largest = max(largest, magnitude(dst[whole:]))
	}
	return largest
}

func rotateGo(dst, x []float32) float32 {
	scaleGo(dst, 0.125, x)
	for gap := 1; gap < rotation; gap *= 2 {
		for i := range dst {
			if j := i | gap; j != i {
				dst[i], dst[j] = dst[i]+dst[j], dst[i]-dst[j]
			}
		}
	}
	return magnitudeGo(dst)
}

func magnitudeGo(x []float32) (largest float32) {
	for _, v := range x {
		largest = max(largest, v, -v)
	}
	return largest
}

// quantizeGo writes round(x/step) + 128 to the bytes of dst, for step = largest/127.
func quantizeGo(dst, x []float32, largest float32) (step float32) {
	step = max(largest, 1e-20) * (1.0 / 127)
	levels := bytesOf(dst)
	for i, v := range x {
		levels[i] = uint8(math.RoundToEven(float64(v*(1/step) + 128)))
	}
	return step
}

// removeOffsetGo takes 128 from each byte.
func removeOffsetGo(lanes []float32) {
	for i := range bytesOf(lanes) {
		bytesOf(lanes)[i] -= 128
	}
}

func (s *Scratch) quantize(dst, x []float32, rotated bool) (step float32) {
	if !rotated {
		return quantize(dst, x, magnitude(x))
	}
	s.row = grow(s.row, len(x))
	return quantize(dst, s.row, Rotate(s.row, x))
}

func bytesOf(lanes []float32) []uint8 {
	return unsafe.Slice((*uint8)(unsafe.Pointer(unsafe.SliceData(lanes))), 4*len(lanes))
}

// toSigned takes the offset of 128 from the first n bytes of lanes, clears the others, and returns their sum.
func toSigned(lanes []float32, n int) int32 {
	const even = 0x00ff00ff
	levels := bytesOf(lanes)
	for i := n; i < len(levels); i++ {
		levels[i] = 128
	}
	sum, words := uint32(0), unsafe.Slice((*uint32)(unsafe.Pointer(&lanes[0])), len(lanes))
	for i, word := range words {
		pairs := word&even + word>>8&even
		sum, words[i] = sum+pairs*0x10001>>16, word^0x80808080
	}
	return int32(sum) - 128*int32(len(levels))
}
