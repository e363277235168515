package kernel

import "math"

// Softmax turns logits into probabilities that sum to one, in place, and returns log Σ exp x.
func Softmax[F float32 | float64](x []F) float64 {
	top, sum := x[Argmax(x)], 0.0
	for i := range x {
		e := math.Exp(float64(x[i] - top))
		x[i], sum = F(e), sum+e
	}
	for i := range x {
		x[i] *= F(1 / sum)
	}
	return float64(top) + math.Log(sum)
}

// Sigmoids turns each logit into a probability of its own, in place, and returns Σ log(1 + exp x).
func Sigmoids[F float32 | float64](x []F) (sum float64) {
	for i := range x {
		v := float64(x[i])
		x[i], sum = F(Sigmoid(v)), sum+max(v, 0)+math.Log1p(math.Exp(-math.Abs(v)))
	}
	return sum
}

// Sigmoid is 1 / (1 + exp −x).
func Sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Argmax returns the first place of the greatest value.
func Argmax[F float32 | float64](x []F) int {
	best := 0
	for i := range x {
		if x[i] > x[best] {
			best = i
		}
	}
	return best
}
