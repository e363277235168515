package main

import (
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A set is an instruction set.
type set struct {
	arch, name   string
	lanes        int // float32s in a vector
	tableLanes   int // and in a constant, which the sets of an architecture share
	panelVectors int // in a row of a matrix tile
	prefetches   int // of the next panel, at each step of a tile
	describe     func(k *Kernel) (instructions, idioms)
}

// extended is s with a few more instructions, which only some kernels use.
func (s set) extended(name string) set {
	s.name = name
	return s
}

// An instruction takes its operands in the order of Go's assemblers: sub(b, a, v)
// sets v to a − b. The first may be in memory.
type instruction = func(...Op)

// instructions are what every set has a word for.
type instructions struct {
	Vector func() reg.VecVirtual // returns a fresh register

	move, broadcast                    instruction
	add, sub, mul, div, max, min, sqrt instruction
	mulAdd, mulSub                     instruction // change their last operand by the product
	and, xor, shiftLeft, shiftRight    instruction
	addInts, mulInts, minUints         instruction
	roundToInts, toFloats              instruction
	permute                            instruction // picks lanes of its first operand; see laneIndex

	// zips[i] interleave the low and the high pieces of two vectors, for pieces of 2ⁱ lanes.
	zips [][2]instruction

	// A tile loads a lane of its left factor, and multiplies vectors by that.
	loadFactor, mulAddFactor instruction
	mulByMemory              instruction // by one float32; it may be nil

	prefetch, prefetchFar func(Op) // to the first and to the second cache
	gp                    integers
	jump                  map[condition]func(label Op)
	leave                 func()
}

// integers are the instructions of the general registers. A jump may test the
// result of add, sub, decrement and shiftRight against zero.
type integers struct {
	move, address                                  func(from, to Op)
	loadUint16, loadUint32, loadInt32, storeUint16 func(from, to Op)
	add, sub, mul, xor, shiftLeft, shiftRight      func(by, x Op)
	times                                          func(constant, x, to Op)
	decrement                                      func(x Op)
	compare                                        func(a, b Op)
	countBits                                      func(lanes, to Op)
	addBit                                         func(which, lanes, sum Op)
}

// A condition is of a jump, or of lanes.
type condition int

const (
	always condition = iota
	equal
	unequal
	less
	atMost
	greater
	atLeast
	below // less, of addresses
)

// idioms are what the sets do each in their own way.
type idioms interface {
	// constant makes an operand of a table, which must not be written to.
	constant(table Mem) Op
	// scaled returns an index and a scale that an address in an inner loop can have.
	scaled(index reg.Register, scale uint8) (reg.Register, uint8)
	// laneIndex is how permute names lane i.
	laneIndex(i int) uint32
	// spread copies a general register to every lane.
	spread(n reg.Register) Op
	// float is an integer parameter as a float32 in every lane.
	float(n gotypes.Component) Op
	// storeFirst stores the lowest lane.
	storeFirst(x Op, to Mem)
	// storeEight stores a vector, but no more than eight lanes.
	storeEight(x Op, to Mem)
	// loadRow loads consecutive vectors into consecutive registers.
	loadRow(from Mem, into []Op)

	// horner is x·factor + addend. It may overwrite x unless that is a constant.
	horner(x, factor, addend Op) Op
	// reciprocal is 1/x, right to 11 bits or more. It may overwrite x.
	reciprocal(x Op) Op
	// swapped exchanges each lane with the one whose index differs by the bit gap.
	swapped(x Op, gap int) Op
	// Fold combines the lanes of x into the lowest, with add or max.
	Fold(combine instruction, x Op) reg.Register
	// foldQuads adds up the groups of four lanes of a, and those of b. The eight sums start the result.
	foldQuads(a, b Op) []Op

	// Where is x in the lanes where a is equal to, or less than b, else zero.
	Where(a Op, holds condition, b, x Op) Op
	// subtractWhereEqual returns a function that gives x − y in the lanes where the integers a and b agree, else x.
	subtractWhereEqual(a, b Op) func(x, y Op) Op
	// lanesAtMost returns a bit for each lane where a ≤ b.
	lanesAtMost(a, b Op) reg.Register

	// firstLanes returns a mask of the first n lanes, for which it may use a spare
	// vector. Unless masks are free, n is less than all. A nil mask is all lanes.
	firstLanes(n, spare reg.Register) reg.Register
	masksAreFree() bool
	// clearOthers and fillOthers replace the lanes of x outside the mask.
	clearOthers(x Op, mask reg.Register)
	fillOthers(x Op, mask reg.Register, with Op)
	// These touch only the memory of the mask's lanes. Other lanes read as zero.
	read(from Mem, mask reg.Register, into Op)
	write(x Op, mask reg.Register, to Mem)
	readHalves(from Mem, mask reg.Register) Op // IEEE 16-bit floats, of which there is an even number
	writeHalves(x Op, mask reg.Register, to Mem)
	writeBytes(x Op, mask reg.Register, to Mem) // it may fill up the last 32 bits
}
