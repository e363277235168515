package kernel

import "math"

var (
	normalize     = normalizeGo
	normalizeGrad = normalizeGradGo
)

// Normalize sets unit to a + b less its mean, times the factor that it returns,
// 1/√(variance + epsilon), and y to unit ⊙ gain + bias.
func Normalize(y, unit, a, b, gain, bias []float32, epsilon float32) (factor float32) {
	n := len(y)
	return normalize(y, fit(unit, n), fit(a, n), fit(b, n), fit(gain, n), fit(bias, n), 1/float32(n), epsilon)
}

func normalizeGo(y, unit, a, b, gain, bias []float32, share, epsilon float32) float32 {
	var sum, squares float32
	for i := range y {
		unit[i] = a[i] + b[i]
		sum += unit[i]
	}
	for i := range y {
		unit[i] -= sum * share
		squares += unit[i] * unit[i]
	}
	factor := 1 / float32(math.Sqrt(float64(squares*share+epsilon)))
	for i := range y {
		unit[i] *= factor
		y[i] = unit[i]*gain[i] + bias[i]
	}
	return factor
}

// NormalizeGrad sets dx to the gradient of a + b in [Normalize], and adds to those of gain and bias.
func NormalizeGrad(dx, dGain, dBias, dy, unit, gain []float32, factor float32) {
	n := len(dx)
	normalizeGrad(dx, fit(dGain, n), fit(dBias, n), fit(dy, n), fit(unit, n), fit(gain, n), 1/float32(n), factor)
}

func normalizeGradGo(dx, dGain, dBias, dy, unit, gain []float32, share, factor float32) {
	var sum, along float32
	for i, d := range dy {
		dGain[i] += d * unit[i]
		dBias[i] += d
		sum += d * gain[i]
		along += d * gain[i] * unit[i]
	}
	for i, d := range dy {
		dx[i] = factor * (d*gain[i] - sum*share - unit[i]*along*share)
	}
}
