package kernel

import (
	"math"
	"testing"
)

func TestGatingsAreAccurateAndKeepNaN(t *testing.T) {
	for gating, f := range map[Gating]func(float64) float64{
		GELU:      func(x float64) float64 { return x * (1 + math.Erf(x/math.Sqrt2)) / 2 },
		TanhGELU:  func(x float64) float64 { return x * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))) / 2 },
		Rectifier: func(x float64) float64 { return max(x, 0) },
	} {
		for x := -12.001; x < 12; x += 0.003 {
			d, y, slope := []float32{1}, []float32{float32(x)}, (f(x+1e-6)-f(x-1e-6))/2e-6
			if gating.Grad(d, y); !near(y, []float32{float32(f(x))}, 1e-5) || !near(d, []float32{float32(slope)}, 1e-4) {
				t.Fatalf("at %v, gating %d is %v and its slope %v, not %v and %v", x, gating, y, d, f(x), slope)
			}
		}
		y := []float32{float32(math.NaN())}
		if gating.Apply(y, y); Finite(y...) {
			t.Errorf("gating %d of NaN is %v, which would hide a diverging run", gating, y)
		}
	}
}
