package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var (
	neon = set{arch: "arm64", name: "NEON", lanes: 4, tableLanes: 4, panelVectors: 4, prefetches: 1, describe: describeNEON}
	sdot = neon.extended("SDOT")
)

// arm is the idioms of NEON. It has no masks, so a mask is the number of its lanes.
type arm struct {
	k         *Kernel
	constants map[Mem]Op
}

func describeNEON(k *Kernel) (instructions, idioms) {
	three := func(name, shape string) instruction { return lanewise(sets, ofThree(name, shape)) }
	jump := func(name string) func(Op) { return func(label Op) { branch(name+" %v", name != "B", label) } }
	load := func(name string) func(from, to Op) {
		return func(from, to Op) { sets(name+" %v, R%v", addressable(from), to) }
	}
	prefetch := func(cache string) func(Op) {
		return func(at Op) { reads("PRFM %v, "+cache, withoutIndex(at)) }
	}
	return instructions{
		Vector: XMM, move: moveVector, broadcast: broadcastLane,
		add: three("VFADD", "S4"), sub: three("VFSUB", "S4"), mul: three("VFMUL", "S4"), div: three("VFDIV", "S4"),
		max: three("VFMAX", "S4"), min: three("VFMIN", "S4"), sqrt: lanewise(sets, "VFSQRT V%v.S4, V%v.S4"),
		mulAdd: lanewise(changes, ofThree("VFMLA", "S4")), mulSub: lanewise(changes, ofThree("VFMLS", "S4")),
		and: three("VAND", "B16"), xor: xorVectors,
		shiftLeft: lanewise(sets, "VSHL %v, V%v.S4, V%v.S4"), shiftRight: lanewise(sets, "VUSHR %v, V%v.S4, V%v.S4"),
		addInts: three("VADD", "S4"), mulInts: three("VMUL", "S4"), minUints: three("VUMIN", "S4"),
		roundToInts: lanewise(sets, encoded("FCVTNS", 0x4e21a800, 2)), toFloats: lanewise(sets, "VSCVTF V%v.S4, V%v.S4"),
		permute: lanewise(sets, "VTBL V%[2]v.B16, [V%[1]v.B16], V%[3]v.B16"),
		zips:    [][2]instruction{{three("VZIP1", "S4"), three("VZIP2", "S4")}, {three("VZIP1", "D2"), three("VZIP2", "D2")}},

		// Multiplying by one lane spares a broadcast, which would take a turn from the multiplications.
		loadFactor:   func(o ...Op) { sets("FMOVS %v, F%v", addressable(o[0]), o[1]) },
		mulAddFactor: lanewise(changes, encoded("FMLA by lane 0", 0x4f801000, 3)),

		prefetch: prefetch("PLDL1KEEP"), prefetchFar: prefetch("PLDL2KEEP"),
		gp: integers{
			move: moveInteger, address: loadAddress,
			loadUint16: load("MOVHU"), loadUint32: load("MOVWU"), loadInt32: load("MOVW"),
			storeUint16: func(from, to Op) { reads("MOVH R%v, %v", from, addressable(to)) },
			add:         integer("ADDS"), sub: integer("SUBS"), mul: integer("MUL"), xor: xorIntegers, shiftLeft: integer("LSL"),
			shiftRight: func(by, x Op) { integer("LSR")(by, x); reads("CMP $0, R%v", x) },
			times:      func(constant, x, to Op) { sets("MUL R%v, R%v, R%v", inRegister(constant), x, to) },
			decrement:  func(x Op) { changes("SUBS $1, R%v", x) },
			compare:    func(a, b Op) { reads("CMP "+formatOf(b)+", R%v", b, a) },
			countBits:  countBits, addBit: addBit,
		},
		jump: map[condition]func(Op){
			always: jump("B"), equal: jump("BEQ"), unequal: jump("BNE"), less: jump("BLT"),
			atMost: jump("BLE"), greater: jump("BGT"), atLeast: jump("BGE"), below: jump("BLO"),
		},
		leave: func() { Instruction(&ir.Instruction{Opcode: "RET", IsTerminal: true}) },
	}, arm{k, map[Mem]Op{}}
}

// signedDot multiplies the four signed bytes in lane 0 of its first operand by those in each lane of its second.
var signedDot = lanewise(changes, encoded("SDOT by lane 0", 0x4f80e000, 3))

func ofThree(name, shape string) string {
	return fmt.Sprintf("%s V%%v.%s, V%%v.%[2]s, V%%v.%[2]s", name, shape)
}

