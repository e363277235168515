package kernel

import (
	"math"
	"unsafe"
)

// Short sums are the Int8 products of processors that cannot multiply bytes into
// 32-bit sums. AVX2 multiplies unsigned by signed bytes and adds neighbours into 16
// bits, with saturation; widening each result would take as long again. So the two
// halves of a lane each add up 8 products in 16 bits, over a group of four lanes.
//
// The right factor keeps its levels, offset by 128. Each row of the left factor is
// signed, and gets the finest step at which, whatever the numbers,
//
//   - no pair saturates, since |a₀| + |a₁| ≤ 128, and
//   - no sum overflows, since |a·b| ≤ ‖a‖·‖b‖ < 2¹⁵ for its 8 products.
//
// A group of the left factor is led by a lane with the sums' first values, which take
// the offset away again. A sum may wrap around on its way; its end is exact.
const (
	groupLanes = 4
	group      = 4 * groupLanes // numbers
)

var (
	unsign         = unsignGo
	reach          = reachGo
	quantizeGroups = quantizeGroupsGo
	tileShortSums  = tileShortSumsGo
)

func groups(numbers int) int { return (numbers + group - 1) / group }

// half says which of a group's two sums its ith number goes to.
func half(i int) int { return i / 2 % 2 }

func (p *Packed) short() bool { return p.precision == Int8 && active.shortSums }

// prepareShortSums offsets the signed levels of p, and finds how they limit the left factor.
func (p *Packed) prepareShortSums() {
	const rounding = 1.5 // more than it can add to the norm of 8 numbers
	if !p.short() {
		return
	}
	squares := float32(1)
	for col := 0; col < p.Cols; col += active.panel {
		squares = max(squares, unsign(p.panel(col).Data[Int8.header()*active.panel:]))
	}
	p.normWeight = float32(127 / (math.MaxInt16/math.Sqrt(float64(squares)) - rounding))
}

// unsignGo adds 128 to the levels of a panel, and returns a close bound on the ‖b‖² of their sums.
func unsignGo(panel []float32) (squares float32) {
	mean := func(a, b int) int { return (a + b + 1) / 2 }
	levels, row := bytesOf(panel), 4*active.panel
	for first := 0; first < len(levels); first += groupLanes * row {
		for at := first; at < first+row; at += 2 {
			var pairs [groupLanes]int
			for i := range 2 * groupLanes {
				level := &levels[at+i/2*row+i%2]
				pairs[i/2] += int(int8(*level)) * int(int8(*level))
				*level += 128
			}
			squares = max(squares, float32(groupLanes*mean(mean(pairs[0], pairs[1]), mean(pairs[2], pairs[3]))))
		}
	}
	return squares
}

// narrowToGroups is [Scratch.narrow] for short sums.
func (s *Scratch) narrowToGroups(a Matrix, b *Packed) Matrix {
	count := groups(a.Cols)
	s.left, s.steps, s.row = grow(s.left, a.Rows*count*(1+groupLanes)), grow(s.steps, a.Rows), grow(s.row, count*group)
	out := NewMatrix(s.left, a.Rows, count*(1+groupLanes))
	clear(s.row[a.Cols:])
	for i := range a.Rows {
		if b.rotated {
			Rotate(s.row[:a.Cols], a.Row(i))
		} else {
			copy(s.row, a.Row(i))
		}
		s.steps[i] = quantizeGroups(out.Row(i), s.row, reach(s.row, b.normWeight))
	}
	return out
}

// reachGo returns the size that is to be level 127: the largest of each pair's
// |x₀| + |x₁| and of each sum's normWeight·‖x‖.
func reachGo(x []float32, normWeight float32) (largest float32) {
	for ; len(x) > 0; x = x[group:] {
		var squares [2]float32
		for i := 0; i < group; i += 2 {
			squares[half(i)] += x[i]*x[i] + x[i+1]*x[i+1]
			largest = max(largest, max(x[i], -x[i])+max(x[i+1], -x[i+1]))
		}
		largest = max(largest, normWeight*float32(math.Sqrt(float64(max(squares[0], squares[1])))))
	}
	return largest
}

// quantizeGroupsGo writes the groups of round(x/step), for step = largest/127.
func quantizeGroupsGo(dst, x []float32, largest float32) (step float32) {
	step = max(largest, 1e-15) * (1.0 / 127) // the squares of smaller numbers are lost
	for ; len(x) > 0; dst, x = dst[1+groupLanes:], x[group:] {
		dst[0] = 0
		first, levels := (*[2]int16)(unsafe.Pointer(&dst[0])), bytesOf(dst[1:])
		for i, v := range x[:group] {
			level := int16(math.RoundToEven(float64(v * (1 / step))))
			levels[i] = uint8(level)
			first[half(i)] -= 128 * level
		}
	}
	return step
}

// tileShortSumsGo adds in full integers, and so is right only where short sums neither saturate nor overflow.
func tileShortSumsGo(rows, cols, depth int, a *float32, aRow, _ int, b, c *float32, cRow int, start *float32, startRow int, scales *float32, _, _ int) {
	count, width := groups(4*depth), active.panel
	left, panel := unsafe.Slice(a, rows*aRow), unsafe.Slice(b, (Int8.header()+count*groupLanes)*width)
	out, first := unsafe.Slice(c, (rows-1)*cRow+cols), unsafe.Slice(start, (rows-1)*startRow+cols)
	right := bytesOf(panel[Int8.header()*width:])
	for i, scale := range unsafe.Slice(scales, rows) {
		levels := bytesOf(left[i*aRow:])
		for j := range cols {
			sum := 0
			for k := range count * group {
				sum += int(int8(levels[4*(1+k/group)+k])) * (int(right[4*(k/4*width+j)+k%4]) - 128)
			}
			out[i*cRow+j] = float32(float32(sum)*panel[j]*scale) + first[i*startRow+j]
		}
	}
}
