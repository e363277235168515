package kernel

import "math"

// The decay rates of Adam's two moments.
const (
	Beta1 = 0.9
	Beta2 = 0.999
)

var (
	adam    = adamGo
	dropout = dropoutGo
)

// Adam updates the moments with gradScale·grad, and sets w to keep·w less a step of
// the given rate, which includes the correction of the moments' bias.
func Adam(w, mean, square, grad []float32, gradScale, rate, keep float32) {
	adam(w, fit(mean, len(w)), fit(square, len(w)), fit(grad, len(w)), gradScale, rate, keep)
}

func adamGo(w, mean, square, grad []float32, gradScale, rate, keep float32) {
	for i := range w {
		g := gradScale * grad[i]
		mean[i] += (1 - Beta1) * (g - mean[i])
		square[i] += (1 - Beta2) * (g*g - square[i])
		w[i] = keep*w[i] - rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+1e-8)
	}
}

// Dropout fills dst with 1/keep, with probability keep, or else zero. The numbers
// come from hashing a counter, so every version draws the same.
func Dropout(dst []float32, seed uint32, keep float32) { dropout(dst, seed, keep) }

func dropoutGo(dst []float32, seed uint32, keep float32) {
	for i := range dst {
		x := seed + uint32(i)
		x = (x ^ x>>15) * 0x85ebca6b
		x = (x ^ x>>15) * 0xc2b2ae35
		dst[i] = 0
		if float32(x>>8) < keep*(1<<24) {
			dst[i] = 1 / keep
		}
	}
}
