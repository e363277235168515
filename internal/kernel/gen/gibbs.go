package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func gibbs() {
	define("weighTopics", "func(sums []float32, tokens []struct{ Doc, Context, Word, Pair uint32 }, topics []uint16, "+
		"ahead int, docs, sides, contexts, words, pairs, scale []float32, docStep float32)", weighTopics)
	define("pickTopics", "func(drawn []uint16, uniform, sums []float32, stride int)", pickTopics)
	define("odds", "func(x []float32)", odds)
}

func weighTopics(k *Kernel) {
	const tokenSize, doc, context, word, pair = 16, 0, 4, 8, 12 // of a Token and its fields
	sums, token, left, topic := k.Slice("sums"), k.Slice("tokens"), k.Len("tokens"), k.Slice("topics")
	scale, rowSize := k.Slice("scale"), k.Len("scale")
	SHLQ(U8(2), rowSize)
	docStep, one, step := k.Scalar("docStep"), k.Copy(k.Const(1)), k.Copy(k.Bits(uint32(k.lanes)))
	row := func(table string, index Mem) Mem {
		base, err := Param(table).Base().Resolve()
		if err != nil {
			panic(err)
		}
		at := GP64()
		MOVL(index, at.As32())
		IMULQ(rowSize, at)
		ADDQ(base.Addr, at)
		return Mem{Base: at}
	}
	// counted is one, or zero for row 0.
	counted := func(field int) Op {
		v := k.Apply(VPMINUD, k.Broadcast(token.Offset(field)), k.Bits(1))
		VCVTDQ2PS(v, v)
		return v
	}

	Label("token")
	ahead, at := k.Int("ahead"), GP64()
	MOVWLZX(topic.Idx(ahead, 2), at.As32())
	IMUL3Q(U8(tokenSize), ahead, ahead)
	PREFETCHT0(row("sides", token.Idx(ahead, 1).Offset(doc)).Idx(at, 4))
	nextDoc, nextContext := row("docs", token.Idx(ahead, 1).Offset(doc)), row("contexts", token.Idx(ahead, 1).Offset(context))

	own := k.Vector()
	MOVWLZX(topic, at.As32())
	VMOVD(at.As32(), own.AsX())
	VPBROADCASTD(own.AsX(), own)
	inDoc := k.Mul(k.Broadcast(row("sides", token.Offset(doc)).Idx(at, 4)), docStep)
	inContext, inPair := counted(context), counted(pair)
	docs, contexts := row("docs", token.Offset(doc)), row("contexts", token.Offset(context))
	words, pairs := row("words", token.Offset(word)), row("pairs", token.Offset(pair))
	lanes, total := k.Copy(k.Iota()), k.Zero()
	XORQ(at, at)

	Label("topics")
	PREFETCHT0(nextDoc.Idx(at, 1))
	PREFETCHT0(nextContext.Idx(at, 1))
	without := k.subtractWhereEqual(lanes, own)
	weight := without(pairs.Idx(at, 1), inPair)
	VFMADD231PS(scale.Idx(at, 1), without(words.Idx(at, 1), one), weight)
	VFMADD231PS(weight, k.Mul(without(docs.Idx(at, 1), inDoc), k.reciprocal(without(contexts.Idx(at, 1), inContext))), total)
	VMOVUPS(total, sums.Idx(at, 1))
	VPADDD(step, lanes, lanes)
	ADDQ(Imm(uint64(4*k.lanes)), at)
	CMPQ(at, rowSize)
	JL(LabelRef("topics"))

	ADDQ(rowSize, sums.Base)
	ADDQ(U8(tokenSize), token.Base)
	ADDQ(U8(2), topic.Base)
	DECQ(left)
	JNZ(LabelRef("token"))
}

// subtractWhereEqual returns a function that gives x − y in the lanes where the integers a and b agree, else x.
func (k *Kernel) subtractWhereEqual(a, b Op) func(x, y Op) Op {
	if !k.wide() {
		same := k.Apply(VPCMPEQD, a, b)
		return func(x, y Op) Op { return k.Sub(x, k.And(same, y)) }
	}
	same := K()
	VPCMPEQD(a, b, same)
	return func(x, y Op) Op {
		v := k.Copy(x)
		VSUBPS(y, v, same, v)
		return v
	}
}

// reciprocal turns x into 1/x, right to 11 bits or more.
func (k *Kernel) reciprocal(x Op) Op {
	if k.wide() {
		VRCP14PS(x, x)
	} else {
		VRCPPS(x, x)
	}
	return x
}