// lanewise is an instruction that first loads what it is given in memory.
func lanewise(emit func(string, ...Op), format string) instruction {
	return func(o ...Op) {
		if IsMem(o[0]) {
			v := XMM()
			moveVector(o[0], v)
			o[0] = v
		}
		emit(format, o...)
	}
}

func moveVector(o ...Op) {
	switch from, to := o[0], o[1]; {
	case IsMem(from):
		sets("FMOVQ %v, F%v", withoutIndex(from), to)
	case IsMem(to):
		reads("FMOVQ F%v, %v", from, withoutIndex(to))
	default:
		sets(copyVector, from, to)
	}
}

func broadcastLane(o ...Op) {
	if from, ok := o[0].(Mem); ok {
		sets("VLD1R (R%v), [V%v.S4]", pointer(from), o[1])
	} else {
		sets("VDUP V%v.S[0], V%v.S4", o...)
	}
}

// xorVectors and xorIntegers clear a register without reading it, as amd64 does.
func xorVectors(o ...Op) {
	if o[0] == o[1] {
		sets("VMOVI $0, V%v.B16", o[2])
	} else {
		lanewise(sets, ofThree("VEOR", "B16"))(o...)
	}
}

func xorIntegers(by, x Op) {
	if by == x {
		sets("MOVD ZR, R%v", x)
	} else {
		integer("EOR")(by, x)
	}
}

func formatOf(o Op) string {
	if IsRegister(o) {
		return "R%v"
	}
	return "%v"
}

func moveInteger(from, to Op) {
	switch {
	case IsMem(to):
		reads("MOVD R%v, %v", from, addressable(to))
	case IsMem(from):
		sets("MOVD %v, R%v", addressable(from), to)
	default:
		sets("MOVD "+formatOf(from)+", R%v", from, to)
	}
}

func inRegister(o Op) Op {
	r := GP64()
	moveInteger(o, r)
	return r
}

func integer(name string) func(by, x Op) {
	return func(by, x Op) {
		if IsMem(by) {
			by = inRegister(by)
		}
		changes(name+" "+formatOf(by)+", R%v", by, x)
	}
}

func countBits(lanes, to Op) {
	v := XMM()
	sets("FMOVD R%v, F%v", lanes, v)
	sets("VCNT V%v.B8, V%v.B8", v, v)
	sets("FMOVD F%v, R%v", v, to)
}

func addBit(which, lanes, sum Op) {
	bit := GP64()
	sets("LSR R%v, R%v, R%v", which, lanes, bit)
	changes("AND $1, R%v", bit)
	changes("ADD R%v, R%v", bit, sum)
}

func (s arm) constant(table Mem) Op {
	if s.constants[table] == nil {
		s.constants[table] = XMM()
		sets(loadConstant, table, s.constants[table])
	}
	return s.constants[table]
}

func (s arm) scaled(index reg.Register, scale uint8) (reg.Register, uint8) {
	product := GP64()
	s.k.gp.times(U8(scale), index, product)
	return product, 1
}

func (arm) laneIndex(i int) uint32                    { return 0x03020100 + 0x04040404*uint32(i) }
func (arm) storeFirst(x Op, to Mem)                   { reads("FMOVS F%v, %v", x, to) }
func (arm) storeEight(x Op, to Mem)                   { moveVector(x, to) }
func (s arm) horner(x, factor, addend Op) Op          { return s.k.MulAdd(x, factor, addend) }
func (s arm) reciprocal(x Op) Op                      { return s.k.Div(s.k.Const(1), x) }
func (arm) foldQuads(a, b Op) []Op                    { return []Op{a, b} }
func (arm) masksAreFree() bool                        { return false }
func (arm) firstLanes(n, _ reg.Register) reg.Register { return n }

// result returns a fresh register that an instruction has set.
func result(format string, o ...Op) Op {
	v := XMM()
	sets(format, append(o, v)...)
	return v
}

func (arm) spread(n reg.Register) Op { return result("VDUP R%v, V%v.S4", n) }

func (s arm) float(n gotypes.Component) Op { return s.k.Map(s.k.toFloats, s.spread(s.k.load(n))) }

func (arm) loadRow(from Mem, into []Op) {
	base := from.Base
	if from.Disp != 0 {
		base = pointer(from)
	}
	list := strings.Repeat(", V%v.S4", len(into))[2:]
	emit("VLD1 (R%v), ["+list+"]", append([]Op{base}, into...), []Op{base}, into)
}

