package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type isa struct {
	name  string
	lanes int // float32s in a vector
}

var avx2, avx512 = isa{"AVX2", 8}, isa{"AVX512", 16}

// Kernel emits one function. Its arithmetic takes registers or constants and
// returns a new register, so that a kernel reads like its formula.
type Kernel struct {
	isa
	labels int
	index  reg.Register // the element that the loop of Each has reached
	mask   reg.Register // the lanes that exist, in the last round of Each
}

func (k *Kernel) wide() bool { return k.isa == avx512 }

// Vector returns a fresh register.
func (k *Kernel) Vector() reg.VecVirtual {
	if k.wide() {
		return ZMM()
	}
	return YMM()
}

// Label returns a label that is unique in the function.
func (k *Kernel) Label(name string) string {
	k.labels++
	return fmt.Sprint(name, k.labels)
}

// Slice loads the address of a slice parameter.
func (k *Kernel) Slice(name string) Mem { return Mem{Base: Load(Param(name).Base(), GP64())} }

// Len loads the length of a slice parameter.
func (k *Kernel) Len(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// Int loads an integer or pointer parameter.
func (k *Kernel) Int(name string) reg.Register { return Load(Param(name), GP64()) }

// Scalar loads a 32-bit parameter into every lane.
func (k *Kernel) Scalar(name string) Op {
	parameter, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return k.Broadcast(parameter.Addr)
}

// Broadcast copies 32 bits to every lane.
func (k *Kernel) Broadcast(from Op) Op {
	v := k.Vector()
	VBROADCASTSS(from, v)
	return v
}

var tables = map[string]Mem{}

// table is read-only data of n 32-bit values.
func table(name string, n int, value func(i int) uint32) Mem {
	if _, ok := tables[name]; !ok {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i := 0; i < n; i += 2 {
			DATA(4*i, U64(uint64(value(i))|uint64(value(i+1))<<32))
		}
	}
	return tables[name]
}

// Bits is a constant with these bits in every lane.
func (k *Kernel) Bits(bits uint32) Op {
	return table(fmt.Sprintf("x%08x", bits), avx512.lanes, func(int) uint32 { return bits })
}

// Const is a constant with this value in every lane.
func (k *Kernel) Const(value float32) Op { return k.Bits(math.Float32bits(value)) }

// Iota is the integers 0, 1, 2, ….
func (k *Kernel) Iota() Op {
	return table("iota", avx512.lanes, func(i int) uint32 { return uint32(i) })
}

// Zero returns a cleared register.
func (k *Kernel) Zero() Op {
	v := k.Vector()
	VXORPS(v, v, v)
	return v
}

// Copy returns a fresh register that holds x.
func (k *Kernel) Copy(x Op) Op {
	v := k.Vector()
	VMOVUPS(x, v)
	return v
}

func (k *Kernel) register(x Op) Op {
	if IsMem(x) {
		return k.Copy(x)
	}
	return x
}

// Apply returns the result of a two-operand instruction on a and b.
func (k *Kernel) Apply(instruction func(...Op), a, b Op) Op {
	v := k.Vector()
	instruction(b, k.register(a), v)
	return v
}

func (k *Kernel) Add(a, b Op) Op { return k.Apply(VADDPS, a, b) }
func (k *Kernel) Sub(a, b Op) Op { return k.Apply(VSUBPS, a, b) }
func (k *Kernel) Mul(a, b Op) Op { return k.Apply(VMULPS, a, b) }
func (k *Kernel) Div(a, b Op) Op { return k.Apply(VDIVPS, a, b) }
func (k *Kernel) And(a, b Op) Op { return k.Apply(VANDPS, a, b) }

// Max and Min return b where either is NaN.
func (k *Kernel) Max(a, b Op) Op { return k.Apply(VMAXPS, a, b) }
func (k *Kernel) Min(a, b Op) Op { return k.Apply(VMINPS, a, b) }

// MulAdd is a·b + c.
func (k *Kernel) MulAdd(a, b, c Op) Op {
	v := k.Copy(c)
	VFMADD231PS(b, k.register(a), v)
	return v
}

// MulSub is c − a·b.
func (k *Kernel) MulSub(a, b, c Op) Op {
	v := k.Copy(c)
	VFNMADD231PS(b, k.register(a), v)
	return v
}

// Predicates of Where.
const (
	equal = 0x00
	less  = 0x11
)

// Where is x in the lanes where the predicate holds of a and b, else zero.
func (k *Kernel) Where(a Op, predicate uint8, b, x Op) Op {
	v := k.Vector()
	if k.wide() {
		holds := K()
		VCMPPS(U8(predicate), b, k.register(a), holds)
		VMOVUPS_Z(x, holds, v)
		return v
	}
	VCMPPS(U8(predicate), b, k.register(a), v)
	return k.And(v, x)
}

// Fold combines the lanes of x into the lowest, with VADDPS or VMAXPS.
func (k *Kernel) Fold(instruction func(...Op), x Op) reg.Register {
	v := k.Copy(x).(reg.VecVirtual)
	if k.wide() {
		high := YMM()
		VEXTRACTF64X4(U8(1), v, high)
		instruction(high, v.AsY(), v.AsY())
	}
	low, other := v.AsX(), XMM()
	if k.wide() {
		VEXTRACTF32X4(U8(1), v.AsY(), other)
	} else {
		VEXTRACTF128(U8(1), v, other)
	}
	instruction(other, low, low)
	for _, shuffle := range []U8{0x4e, 0xb1} {
		VPERMILPS(shuffle, low, other)
		instruction(other, low, low)
	}
	return low
}

// Return stores a float32 result.
func (k *Kernel) Return(x reg.Register) {
	result, err := ReturnIndex(0).Resolve()
	if err != nil {
		panic(err)
	}
	VMOVSS(x, result.Addr)
}

// FirstLanes sets mask to select the first n lanes.
func (k *Kernel) FirstLanes(n, mask reg.Register) {
	t := GP64()
	if k.wide() {
		MOVQ(I32(-1), t)
		BZHIQ(n, t, t)
		KMOVW(t.As32(), mask)
		return
	}
	window := table("window", 2*avx2.lanes, func(i int) uint32 { return -uint32(1 - i/avx2.lanes) })
	back := GP64()
	LEAQ(window.Offset(4*avx2.lanes), t)
	IMUL3Q(I32(-4), n, back)
	VMOVUPS(Mem{Base: t, Index: back, Scale: 1}, mask)
}

// Read loads the lanes of mask, or all if it is nil; the others become zero.
func (k *Kernel) Read(from Mem, mask reg.Register, into Op) {
	switch {
	case mask == nil:
		VMOVUPS(from, into)
	case k.wide():
		VMOVUPS_Z(from, mask, into)
	default:
		VMASKMOVPS(from, mask, into)
	}
}

// Write stores the lanes of mask, or all if it is nil.
func (k *Kernel) Write(x Op, mask reg.Register, to Mem) {
	switch {
	case mask == nil:
		VMOVUPS(x, to)
	case k.wide():
		VMOVUPS(x, mask, to)
	default:
		VMASKMOVPS(x, mask, to)
	}
}

// Each runs body over n elements, a vector at a time. In body, Get and Set reach
// the current elements of a slice and never touch memory beyond the nth.
func (k *Kernel) Each(n reg.Register, body func()) {
	loop, tail, done := k.Label("loop"), k.Label("tail"), k.Label("done")
	k.index = GP64()
	left := GP64()
	XORQ(k.index, k.index)
	MOVQ(n, left)
	SUBQ(Imm(uint64(k.lanes)), left)
	JL(LabelRef(tail))
	Label(loop)
	body()
	ADDQ(Imm(uint64(k.lanes)), k.index)
	SUBQ(Imm(uint64(k.lanes)), left)
	JGE(LabelRef(loop))
	Label(tail)
	ADDQ(Imm(uint64(k.lanes)), left)
	JZ(LabelRef(done))
	if k.mask = YMM(); k.wide() {
		k.mask = K()
	}
	k.FirstLanes(left, k.mask)
	body()
	k.mask = nil
	Label(done)
}

// Get loads the current elements of a slice.
func (k *Kernel) Get(slice Mem) Op {
	v := k.Vector()
	k.Read(slice.Idx(k.index, 4), k.mask, v)
	return v
}

// Set stores the current elements of a slice.
func (k *Kernel) Set(slice Mem, x Op) { k.Write(k.register(x), k.mask, slice.Idx(k.index, 4)) }

// Accumulate adds a·b to the current elements of a slice.
func (k *Kernel) Accumulate(slice Mem, a, b Op) { k.Set(slice, k.MulAdd(a, b, k.Get(slice))) }

// Blocks returns the addresses of a slice's consecutive blocks of n elements.
func (k *Kernel) Blocks(name string, n reg.Register, count int) []Mem {
	blocks := []Mem{k.Slice(name)}
	for len(blocks) < count {
		next := GP64()
		LEAQ(blocks[len(blocks)-1].Idx(n, 4), next)
		blocks = append(blocks, Mem{Base: next})
	}
	return blocks
}
