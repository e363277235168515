package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var (
	avx2    = set{arch: "amd64", name: "AVX2", lanes: 8, tableLanes: 16, panelVectors: 2, prefetches: 2, describe: describeX86}
	avx512  = set{arch: "amd64", name: "AVX512", lanes: 16, tableLanes: 16, panelVectors: 4, prefetches: 2, describe: describeX86}
	avxVNNI = avx2.extended("AVXVNNI")
)

// x86 is the idioms of AVX2 and, if wide, of AVX-512.
type x86 struct {
	k    *Kernel
	wide bool
}

func describeX86(k *Kernel) (instructions, idioms) {
	low32 := func(r Op) Op { return r.(reg.GP).As32() }
	words := instructions{
		Vector: YMM, move: VMOVUPS, broadcast: VBROADCASTSS,
		add: VADDPS, sub: VSUBPS, mul: VMULPS, div: VDIVPS, max: VMAXPS, min: VMINPS, sqrt: VSQRTPS,
		mulAdd: VFMADD231PS, mulSub: VFNMADD231PS,
		and: VANDPS, xor: VXORPS, shiftLeft: VPSLLD, shiftRight: VPSRLD,
		addInts: VPADDD, mulInts: VPMULLD, minUints: VPMINUD,
		roundToInts: VCVTPS2DQ, toFloats: VCVTDQ2PS, permute: VPERMPS,
		zips:       [][2]instruction{{VUNPCKLPS, VUNPCKHPS}, {VUNPCKLPD, VUNPCKHPD}, {pickHalves(0x20), pickHalves(0x31)}},
		loadFactor: VBROADCASTSS, mulAddFactor: VFMADD231PS,
		prefetch: PREFETCHT0, prefetchFar: PREFETCHT1,
		gp: integers{
			move: MOVQ, address: LEAQ, loadInt32: MOVLQSX,
			loadUint16:  func(from, to Op) { MOVWLZX(from, low32(to)) },
			loadUint32:  func(from, to Op) { MOVL(from, low32(to)) },
			storeUint16: func(from, to Op) { MOVW(from.(reg.GP).As16(), to) },
			add:         ADDQ, sub: SUBQ, xor: XORQ, times: IMUL3Q, decrement: DECQ, compare: CMPQ,
			mul:        func(by, x Op) { IMULQ(by, x) },
			shiftLeft:  func(by, x Op) { SHLQ(by, x) },
			shiftRight: func(by, x Op) { SHRQ(by, x) },
			countBits:  func(lanes, to Op) { POPCNTL(lanes, low32(to)) },
			addBit:     func(which, lanes, sum Op) { BTL(low32(which), lanes); ADCQ(U8(0), sum) },
		},
		jump:  map[condition]func(Op){always: JMP, equal: JZ, unequal: JNZ, less: JL, atMost: JLE, greater: JG, atLeast: JGE, below: JB},
		leave: func() { VZEROUPPER(); RET() },
	}
	wide := k.lanes == 16
	if wide {
		words.Vector, words.mulByMemory, words.zips = ZMM, VMULPS_BCST, words.zips[:2]
	}
	return words, x86{k, wide}
}

func pickHalves(which U8) instruction { return func(o ...Op) { VPERM2F128(which, o[0], o[1], o[2]) } }
func pickQuads(which U8) instruction  { return func(o ...Op) { VSHUFF32X4(which, o[0], o[1], o[2]) } }

func low128(x Op) reg.Register { return x.(reg.Vec).AsX() }

func number(r Op) uint32 { return uint32(r.(reg.Physical).PhysicalIndex()) }

// vdpbf16ps is encoded here because Go's assembler lacks it: EVEX.512.F3.0F38.W0 52 /r.
func vdpbf16ps(o ...Op) {
	m, v, r := number(o[0]), number(o[1]), number(o[2])
	p0 := ^r>>3&1<<7 | ^m>>4&1<<6 | ^m>>3&1<<5 | ^r>>4&1<<4 | 2
	p1 := ^v&15<<3 | 1<<2 | 2
	p2 := 2<<5 | ^v>>4&1<<3
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(0x62 | p0<<8 | p1<<16 | p2<<24)}})
	Instruction(&ir.Instruction{Opcode: "WORD", Operands: []Op{U16(0x52 | (0xc0|r&7<<3|m&7)<<8)}})
}

