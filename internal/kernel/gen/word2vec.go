package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	targetCount = 6

	// A kernel keeps a record in scratch for each word of the context: its steps,
	// then the address of its row.
	recordSize, recordRow = 64, 32
)

// window holds what both word2vec kernels keep in registers.
type window struct {
	*Kernel
	rowSize      reg.Register // in bytes
	targets      [targetCount]Mem
	records, end reg.Register
}

func word2vec() {
	const signature = "func(in, out []float32, stride int, context []int32, targets *[6]int32, labels, rates *[16]float32, scratch []float32)"

	define("skipGram", signature, func(k *Kernel) {
		w := newWindow(k)
		w.eachWord(func(record, row Mem) {
			scores := w.zeros()
			w.eachPart(func(at reg.Register) { w.score(scores, k.Copy(row.Idx(at, 1)), at) })
			w.storeSteps(scores, record)
		})
		w.eachPart(func(at reg.Register) {
			ys, gains := w.load(at), w.zeros()
			w.eachWord(func(record, row Mem) {
				x := k.Copy(row.Idx(at, 1))
				updated := k.Copy(x)
				for t, y := range ys {
					step := k.Broadcast(record.Offset(4 * t))
					k.mulAdd(step, x, gains[t])
					k.mulAdd(step, y, updated)
				}
				k.move(updated, row.Idx(at, 1))
			})
			for t, target := range w.targets { // read again, since targets may repeat
				k.move(k.Add(gains[t], target.Idx(at, 1)), target.Idx(at, 1))
			}
		})
	})

	define("cbow", signature, func(k *Kernel) {
		w := newWindow(k)
		mean, count := Mem{Base: w.end}, k.float(Param("context").Len())
		share, scores := k.Div(k.Const(1), count), w.zeros()
		w.eachPart(func(at reg.Register) {
			total := k.Zero()
			w.eachWord(func(_, row Mem) { k.add(row.Idx(at, 1), total, total) })
			x := k.Mul(total, share)
			k.move(x, mean.Idx(at, 1))
			w.score(scores, x, at)
		})
		first := Mem{Base: w.records}
		w.storeSteps(scores, first)
		var steps [targetCount]Op
		for t := range steps {
			steps[t] = k.Broadcast(first.Offset(4 * t))
		}
		w.eachPart(func(at reg.Register) {
			x, gain := k.Copy(mean.Idx(at, 1)), k.Zero()
			for t, target := range w.targets {
				k.mulAdd(target.Idx(at, 1), steps[t], gain)
			}
			for t, target := range w.targets {
				k.move(k.MulAdd(steps[t], x, target.Idx(at, 1)), target.Idx(at, 1))
			}
			w.eachWord(func(_, row Mem) { k.move(k.Add(gain, row.Idx(at, 1)), row.Idx(at, 1)) })
		})
	})
}

// newWindow finds the rows of the context and of the targets.
func newWindow(k *Kernel) *window {
	w := &window{Kernel: k, rowSize: k.Int("stride"), records: k.Slice("scratch").Base, end: GP64()}
	k.gp.shiftLeft(U8(2), w.rowSize)
	address := func(table, index Mem) reg.Register {
		row := GP64()
		k.gp.loadInt32(index, row)
		k.gp.mul(w.rowSize, row)
		k.gp.add(table.Base, row)
		return row
	}

	in, context, left, next := k.Slice("in"), k.Slice("context"), k.Len("context"), k.Label("find")
	k.gp.move(w.records, w.end)
	Label(next)
	k.gp.move(address(in, context), Mem{Base: w.end, Disp: recordRow})
	k.gp.add(U8(4), context.Base)
	k.gp.add(U8(recordSize), w.end)
	k.gp.decrement(left)
	k.Jump(unequal, next)

	out, targets := k.Slice("out"), Mem{Base: k.Int("targets")}
	for t := range w.targets {
		w.targets[t] = Mem{Base: address(out, targets.Offset(4*t))}
	}
	return w
}

// eachWord runs body for each word of the context.
func (w *window) eachWord(body func(record, row Mem)) {
	record, row, next := Mem{Base: GP64()}, Mem{Base: GP64()}, w.Label("word")
	w.gp.move(w.records, record.Base)
	Label(next)
	w.gp.move(record.Offset(recordRow), row.Base)
	body(record, row)
	w.gp.add(U8(recordSize), record.Base)
	w.gp.compare(record.Base, w.end)
	w.Jump(below, next)
}

// eachPart runs body with the byte offset of each vector of a row.
func (w *window) eachPart(body func(at reg.Register)) {
	at, next := GP64(), w.Label("part")
	w.gp.xor(at, at)
	Label(next)
	body(at)
	w.gp.add(Imm(uint64(4*w.lanes)), at)
	w.gp.compare(at, w.rowSize)
	w.Jump(below, next)
}

func (w *window) zeros() (vectors [targetCount]Op) {
	for t := range vectors {
		vectors[t] = w.Zero()
	}
	return vectors
}

func (w *window) load(at reg.Register) (vectors [targetCount]Op) {
	for t, target := range w.targets {
		vectors[t] = w.Copy(target.Idx(at, 1))
	}
	return vectors
}

// score adds the products of x and the targets' parts to scores.
func (w *window) score(scores [targetCount]Op, x Op, at reg.Register) {
	for t, target := range w.targets {
		w.mulAdd(target.Idx(at, 1), x, scores[t])
	}
}

// storeSteps stores rate·(label − σ(the sum of the lanes of scores[t])) for each target t.
func (w *window) storeSteps(scores [targetCount]Op, record Mem) {
	pair := func(t int) Op { return w.addShuffles(w.zips[0], scores[t], scores[t+1]) }
	four, two := w.addShuffles(w.zips[1], pair(0), pair(2)), pair(4)
	two = w.addShuffles(w.zips[1], two, two)
	for i, sums := range w.foldQuads(four, two) {
		at := 4 * w.lanes * i
		errors := w.Sub(Mem{Base: w.Int("labels"), Disp: at}, w.Sigmoid(sums))
		w.storeEight(w.Mul(errors, Mem{Base: w.Int("rates"), Disp: at}), record.Offset(at))
	}
}
