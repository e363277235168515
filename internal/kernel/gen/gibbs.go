package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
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
	k.gp.shiftLeft(U8(2), rowSize)
	docStep, one, step := k.Scalar("docStep"), k.Copy(k.Const(1)), k.Copy(k.Bits(uint32(k.lanes)))
	row := func(table string, index Mem) Mem {
		at := GP64()
		k.gp.loadUint32(index, at)
		k.gp.mul(rowSize, at)
		k.gp.add(place(Param(table).Base()), at)
		return Mem{Base: at}
	}
	// counted is one, or zero for row 0.
	counted := func(field int) Op {
		v := k.Apply(k.minUints, k.Broadcast(token.Offset(field)), k.Bits(1))
		k.toFloats(v, v)
		return v
	}

	Label("token")
	ahead, at := k.Int("ahead"), GP64()
	k.gp.loadUint16(topic.Idx(ahead, 2), at)
	k.gp.times(U8(tokenSize), ahead, ahead)
	k.prefetch(row("sides", token.Idx(ahead, 1).Offset(doc)).Idx(at, 4))
	nextDoc, nextContext := row("docs", token.Idx(ahead, 1).Offset(doc)), row("contexts", token.Idx(ahead, 1).Offset(context))

	k.gp.loadUint16(topic, at)
	own := k.spread(at)
	inDoc := k.Mul(k.Broadcast(row("sides", token.Offset(doc)).Idx(at, 4)), docStep)
	inContext, inPair := counted(context), counted(pair)
	docs, contexts := row("docs", token.Offset(doc)), row("contexts", token.Offset(context))
	words, pairs := row("words", token.Offset(word)), row("pairs", token.Offset(pair))
	lanes, total := k.Copy(k.Iota()), k.Zero()
	k.gp.xor(at, at)

	Label("topics")
	k.prefetch(nextDoc.Idx(at, 1))
	k.prefetch(nextContext.Idx(at, 1))
	without := k.subtractWhereEqual(lanes, own)
	weight := without(pairs.Idx(at, 1), inPair)
	k.mulAdd(scale.Idx(at, 1), without(words.Idx(at, 1), one), weight)
	k.mulAdd(weight, k.Mul(without(docs.Idx(at, 1), inDoc), k.reciprocal(without(contexts.Idx(at, 1), inContext))), total)
	k.move(total, sums.Idx(at, 1))
	k.addInts(step, lanes, lanes)
	k.gp.add(Imm(uint64(4*k.lanes)), at)
	k.gp.compare(at, rowSize)
	k.Jump(less, "topics")

	k.gp.add(rowSize, sums.Base)
	k.gp.add(U8(tokenSize), token.Base)
	k.gp.add(U8(2), topic.Base)
	k.gp.decrement(left)
	k.Jump(unequal, "token")
}

// pickTopics finds the lane by a prefix sum of the lanes' totals, then the vector within that lane.
func pickTopics(k *Kernel) {
	drawn, left, uniform, sums := k.Slice("drawn"), k.Len("drawn"), k.Slice("uniform"), k.Slice("sums")
	vectorSize, last := Imm(uint64(4*k.lanes)), k.Int("stride")
	k.gp.shiftLeft(U8(2), last)
	k.gp.sub(vectorSize, last)
	lanes := func(name string, value func(i int) uint32) Op {
		return k.Copy(table(fmt.Sprint(name, k.lanes), k.lanes, value))
	}
	var shifts, kept []Op
	for by := 1; by < k.lanes; by *= 2 {
		shifts = append(shifts, lanes(fmt.Sprint("shift", by, "of"), func(i int) uint32 { return k.laneIndex(max(i-by, 0)) }))
		kept = append(kept, lanes(fmt.Sprint("from", by, "of"), func(i int) uint32 { return math.Float32bits(float32(min(i/by, 1))) }))
	}
	top := lanes("top", func(int) uint32 { return k.laneIndex(k.lanes - 1) })

	Label("token")
	totals := k.Copy(sums.Idx(last, 1))
	prefix := k.Copy(totals)
	for i := range shifts {
		k.mulAdd(k.Apply(k.permute, shifts[i], prefix), kept[i], prefix)
	}
	target := k.Mul(k.Apply(k.permute, top, prefix), k.Broadcast(uniform))
	lane, at, topic := GP64(), GP64(), GP64()
	k.gp.countBits(k.lanesAtMost(prefix, target), lane)
	within := k.Sub(target, k.Sub(prefix, totals))
	k.gp.xor(topic, topic)
	k.gp.xor(at, at)
	k.Jump(always, "more")
	Label("vector")
	k.gp.addBit(lane, k.lanesAtMost(k.Copy(sums.Idx(at, 1)), within), topic)
	k.gp.add(vectorSize, at)
	Label("more")
	k.gp.compare(at, last)
	k.Jump(less, "vector")
	k.gp.times(Imm(uint64(k.lanes)), topic, topic)
	k.gp.add(lane, topic)
	k.gp.storeUint16(topic, drawn)

	k.gp.address(sums.Idx(last, 1).Offset(4*k.lanes), sums.Base)
	k.gp.add(U8(4), uniform.Base)
	k.gp.add(U8(2), drawn.Base)
	k.gp.decrement(left)
	k.Jump(unequal, "token")
}

func odds(k *Kernel) {
	x, n := k.Slice("x"), k.Len("x")
	// Lanes past the end read as zero, so the first element stands in for them.
	first := k.Broadcast(x)
	top := k.Copy(first)
	k.Each(n, func() {
		values := k.Get(x)
		if k.mask != nil {
			k.fillOthers(values, k.mask, first)
		}
		k.max(values, top, top)
	})
	top = k.Broadcast(k.Fold(k.max, top))
	k.Each(n, func() {
		// exp(y) is 2ⁿ·exp(r), for r = y − n·ln 2 within ±0.35, where a short series will do.
		y, power := k.Max(k.Sub(k.Get(x), top), k.Const(-30)), k.Vector()
		k.roundToInts(k.Mul(y, k.Const(math.Log2E)), power)
		whole := k.Vector()
		k.toFloats(power, whole)
		r, series := k.MulSub(whole, k.Const(math.Ln2), y), k.Const(1.0/720)
		for _, coefficient := range []float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1} {
			series = k.MulAdd(r, series, k.Const(coefficient))
		}
		k.shiftLeft(U8(23), power, power)
		k.Set(x, k.Apply(k.addInts, series, power))
	})
}