// vpdpbusd multiplies the unsigned bytes of its first operand by the signed ones of its second.
func vpdpbusd(o ...Op) { VPDPBUSD(o[1], o[0], o[2]) }

// vpdpbusdVEX is its form without AVX-512, which Go's assembler lacks: VEX.256.66.0F38.W0 50 /r.
func vpdpbusdVEX(o ...Op) {
	v, m, r := number(o[0]), number(o[1]), number(o[2])
	p0 := ^r>>3&1<<7 | 1<<6 | ^m>>3&1<<5 | 2
	p1 := ^v&15<<3 | 1<<2 | 1
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(0xc4 | p0<<8 | p1<<16 | 0x50<<24)}})
	Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []Op{U8(0xc0 | r&7<<3 | m&7)}})
}

func (x86) constant(table Mem) Op                                        { return table }
func (x86) scaled(index reg.Register, scale uint8) (reg.Register, uint8) { return index, scale }
func (x86) laneIndex(i int) uint32                                       { return uint32(i) }
func (x86) storeFirst(x Op, to Mem)                                      { VMOVSS(low128(x), to) }
func (x86) storeEight(x Op, to Mem)                                      { VMOVUPS(x.(reg.Vec).AsY(), to) }
func (s x86) masksAreFree() bool                                         { return s.wide }

