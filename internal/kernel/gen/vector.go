package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Kernel emits one function. Its arithmetic takes registers or constants and
// returns a new register, so that a kernel reads like its formula.
type Kernel struct {
	set
	instructions
	idioms
	labels int
	index  reg.Register // the element that the loop of Each has reached
	mask   reg.Register // the lanes that exist, in the last round of Each
}

func newKernel(s set) *Kernel {
	k := &Kernel{set: s}
	k.instructions, k.idioms = s.describe(k)
	return k
}

// Label returns a label that is unique in the function.
func (k *Kernel) Label(name string) string {
	k.labels++
	return fmt.Sprint(name, k.labels)
}

// Jump goes to a label if the condition holds of the last integers compared.
func (k *Kernel) Jump(when condition, label string) { k.jump[when](LabelRef(label)) }

// place is where a parameter or a result lies.
func place(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func (k *Kernel) load(c gotypes.Component) reg.Register {
	r := GP64()
	k.gp.move(place(c), r)
	return r
}

// Slice loads the address of a slice parameter.
func (k *Kernel) Slice(name string) Mem { return Mem{Base: k.load(Param(name).Base())} }

// Len loads the length of a slice parameter.
func (k *Kernel) Len(name string) reg.Register { return k.load(Param(name).Len()) }

// Int loads an integer or pointer parameter.
func (k *Kernel) Int(name string) reg.Register { return k.load(Param(name)) }

// Scalar loads a 32-bit parameter into every lane.
func (k *Kernel) Scalar(name string) Op { return k.Broadcast(place(Param(name))) }

// Return stores the lowest lane as the result.
func (k *Kernel) Return(x Op) { k.storeFirst(x, place(ReturnIndex(0))) }

// Map returns the result of a one-operand instruction on x.
func (k *Kernel) Map(do instruction, x Op) Op {
	v := k.Vector()
	do(x, v)
	return v
}

// Broadcast copies 32 bits to every lane.
func (k *Kernel) Broadcast(from Op) Op { return k.Map(k.broadcast, from) }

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

// Lanes is a constant with these bits in lane i.
func (k *Kernel) Lanes(name string, bits func(i int) uint32) Op {
	return k.constant(table(name, k.tableLanes, bits))
}

// Bits is a constant with these bits in every lane.
func (k *Kernel) Bits(bits uint32) Op {
	return k.Lanes(fmt.Sprintf("x%08x", bits), func(int) uint32 { return bits })
}

// Const is a constant with this value in every lane.
func (k *Kernel) Const(value float32) Op { return k.Bits(math.Float32bits(value)) }

// Iota is the integers 0, 1, 2, ….
func (k *Kernel) Iota() Op { return k.Lanes("iota", func(i int) uint32 { return uint32(i) }) }

// Zero returns a cleared register.
func (k *Kernel) Zero() Op {
	v := k.Vector()
	k.xor(v, v, v)
	return v
}

// Copy returns a fresh register that holds x.
func (k *Kernel) Copy(x Op) Op { return k.Map(k.move, x) }

func (k *Kernel) register(x Op) Op {
	if IsMem(x) {
		return k.Copy(x)
	}
	return x
}

// Apply returns the result of a two-operand instruction on a and b.
func (k *Kernel) Apply(do instruction, a, b Op) Op {
	v := k.Vector()
	do(b, k.register(a), v)
	return v
}

func (k *Kernel) Add(a, b Op) Op { return k.Apply(k.add, a, b) }
func (k *Kernel) Sub(a, b Op) Op { return k.Apply(k.sub, a, b) }
func (k *Kernel) Mul(a, b Op) Op { return k.Apply(k.mul, a, b) }
func (k *Kernel) Div(a, b Op) Op { return k.Apply(k.div, a, b) }
func (k *Kernel) And(a, b Op) Op { return k.Apply(k.and, a, b) }

// Max and Min keep a NaN in b.
func (k *Kernel) Max(a, b Op) Op { return k.Apply(k.max, a, b) }
func (k *Kernel) Min(a, b Op) Op { return k.Apply(k.min, a, b) }

// MulAdd is a·b + c.
func (k *Kernel) MulAdd(a, b, c Op) Op {
	v := k.Copy(c)
	k.mulAdd(b, k.register(a), v)
	return v
}

// MulSub is c − a·b.
func (k *Kernel) MulSub(a, b, c Op) Op {
	v := k.Copy(c)
	k.mulSub(b, k.register(a), v)
	return v
}

// subtractWithin returns a function that gives x − y in the lanes whose bits are set, else x.
func (k *Kernel) subtractWithin(lanes Op) func(x, y Op) Op {
	return func(x, y Op) Op { return k.Sub(x, k.And(lanes, y)) }
}

// addShuffles adds two shuffles of a and b, which halves the partial sums of both and leaves them side by side.
func (k *Kernel) addShuffles(shuffles [2]instruction, a, b Op) Op {
	return k.Add(k.Apply(shuffles[0], a, b), k.Apply(shuffles[1], a, b))
}

// Each runs body over n elements, a vector at a time. In body, Get and Set reach
// the current elements of a slice and never touch memory beyond the nth.
func (k *Kernel) Each(n reg.Register, body func()) {
	loop, tail, done := k.Label("loop"), k.Label("tail"), k.Label("done")
	k.index = GP64()
	left := GP64()
	k.gp.xor(k.index, k.index)
	k.gp.move(n, left)
	k.gp.sub(Imm(uint64(k.lanes)), left)
	k.Jump(less, tail)
	Label(loop)
	body()
	k.gp.add(Imm(uint64(k.lanes)), k.index)
	k.gp.sub(Imm(uint64(k.lanes)), left)
	k.Jump(atLeast, loop)
	Label(tail)
	k.gp.add(Imm(uint64(k.lanes)), left)
	k.Jump(equal, done)
	k.mask = k.firstLanes(left, k.Vector())
	body()
	k.mask = nil
	Label(done)
}

// Get loads the current elements of a slice.
func (k *Kernel) Get(slice Mem) Op {
	v := k.Vector()
	k.read(slice.Idx(k.index, 4), k.mask, v)
	return v
}

// Set stores the current elements of a slice.
func (k *Kernel) Set(slice Mem, x Op) { k.write(k.register(x), k.mask, slice.Idx(k.index, 4)) }

// Accumulate adds a·b to the current elements of a slice.
func (k *Kernel) Accumulate(slice Mem, a, b Op) { k.Set(slice, k.MulAdd(a, b, k.Get(slice))) }

// Blocks returns the addresses of a slice's consecutive blocks of n elements.
func (k *Kernel) Blocks(name string, n reg.Register, count int) []Mem {
	blocks := []Mem{k.Slice(name)}
	for len(blocks) < count {
		next := GP64()
		k.gp.address(blocks[len(blocks)-1].Idx(n, 4), next)
		blocks = append(blocks, Mem{Base: next})
	}
	return blocks
}
