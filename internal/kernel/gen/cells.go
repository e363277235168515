package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

func cells() {
	define("lstm", "func(h, c, gates, x, before []float32)", func(k *Kernel) {
		// Short loops, since a long chain of dependent instructions would leave the processor waiting.
		n := k.Len("h")
		gates, x := k.Blocks("gates", n, 4), k.Blocks("x", n, 4)
		for block, f := range []func(Op) Op{k.Sigmoid, k.Sigmoid, k.Sigmoid, k.Tanh} {
			k.Each(n, func() { k.Set(gates[block], f(k.Add(k.Get(gates[block]), k.Get(x[block])))) })
		}
		h, c, before := k.Slice("h"), k.Slice("c"), k.Slice("before")
		k.Each(n, func() {
			cell := k.MulAdd(k.Get(gates[1]), k.Get(before), k.Mul(k.Get(gates[0]), k.Get(gates[3])))
			k.Set(c, cell)
			k.Set(h, k.Mul(k.Get(gates[2]), k.Tanh(cell)))
		})
	})
	define("lstmGrad", "func(gates, dc, dh, c, before []float32)", func(k *Kernel) {
		n := k.Len("dh")
		gates, dc, dh, c, before := k.Blocks("gates", n, 4), k.Slice("dc"), k.Slice("dh"), k.Slice("c"), k.Slice("before")
		k.Each(n, func() {
			d, squashed, output := k.Get(dh), k.Tanh(k.Get(c)), k.Get(gates[2])
			k.Set(gates[2], k.Mul(k.Mul(d, squashed), k.sigmoidSlope(output)))
			cell := k.MulAdd(k.Mul(d, output), k.tanhSlope(squashed), k.Get(dc))
			input, forget, fresh := k.Get(gates[0]), k.Get(gates[1]), k.Get(gates[3])
			k.Set(gates[0], k.Mul(k.Mul(cell, fresh), k.sigmoidSlope(input)))
			k.Set(gates[1], k.Mul(k.Mul(cell, k.Get(before)), k.sigmoidSlope(forget)))
			k.Set(gates[3], k.Mul(k.Mul(cell, input), k.tanhSlope(fresh)))
			k.Set(dc, k.Mul(cell, forget))
		})
	})

	define("gru", "func(h, fresh, gates, x, before []float32)", func(k *Kernel) {
		n, both := k.Len("h"), k.Len("h")
		gates, x := k.Blocks("gates", n, 3), k.Blocks("x", n, 3)
		k.gp.add(n, both)
		k.Each(both, func() { k.Set(gates[0], k.Sigmoid(k.Add(k.Get(gates[0]), k.Get(x[0])))) })
		h, fresh, before := k.Slice("h"), k.Slice("fresh"), k.Slice("before")
		k.Each(n, func() {
			candidate := k.Tanh(k.MulAdd(k.Get(gates[0]), k.Get(gates[2]), k.Get(x[2])))
			k.Set(fresh, candidate)
			k.Set(h, k.MulAdd(k.Get(gates[1]), k.Sub(k.Get(before), candidate), candidate))
		})
	})
	define("gruGrad", "func(gates, fresh, dh, before []float32)", func(k *Kernel) {
		n := k.Len("dh")
		gates, fresh, dh, before := k.Blocks("gates", n, 3), k.Slice("fresh"), k.Slice("dh"), k.Slice("before")
		k.Each(n, func() {
			d, reset, keep, candidate := k.Get(dh), k.Get(gates[0]), k.Get(gates[1]), k.Get(fresh)
			dCandidate := k.Mul(k.MulSub(d, keep, d), k.tanhSlope(candidate))
			k.Set(gates[0], k.Mul(k.Mul(dCandidate, k.Get(gates[2])), k.sigmoidSlope(reset)))
			k.Set(gates[1], k.Mul(k.Mul(d, k.Sub(k.Get(before), candidate)), k.sigmoidSlope(keep)))
			k.Set(gates[2], k.Mul(dCandidate, reset))
			k.Set(fresh, dCandidate)
			k.Set(dh, k.Mul(d, keep))
		})
	})
}
