package main

func halves() {
	define("halve", "func(dst, x []float32)", func(k *Kernel) {
		dst, x := k.Slice("dst"), k.Slice("x")
		k.Each(k.Len("x"), func() { k.writeHalves(k.Get(x), k.mask, dst.Idx(k.index, 2)) })
	})
	define("addHalvesAhead", "func(dst, x, next []float32)", func(k *Kernel) {
		dst, x, next := k.Slice("dst"), k.Slice("x"), k.Slice("next")
		k.Each(k.Len("dst"), func() {
			k.prefetch(next.Idx(k.index, 2))
			v := k.readHalves(x.Idx(k.index, 2), k.mask)
			k.Set(dst, k.Add(k.Get(dst), v))
		})
	})
}
