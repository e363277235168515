package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func matrices() {
	define("tileFloat32", tileSignature, func(k *Kernel) { byInstruction(k.mulAddFactor, floats).tiles(k) })
	defineFor(avx512, "tileBFloat16", tileSignature, byInstruction(vdpbf16ps, floats).tiles)
	defineFor(avx512, "tileInt8", tileSignature, byInstruction(vpdpbusd, offsetBytes).tiles)
	defineFor(avxVNNI, "tileInt8", tileSignature, byInstruction(vpdpbusdVEX, offsetBytes).tiles)
	defineFor(sdot, "tileInt8", tileSignature, byInstruction(signedDot, signedBytes).tiles)
	defineFor(sdot, "removeOffset", "func(lanes []float32)", func(k *Kernel) {
		lanes := k.Slice("lanes")
		k.Each(k.Len("lanes"), func() { k.Set(lanes, k.Apply(k.xor, k.Get(lanes), k.Bits(0x80808080))) })
	})

	defineFor(avx512, "pair", "func(dst, low, high []float32)", func(k *Kernel) {
		dst, low, high := k.Slice("dst"), k.Slice("low"), k.Slice("high")
		k.Each(k.Len("dst"), func() {
			l, h := k.Apply(k.addInts, k.Get(low), k.Bits(0x8000)), k.Apply(k.addInts, k.Get(high), k.Bits(0x8000))
			k.shiftRight(U8(16), l, l)
			k.Set(dst, k.Apply(VORPS, l, k.And(h, k.Bits(0xffff0000))))
		})
	})
	define("quantize", "func(dst, x []float32, largest float32) float32", quantize)
	define("magnitude", "func(x []float32) float32", func(k *Kernel) {
		x, largest := k.Slice("x"), k.Zero()
		k.Each(k.Len("x"), func() { k.max(k.And(k.Get(x), k.Bits(0x7fffffff)), largest, largest) })
		k.Return(k.Fold(k.max, largest))
	})
	define("transposeBlock", "func(dst *float32, dstRow int, src *float32, srcRow int)", transposeBlock)
}

func quantize(k *Kernel) {
	x, n := k.Slice("x"), k.Len("x")
	step := k.Mul(k.Max(k.Const(1e-20), k.Scalar("largest")), k.Const(1.0/127))
	dst, factor := k.Slice("dst"), k.Div(k.Const(1), step)
	k.Each(n, func() {
		v := k.MulAdd(k.Get(x), factor, k.Const(128))
		k.roundToInts(v, v)
		k.writeBytes(v, k.mask, dst.Idx(k.index, 1))
	})
	k.Return(step)
}

// transposeBlock turns 8×8 values, by interleaving ever larger pieces of rows.
func transposeBlock(k *Kernel) {
	const block = 8
	if k.lanes > block {
		k = newKernel(avx2)
	}
	src, srcRow, dst, dstRow := Mem{Base: k.Int("src")}, k.Int("srcRow"), Mem{Base: k.Int("dst")}, k.Int("dstRow")
	strips := make([][block]Op, block/k.lanes) // each of a vector's columns
	for i := range block {
		for s := range strips {
			strips[s][i] = k.Copy(src.Offset(4 * k.lanes * s))
		}
		k.prefetchFar(src.Offset(64)) // processors do not foresee a walk down the columns
		k.gp.address(src.Idx(srcRow, 4), src.Base)
	}
	for _, rows := range strips {
		for stage, zip := range k.zips {
			for i := range rows {
				if j := i | 1<<stage; j != i {
					rows[i], rows[j] = k.Apply(zip[0], rows[i], rows[j]), k.Apply(zip[1], rows[i], rows[j])
				}
			}
		}
		for _, i := range []int{0, 2, 1, 3, 4, 6, 5, 7}[:k.lanes] {
			for first := 0; first < block; first += k.lanes {
				k.move(rows[first+i], dst.Offset(4*first))
			}
			k.gp.address(dst.Idx(dstRow, 4), dst.Base)
		}
	}
}