func (s x86) spread(n reg.Register) Op {
	v := s.k.Vector()
	VMOVD(n.(reg.GP).As32(), v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func (s x86) float(n gotypes.Component) Op {
	v := XMM()
	VXORPS(v, v, v)
	VCVTSI2SSQ(s.k.load(n), v, v)
	return s.k.Broadcast(v)
}

func (s x86) loadRow(from Mem, into []Op) {
	for j, v := range into {
		VMOVUPS(from.Offset(4*s.k.lanes*j), v)
	}
}

func (s x86) horner(x, factor, addend Op) Op {
	if x = s.k.register(x); IsMem(factor) {
		VFMADD132PS(factor, addend, x)
	} else {
		VFMADD213PS(addend, factor, x)
	}
	return x
}

func (s x86) reciprocal(x Op) Op {
	if s.wide {
		VRCP14PS(x, x)
	} else {
		VRCPPS(x, x)
	}
	return x
}

func (s x86) swapped(x Op, gap int) Op {
	other := s.k.Vector()
	switch order := map[int]U8{1: 0xb1, 2: 0x4e, 4: 0xb1, 8: 0x4e}[gap]; {
	case gap < 4:
		VPERMILPS(order, x, other)
	case s.wide:
		VSHUFF32X4(order, x, x, other)
	default:
		VPERM2F128(U8(1), x, x, other)
	}
	return other
}

func (s x86) Fold(combine instruction, x Op) reg.Register {
	v := s.k.Copy(x).(reg.VecVirtual)
	if s.wide {
		high := YMM()
		VEXTRACTF64X4(U8(1), v, high)
		combine(high, v.AsY(), v.AsY())
	}
	low, other := v.AsX(), XMM()
	if s.wide {
		VEXTRACTF32X4(U8(1), v.AsY(), other)
	} else {
		VEXTRACTF128(U8(1), v, other)
	}
	combine(other, low, low)
	for _, shuffle := range []U8{0x4e, 0xb1} {
		VPERMILPS(shuffle, low, other)
		combine(other, low, low)
	}
	return low
}

func (s x86) foldQuads(a, b Op) []Op {
	if !s.wide {
		return []Op{s.k.addShuffles(s.k.zips[2], a, b)}
	}
	quads := [2]instruction{pickQuads(0x88), pickQuads(0xdd)}
	sums := s.k.addShuffles(quads, a, b)
	return []Op{s.k.addShuffles(quads, sums, sums)}
}

var predicates = map[condition]U8{equal: 0x00, less: 0x11, atMost: 0x12}

func (s x86) Where(a Op, holds condition, b, x Op) Op {
	v := s.k.Vector()
	if s.wide {
		lanes := K()
		VCMPPS(predicates[holds], b, s.k.register(a), lanes)
		VMOVUPS_Z(x, lanes, v)
		return v
	}
	VCMPPS(predicates[holds], b, s.k.register(a), v)
	return s.k.And(v, x)
}

func (s x86) subtractWhereEqual(a, b Op) func(x, y Op) Op {
	if !s.wide {
		return s.k.subtractWithin(s.k.Apply(VPCMPEQD, a, b))
	}
	same := K()
	VPCMPEQD(a, b, same)
	return func(x, y Op) Op {
		v := s.k.Copy(x)
		VSUBPS(y, v, same, v)
		return v
	}
}

func (s x86) lanesAtMost(a, b Op) reg.Register {
	bits := GP32()
	if s.wide {
		lanes := K()
		VCMPPS(predicates[atMost], b, a, lanes)
		KMOVW(lanes, bits)
		return bits
	}
	lanes := s.k.Vector()
	VCMPPS(predicates[atMost], b, a, lanes)
	VMOVMSKPS(lanes, bits)
	return bits
}

func (s x86) firstLanes(n, spare reg.Register) reg.Register {
	t := GP64()
	if s.wide {
		mask := K()
		MOVQ(I32(-1), t)
		BZHIQ(n, t, t)
		KMOVW(t.As32(), mask)
		return mask
	}
	lanes := s.k.lanes
	window := table("window", 2*lanes, func(i int) uint32 { return -uint32(1 - i/lanes) })
	back := GP64()
	LEAQ(window.Offset(4*lanes), t)
	IMUL3Q(I32(-4), n, back)
	VMOVUPS(Mem{Base: t, Index: back, Scale: 1}, spare)
	return spare
}

func (s x86) clearOthers(x Op, mask reg.Register) {
	if s.wide {
		VMOVUPS_Z(x, mask, x)
	} else {
		VANDPS(mask, x, x)
	}
}

func (s x86) fillOthers(x Op, mask reg.Register, with Op) {
	if s.wide {
		VBLENDMPS(x, with, mask, x)
	} else {
		VBLENDVPS(mask, x, with, x)
	}
}

func (s x86) read(from Mem, mask reg.Register, into Op) {
	switch {
	case mask == nil:
		VMOVUPS(from, into)
	case s.wide:
		VMOVUPS_Z(from, mask, into)
	default:
		VMASKMOVPS(from, mask, into)
	}
}

func (s x86) write(x Op, mask reg.Register, to Mem) {
	switch {
	case mask == nil:
		VMOVUPS(x, to)
	case s.wide:
		VMOVUPS(x, mask, to)
	default:
		VMASKMOVPS(x, mask, to)
	}
}

// halved is AVX2's mask for an even number of 16-bit elements.
func halved(mask reg.Register) Op {
	packed := XMM()
	VEXTRACTI128(U8(1), mask, packed)
	VPACKSSDW(packed, low128(mask), packed)
	return packed
}

func (s x86) readHalves(from Mem, mask reg.Register) Op {
	v := s.k.Vector()
	switch {
	case mask == nil:
		VCVTPH2PS(from, v)
	case s.wide:
		VCVTPH2PS_Z(from, mask, v)
	default:
		packed := XMM()
		VMASKMOVPS(from, halved(mask), packed)
		VCVTPH2PS(packed, v)
	}
	return v
}

func (s x86) writeHalves(x Op, mask reg.Register, to Mem) {
	const toNearest = U8(0)
	switch {
	case mask == nil:
		VCVTPS2PH(toNearest, x, to)
	case s.wide:
		VCVTPS2PH(toNearest, x, mask, to)
	default:
		packed := XMM()
		VCVTPS2PH(toNearest, x, packed)
		VMASKMOVPS(packed, halved(mask), to)
	}
}

func (s x86) writeBytes(x Op, mask reg.Register, to Mem) {
	switch {
	case !s.wide:
		levels := XMM()
		VEXTRACTI128(U8(1), x, levels)
		VPACKSSDW(levels, low128(x), levels)
		if VPACKUSWB(levels, levels, levels); mask == nil {
			VMOVQ(levels, to)
			return
		}
		firsts := XMM() // the mask of elements 0 and 4, each the first of a lane
		VEXTRACTI128(U8(1), mask, firsts)
		VINSERTPS(U8(0x1c), firsts, low128(mask), firsts)
		VMASKMOVPS(levels, firsts, to)
	case mask == nil:
		VPMOVDB(x, to)
	default:
		VPMOVDB(x, mask, to)
	}
}
