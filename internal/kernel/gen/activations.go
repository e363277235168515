package main

import (
	. "github.com/mmcloughlin/avo/operand"
)

// polynomial evaluates coefficients, highest power first, at x.
func (k *Kernel) polynomial(x Op, coefficients ...float32) Op {
	v := k.register(k.Const(coefficients[0]))
	for _, c := range coefficients[1:] {
		v = k.horner(v, x, k.Const(c))
	}
	return v
}

// scaledTanh is out·tanh(in·x), by the rational function of tanh32 in package
// kernel. The factors go into the coefficients, where they cost nothing.
func (k *Kernel) scaledTanh(x Op, in, out float32) Op {
	x = k.Min(k.Const(7/in), k.Max(k.Const(-7/in), x))
	s, i2, o := k.Mul(x, x), in*in, in*out
	above := k.polynomial(s, 3.99367391e-6*o*i2*i2*i2, 0.00229266085*o*i2*i2, 0.123216899*o*i2, o)
	below := k.polynomial(s, 0.000143935166*i2*i2*i2, 0.0211498154*i2*i2, 0.45654352*i2, 1)
	return k.Div(k.Mul(x, above), below)
}

func (k *Kernel) Tanh(x Op) Op    { return k.scaledTanh(x, 1, 1) }
func (k *Kernel) Sigmoid(x Op) Op { return k.Add(k.scaledTanh(x, 0.5, 0.5), k.Const(0.5)) }

// The slopes of the activations, given their results.
func (k *Kernel) tanhSlope(y Op) Op    { return k.MulSub(y, y, k.Const(1)) }
func (k *Kernel) sigmoidSlope(y Op) Op { return k.MulSub(y, y, y) }

func activations() {
	activation := func(name string, f, slope func(k *Kernel, x Op) Op) {
		define(name, "func(dst, x []float32)", func(k *Kernel) {
			dst, x := k.Slice("dst"), k.Slice("x")
			k.Each(k.Len("dst"), func() { k.Set(dst, f(k, k.Get(x))) })
		})
		define(name+"Grad", "func(dx, dy, y []float32)", func(k *Kernel) {
			dx, dy, y := k.Slice("dx"), k.Slice("dy"), k.Slice("y")
			k.Each(k.Len("dx"), func() { k.Accumulate(dx, k.Get(dy), slope(k, k.Get(y))) })
		})
	}
	activation("tanh", (*Kernel).Tanh, (*Kernel).tanhSlope)
	activation("relu",
		func(k *Kernel, x Op) Op { return k.Max(k.Zero(), x) },
		func(k *Kernel, y Op) Op { return k.Where(k.Zero(), less, y, k.Const(1)) })

	define("gate", "func(dst, x []float32)", func(k *Kernel) {
		dst, n := k.Slice("dst"), k.Len("dst")
		x := k.Blocks("x", n, 2)
		k.Each(n, func() { k.Set(dst, k.Mul(k.Get(x[0]), k.Sigmoid(k.Get(x[1])))) })
	})
	define("gateGrad", "func(dx, dy, x []float32)", func(k *Kernel) {
		dy, n := k.Slice("dy"), k.Len("dy")
		x, dx := k.Blocks("x", n, 2), k.Blocks("dx", n, 2)
		k.Each(n, func() {
			d, open := k.Get(dy), k.Sigmoid(k.Get(x[1]))
			k.Accumulate(dx[0], d, open)
			k.Accumulate(dx[1], k.Mul(d, k.Get(x[0])), k.sigmoidSlope(open))
		})
	})
}
