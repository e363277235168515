package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestQuantizeMatchesItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 70; n++ {
		x, _ := guarded(r, n)
		got, intact := guarded(r, Int8.lanes(n))
		want := make([]float32, len(got))
		if quantize(got, x, magnitude(x)) != quantizeGo(want, x, magnitudeGo(x)) || !intact() {
			t.Fatalf("n = %d: the steps differ, or memory was overwritten", n)
		}
		for i, level := range bytesOf(want)[:n] {
			if difference := int(bytesOf(got)[i]) - int(level); difference*difference > 1 {
				t.Fatalf("n = %d: level %d is off by %d", n, i, difference)
			}
		}
	}
}

// An outlier would leave the other numbers of its row about two levels each.
func TestRotatedProductsSurviveOutliers(t *testing.T) {
	if Int8.Supported() != Int8 {
		t.Skip("no int8 products on " + Level())
	}
	const rows, depth, cols = 8, 256, 40
	r := rand.New(rand.NewPCG(1, 2))
	left, _ := guarded(r, rows*depth)
	right, _ := guarded(r, cols*depth)
	a, bT, b := NewMatrix(left, rows, depth), NewMatrix(right, cols, depth), NewMatrix(make([]float32, depth*cols), depth, cols)
	for i := range rows {
		a.Row(i)[77] = 100
	}
	transpose(b, bT)
	var s Scratch
	var packed Packed
	times := func() []float32 {
		c := NewMatrix(make([]float32, rows*cols), rows, cols)
		Product(c, a, &packed, nil, &s)
		return c.Data
	}
	packed.Pack(b, Float32)
	exact := times()
	const plain = rows * cols * depth * (100.0 / 127) * (100.0 / 127) / 12 // the squared error of rounding to the outlier's step
	packed.PackTransposed(bT, Int8, &s)
	if rotated := Distance(times(), exact); rotated > plain/8 {
		t.Errorf("the squared error is %v, against %v for plain rounding", rotated, plain)
	}
}