// pickTopics finds the lane by a prefix sum of the lanes' totals, then the vector within that lane.
func pickTopics(k *Kernel) {
	drawn, left, uniform, sums := k.Slice("drawn"), k.Len("drawn"), k.Slice("uniform"), k.Slice("sums")
	vectorSize, last := Imm(uint64(4*k.lanes)), k.Int("stride")
	SHLQ(U8(2), last)
	SUBQ(vectorSize, last)
	lanes := func(name string, value func(i int) uint32) Op {
		return k.Copy(table(fmt.Sprint(name, k.lanes), k.lanes, value))
	}
	var shifts, kept []Op
	for by := 1; by < k.lanes; by *= 2 {
		shifts = append(shifts, lanes(fmt.Sprint("shift", by, "of"), func(i int) uint32 { return uint32(max(i-by, 0)) }))
		kept = append(kept, lanes(fmt.Sprint("from", by, "of"), func(i int) uint32 { return math.Float32bits(float32(min(i/by, 1))) }))
	}
	top := lanes("top", func(int) uint32 { return uint32(k.lanes - 1) })

	Label("token")
	totals := k.Copy(sums.Idx(last, 1))
	prefix := k.Copy(totals)
	for i := range shifts {
		VFMADD231PS(k.Apply(VPERMPS, shifts[i], prefix), kept[i], prefix)
	}
	target := k.Mul(k.Apply(VPERMPS, top, prefix), k.Broadcast(uniform))
	lane, at, topic := GP64(), GP64(), GP64()
	POPCNTL(k.lanesAtMost(prefix, target), lane.As32())
	within := k.Sub(target, k.Sub(prefix, totals))
	XORQ(topic, topic)
	XORQ(at, at)
	JMP(LabelRef("more"))
	Label("vector")
	BTL(lane.As32(), k.lanesAtMost(k.Copy(sums.Idx(at, 1)), within))
	ADCQ(U8(0), topic)
	ADDQ(vectorSize, at)
	Label("more")
	CMPQ(at, last)
	JL(LabelRef("vector"))
	IMUL3Q(Imm(uint64(k.lanes)), topic, topic)
	ADDQ(lane, topic)
	MOVW(topic.As16(), drawn)

	LEAQ(sums.Idx(last, 1).Offset(4*k.lanes), sums.Base)
	ADDQ(U8(4), uniform.Base)
	ADDQ(U8(2), drawn.Base)
	DECQ(left)
	JNZ(LabelRef("token"))
}

// lanesAtMost returns a bit for each lane where a ≤ b.
func (k *Kernel) lanesAtMost(a, b Op) reg.Register {
	const atMost = 0x12
	bits := GP32()
	if k.wide() {
		holds := K()
		VCMPPS(U8(atMost), b, a, holds)
		KMOVW(holds, bits)
		return bits
	}
	holds := k.Vector()
	VCMPPS(U8(atMost), b, a, holds)
	VMOVMSKPS(holds, bits)
	return bits
}

func odds(k *Kernel) {
	x, n := k.Slice("x"), k.Len("x")
	// Lanes past the end read as zero, so the first element stands in for them.
	first := k.Broadcast(x)
	top := k.Copy(first)
	k.Each(n, func() {
		values := k.Get(x)
		switch {
		case k.mask == nil:
		case k.wide():
			VBLENDMPS(values, first, k.mask, values)
		default:
			VBLENDVPS(k.mask, values, first, values)
		}
		VMAXPS(values, top, top)
	})
	top = k.Broadcast(k.Fold(VMAXPS, top))
	k.Each(n, func() {
		// exp(y) is 2ⁿ·exp(r), for r = y − n·ln 2 within ±0.35, where a short series will do.
		y, power := k.Max(k.Sub(k.Get(x), top), k.Const(-30)), k.Vector()
		VCVTPS2DQ(k.Mul(y, k.Const(math.Log2E)), power)
		whole := k.Vector()
		VCVTDQ2PS(power, whole)
		r, series := k.MulSub(whole, k.Const(math.Ln2), y), k.Const(1.0/720)
		for _, coefficient := range []float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1} {
			series = k.MulAdd(r, series, k.Const(coefficient))
		}
		VPSLLD(U8(23), power, power)
		k.Set(x, k.Apply(VPADDD, series, power))
	})
}