func (arm) swapped(x Op, gap int) Op {
	if gap == 1 {
		return result("VREV64 V%v.S4, V%v.S4", x)
	}
	return result("VEXT $8, V%v.B16, V%v.B16, V%v.B16", x, x)
}

func (s arm) Fold(combine instruction, x Op) reg.Register {
	x = s.k.Apply(combine, x, s.swapped(x, 2))
	return s.k.Apply(combine, x, s.swapped(x, 1)).(reg.Register)
}

// compare sets all the bits of the lanes where the condition holds. NEON asks it of b and a.
func compare(a Op, holds condition, b Op) Op {
	return result(ofThree(map[condition]string{equal: "VFCMEQ", less: "VFCMGT", atMost: "VFCMGE"}[holds], "S4"), a, b)
}

func (s arm) Where(a Op, holds condition, b, x Op) Op { return s.k.And(compare(a, holds, b), x) }

func (s arm) subtractWhereEqual(a, b Op) func(x, y Op) Op {
	return s.k.subtractWithin(result(ofThree("VCMEQ", "S4"), a, b))
}

func (s arm) lanesAtMost(a, b Op) reg.Register {
	bits, each := GP64(), s.Where(a, atMost, b, s.k.Lanes("bits", func(i int) uint32 { return 1 << i }))
	sets("FMOVS F%v, R%v", result("VADDV V%v.S4, V%v", each), bits)
	return bits
}

// within sets all the bits of the mask's lanes.
func (s arm) within(mask reg.Register) Op {
	return result(ofThree("VCMGT", "S4"), s.k.Iota(), s.spread(mask))
}

func (s arm) clearOthers(x Op, mask reg.Register) { s.k.and(s.within(mask), x, x) }

func (s arm) fillOthers(x Op, mask reg.Register, with Op) {
	changes(ofThree("VBIF", "B16"), s.within(mask), with, x)
}

// oneByOne runs access on each of a mask's one to three lanes, with a pointer that it must advance.
func (s arm) oneByOne(mask reg.Register, at Mem, access func(lane, p Op)) {
	p, done := pointer(at), s.k.Label("lanes")
	for lane := range 3 {
		if lane > 0 { // 1 lacks bit 1, and 2 lacks bit 0
			branch("TBZ %[2]v, R%[3]v, %[1]v", true, LabelRef(done), U8(2-lane), mask)
		}
		access(LabelRef(fmt.Sprint(lane)), p)
	}
	Label(done)
}

// An element is the size of the numbers in memory, of which load and store move four.
type element struct {
	bytes      int
	lane, move string
}

var singles, halfFloats, bytes = element{4, "S", "FMOVQ"}, element{2, "H", "FMOVD"}, element{1, "B", "FMOVS"}

func (s arm) load(e element, from Mem, mask reg.Register, into Op) {
	if mask == nil {
		sets(e.move+" %v, F%v", addressable(from), into)
		return
	}
	xorVectors(into, into, into)
	s.oneByOne(mask, from, func(lane, p Op) {
		changes(fmt.Sprintf("VLD1.P %d(R%%[1]v), V%%[3]v.%s[%%[2]v]", e.bytes, e.lane), p, lane, into)
	})
}

func (s arm) store(e element, x Op, mask reg.Register, to Mem) {
	if mask == nil {
		reads(e.move+" F%v, %v", x, addressable(to))
		return
	}
	s.oneByOne(mask, to, func(lane, p Op) {
		changes(fmt.Sprintf("VST1.P V%%v.%s[%%v], %d(R%%v)", e.lane, e.bytes), x, lane, p)
	})
}

func (s arm) read(from Mem, mask reg.Register, into Op) { s.load(singles, from, mask, into) }
func (s arm) write(x Op, mask reg.Register, to Mem)     { s.store(singles, x, mask, to) }

func (s arm) readHalves(from Mem, mask reg.Register) Op {
	packed := XMM()
	s.load(halfFloats, from, mask, packed)
	return result(encoded("FCVTL from halves", 0x0e217800, 2), packed)
}

func (s arm) writeHalves(x Op, mask reg.Register, to Mem) {
	s.store(halfFloats, result(encoded("FCVTN to halves", 0x0e216800, 2), x), mask, to)
}

func (s arm) writeBytes(x Op, _ reg.Register, to Mem) {
	s.store(bytes, result("VSQXTUN V%v.H8, V%v.B8", result("VSQXTN V%v.S4, V%v.H4", x)), nil, to)
}
