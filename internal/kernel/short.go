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
// The right factor keeps its levels, offset by 128. The left one is signed, and the
// 8 numbers of each sum get the finest step at which, whatever the right factor's column,
//
//   - no pair saturates, since |a₀| + |a₁| ≤ 128, and
//   - no sum overflows, since |a·b| ≤ ‖a‖·‖b‖ < 2¹⁵ for its 8 products.
//
// That step is a whole multiple of its row's, since the instruction that widens a sum
// multiplies for free. A sum may wrap around on its way; its end is exact.
const (
	groupLanes = 4
	group      = 4 * groupLanes // numbers
	leftLanes  = 2 + groupLanes // of a [leftGroup]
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
	s.left, s.steps, s.row = grow(s.left, a.Rows*count*leftLanes), grow(s.steps, a.Rows), grow(s.row, count*(group+2))
	out, row, reaches := NewMatrix(s.left, a.Rows, count*leftLanes), s.row[:count*group], s.row[count*group:]
	most := float32(min(max(1<<15/count-1, 1), 127)) // of a multiple, so that the totals fit in 32 bits
	clear(row[a.Cols:])
	for i := range a.Rows {
		if b.rotated {
			Rotate(row[:a.Cols], a.Row(i))
		} else {
			copy(row, a.Row(i))
		}
		s.steps[i] = max(reach(reaches, row, b.normWeight), 1e-15) / (127 * most) // the squares of smaller numbers are lost
		quantizeGroups(out.Row(i), row, reaches, 1/s.steps[i])
	}
	return out
}

// reachGo finds for each sum the size that may be level 127, and returns the largest.
// It is the greater of normWeight·‖x‖ and any pair's |x₀| + |x₁|.
func reachGo(dst, x []float32, normWeight float32) float32 {
	clear(dst)
	for g := range len(x) / group {
		var squares [2]float32
		for i := g * group; i < (g+1)*group; i += 2 {
			squares[half(i)] += x[i]*x[i] + x[i+1]*x[i+1]
			dst[2*g+half(i)] = max(dst[2*g+half(i)], max(x[i], -x[i])+max(x[i+1], -x[i+1]))
		}
		for h, square := range squares {
			dst[2*g+h] = max(dst[2*g+h], normWeight*float32(math.Sqrt(float64(square))))
		}
	}
	return magnitudeGo(dst)
}

// leftGroup is a group of the left factor. Its ith number is levels[i]·multiples[half(i)] steps of its row.
type leftGroup struct {
	first     [2]int16 // values of the sums, which take the offset of the right factor away
	multiples [2]int16
	levels    [group]int8
}

func leftGroups(lanes []float32) []leftGroup {
	return unsafe.Slice((*leftGroup)(unsafe.Pointer(&lanes[0])), len(lanes)/leftLanes)
}

// quantizeGroupsGo writes x in steps of 1/factor, with the least multiples that keep each reach within level 127.
func quantizeGroupsGo(dst, x, reaches []float32, factor float32) {
	for g := range leftGroups(dst) {
		var out leftGroup
		for i, v := range x[g*group:][:group] {
			multiple := max(float32(math.Ceil(float64(reaches[2*g+half(i)]*(factor*(1.0/127))))), 1)
			out.multiples[half(i)], out.levels[i] = int16(multiple), int8(math.RoundToEven(float64(v*(factor/multiple))))
			out.first[half(i)] -= 128 * int16(out.levels[i])
		}
		leftGroups(dst)[g] = out
	}
}

// tileShortSumsGo adds in full integers, and so agrees only if short sums neither saturate nor overflow.
func tileShortSumsGo(rows, cols, depth int, a *float32, aRow, _ int, b, c *float32, cRow int, start *float32, startRow int, scales *float32, _, _ int) {
	count, width := groups(4*depth), active.panel
	left, panel := unsafe.Slice(a, rows*aRow), unsafe.Slice(b, (Int8.header()+count*groupLanes)*width)
	out, first := unsafe.Slice(c, (rows-1)*cRow+cols), unsafe.Slice(start, (rows-1)*startRow+cols)
	right := bytesOf(panel[Int8.header()*width:])
	for i, scale := range unsafe.Slice(scales, rows) {
		row := leftGroups(left[i*aRow:])
		for j := range cols {
			sum := 0
			for k := range count * group {
				g := &row[k/group]
				sum += int(g.levels[k%group]) * int(g.multiples[half(k)]) * (int(right[4*(k/4*width+j)+k%4]) - 128)
			}
			out[i*cRow+j] = float32(float32(sum)*panel[j]*scale) + first[i*startRow+j]
		}
	}
}
