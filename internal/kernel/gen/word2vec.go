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
			VMOVUPS(w.steps(scores).AsY(), record)
		})
		w.eachPart(func(at reg.Register) {
			ys, gains := w.load(at), w.zeros()
			w.eachWord(func(record, row Mem) {
				x := k.Copy(row.Idx(at, 1))
				updated := k.Copy(x)
				for t, y := range ys {
					step := k.Broadcast(record.Offset(4 * t))
					VFMADD231PS(step, x, gains[t])
					VFMADD231PS(step, y, updated)
				}
				VMOVUPS(updated, row.Idx(at, 1))
			})
			for t, target := range w.targets { // read again, since targets may repeat
				VMOVUPS(k.Add(gains[t], target.Idx(at, 1)), target.Idx(at, 1))
			}
		})
	})

	define("cbow", signature, func(k *Kernel) {
		w := newWindow(k)
		count, mean := XMM(), Mem{Base: w.end}
		VXORPS(count, count, count)
		VCVTSI2SSQ(k.Len("context"), count, count)
		share, scores := k.Div(k.Const(1), k.Broadcast(count)), w.zeros()
		w.eachPart(func(at reg.Register) {
			total := k.Zero()
			w.eachWord(func(_, row Mem) { VADDPS(row.Idx(at, 1), total, total) })
			x := k.Mul(total, share)
			VMOVUPS(x, mean.Idx(at, 1))
			w.score(scores, x, at)
		})
		first := Mem{Base: w.records}
		VMOVUPS(w.steps(scores).AsY(), first)
		var steps [targetCount]Op
		for t := range steps {
			steps[t] = k.Broadcast(first.Offset(4 * t))
		}
		w.eachPart(func(at reg.Register) {
			x, gain := k.Copy(mean.Idx(at, 1)), k.Zero()
			for t, target := range w.targets {
				VFMADD231PS(target.Idx(at, 1), steps[t], gain)
			}
			for t, target := range w.targets {
				VMOVUPS(k.MulAdd(steps[t], x, target.Idx(at, 1)), target.Idx(at, 1))
			}
			w.eachWord(func(_, row Mem) { VMOVUPS(k.Add(gain, row.Idx(at, 1)), row.Idx(at, 1)) })
		})
	})
}

// newWindow finds the rows of the context and of the targets.
func newWindow(k *Kernel) *window {
	w := &window{Kernel: k, rowSize: k.Int("stride"), records: k.Slice("scratch").Base, end: GP64()}
	SHLQ(U8(2), w.rowSize)
	address := func(table, index Mem) reg.Register {
		row := GP64()
		MOVLQSX(index, row)
		IMULQ(w.rowSize, row)
		ADDQ(table.Base, row)
		return row
	}

	in, context, left, next := k.Slice("in"), k.Slice("context"), k.Len("context"), k.Label("find")
	MOVQ(w.records, w.end)
	Label(next)
	MOVQ(address(in, context), Mem{Base: w.end, Disp: recordRow})
	ADDQ(U8(4), context.Base)
	ADDQ(U8(recordSize), w.end)
	DECQ(left)
	JNZ(LabelRef(next))

	out, targets := k.Slice("out"), Mem{Base: k.Int("targets")}
	for t := range w.targets {
		w.targets[t] = Mem{Base: address(out, targets.Offset(4*t))}
	}
	return w
}

// eachWord runs body for each word of the context.
func (w *window) eachWord(body func(record, row Mem)) {
	record, row, next := Mem{Base: GP64()}, Mem{Base: GP64()}, w.Label("word")
	MOVQ(w.records, record.Base)
	Label(next)
	MOVQ(record.Offset(recordRow), row.Base)
	body(record, row)
	ADDQ(U8(recordSize), record.Base)
	CMPQ(record.Base, w.end)
	JB(LabelRef(next))
}

// eachPart runs body with the byte offset of each vector of a row.
func (w *window) eachPart(body func(at reg.Register)) {
	at, next := GP64(), w.Label("part")
	XORQ(at, at)
	Label(next)
	body(at)
	ADDQ(Imm(uint64(4*w.lanes)), at)
	CMPQ(at, w.rowSize)
	JB(LabelRef(next))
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
		VFMADD231PS(target.Idx(at, 1), x, scores[t])
	}
}

// steps is rate·(label − σ(the sum of the lanes of scores[t])) in lane t.
func (w *window) steps(scores [targetCount]Op) reg.VecVirtual {
	// Each fold adds two shuffles of a and b, which halves the partial sums of
	// both and leaves them side by side.
	fold := func(low, high func(...Op), a, b Op) Op { return w.Add(w.Apply(low, a, b), w.Apply(high, a, b)) }
	pair := func(t int) Op { return fold(VUNPCKLPS, VUNPCKHPS, scores[t], scores[t+1]) }
	four, two := fold(VUNPCKLPD, VUNPCKHPD, pair(0), pair(2)), pair(4)
	two = fold(VUNPCKLPD, VUNPCKHPD, two, two)

	blocks := func(order U8) func(...Op) {
		if w.wide() {
			return func(ops ...Op) { VSHUFF32X4(order, ops[0], ops[1], ops[2]) }
		}
		return func(ops ...Op) { VPERM2F128(order, ops[0], ops[1], ops[2]) }
	}
	var sums Op
	if w.wide() {
		sums = fold(blocks(0x88), blocks(0xdd), four, two)
		sums = fold(blocks(0x88), blocks(0xdd), sums, sums)
	} else {
		sums = fold(blocks(0x20), blocks(0x31), four, two)
	}
	errors := w.Sub(Mem{Base: w.Int("labels")}, w.Sigmoid(sums))
	return w.Mul(errors, Mem{Base: w.Int("rates")}).(reg.VecVirtual)
}
