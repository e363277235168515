package kernel

import "math"

// Gating is an activation x·share(x), for a share that rises from zero to one.
type Gating uint8

// The gatings. The first two are within 1e-5.
const (
	GELU      Gating = iota // the share is the normal distribution Φ
	TanhGELU                // it is the usual approximation of Φ by tanh
	Rectifier               // it is a step, which makes ReLU
)

var (
	gelu, geluGrad           = GELU.applyGo, GELU.gradGo
	tanhGELU, tanhGELUGrad   = TanhGELU.applyGo, TanhGELU.gradGo
	rectifier, rectifierGrad = Rectifier.applyGo, Rectifier.gradGo
)

// Apply sets dst to the activation of x.
func (g Gating) Apply(dst, x []float32) {
	[...]func(dst, x []float32){gelu, tanhGELU, rectifier}[g](dst, fit(x, len(dst)))
}

func (g Gating) applyGo(dst, x []float32) {
	for i := range dst {
		v, share := g.share(x[i])
		dst[i] = v * share
	}
}

// Grad turns d from the gradient of the activation into that of x, and x into
// the activation, which training therefore need not keep.
func (g Gating) Grad(d, x []float32) {
	[...]func(d, x []float32){geluGrad, tanhGELUGrad, rectifierGrad}[g](d, fit(x, len(d)))
}

func (g Gating) gradGo(d, x []float32) {
	for i := range d {
		v, share := g.share(x[i])
		var slope float32
		switch g {
		case GELU:
			slope = exp2(-v*v*math.Log2E/2) / (math.Sqrt2 * math.SqrtPi)
		case TanhGELU:
			slope = share * (1 - share) * (1.59576912 + 3*0.0713548163*v*v)
		}
		d[i], x[i] = d[i]*(share+v*slope), v*share
	}
}

// share also returns x, with a floor where the share is only nearly zero.
func (g Gating) share(x float32) (floored, share float32) {
	switch floored = max(x, -4.8); {
	case g == GELU:
		return floored, normal32(min(floored, 4.8))
	case g == TanhGELU:
		return floored, sigmoid32(floored * (1.59576912 + 0.0713548163*floored*floored))
	case x > 0:
		return x, 1
	}
	return x, 0
}

// normal32 is Φ(x), by a minimax rational function on [-4.8, 4.8].
func normal32(x float32) float32 {
	s := x * x
	return 0.5 + x*(0.398905492+s*(0.0284163234+s*(0.00378647391+s*3.14782336e-5)))/
		(1+s*(0.237721157+s*(0.0242114217+s*0.00112646461)))
}

// exp2 is 2ˣ for x ≤ 0. Its floor keeps products with it from becoming denormal, which is slow.
func exp2(x float32) float32 { return float32(math.Exp2(float64(max(x, -44)))) }
