package kernel

import "math"

var (
	add         = addGo
	addAhead    = addAheadGo
	prefetch    = func([]float32) {}
	mul         = mulGo
	mulAdd      = mulAddGo
	maximum     = maximumGo
	maximumGrad = maximumGradGo
	axpy        = axpyGo
	scale       = scaleGo
	dot         = dotGo
	distance    = distanceGo
	sum         = sumGo
)

// Add sets dst to a + b.
func Add(dst, a, b []float32) { add(dst, fit(a, len(dst)), fit(b, len(dst))) }

func addGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

// AddAhead adds x to dst, and meanwhile asks for as much of next to be brought into the cache.
func AddAhead(dst, x, next []float32) { addAhead(dst, fit(x, len(dst)), next) }

func addAheadGo(dst, x, _ []float32) { addGo(dst, dst, x) }

// Prefetch asks for x to be brought into the cache.
func Prefetch(x []float32) { prefetch(x) }

// Mul sets dst to a ⊙ b.
func Mul(dst, a, b []float32) { mul(dst, fit(a, len(dst)), fit(b, len(dst))) }

func mulGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

// MulAdd adds a ⊙ b to dst.
func MulAdd(dst, a, b []float32) { mulAdd(dst, fit(a, len(dst)), fit(b, len(dst))) }

func mulAddGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

// Maximum sets dst to the larger of a and b.
func Maximum(dst, a, b []float32) { maximum(dst, fit(a, len(dst)), fit(b, len(dst))) }

func maximumGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = max(a[i], b[i])
	}
}

// MaximumGrad moves dy to dx where x is the maximum y, so that a tie is paid once.
func MaximumGrad(dx, dy, x, y []float32) {
	maximumGrad(dx, fit(dy, len(dx)), fit(x, len(dx)), fit(y, len(dx)))
}

func maximumGradGo(dx, dy, x, y []float32) {
	for i := range dx {
		if x[i] == y[i] {
			dx[i], dy[i] = dx[i]+dy[i], 0
		}
	}
}

// Axpy adds a·x to dst.
func Axpy(dst []float32, a float32, x []float32) { axpy(dst, a, fit(x, len(dst))) }

func axpyGo(dst []float32, a float32, x []float32) {
	for i := range dst {
		dst[i] += a * x[i]
	}
}

// Scale sets dst to a·x.
func Scale(dst []float32, a float32, x []float32) { scale(dst, a, fit(x, len(dst))) }

func scaleGo(dst []float32, a float32, x []float32) {
	for i := range dst {
		dst[i] = a * x[i]
	}
}

// Dot is the inner product.
func Dot(a, b []float32) float32 { return dot(a, fit(b, len(a))) }

func dotGo(a, b []float32) float32 {
	var total float32
	for i := range a {
		total += a[i] * b[i]
	}
	return total
}

// Distance is the squared Euclidean distance.
func Distance(a, b []float32) float32 { return distance(a, fit(b, len(a))) }

func distanceGo(a, b []float32) float32 {
	var total float32
	for i := range a {
		total += (a[i] - b[i]) * (a[i] - b[i])
	}
	return total
}

// Sum sets dst to the sum of the rows, which may include dst.
func Sum(dst []float32, rows [][]float32) {
	for _, row := range rows {
		fit(row, len(dst))
	}
	if len(rows) == 0 {
		clear(dst)
		return
	}
	sum(dst, rows)
}

func sumGo(dst []float32, rows [][]float32) {
	for i := range dst {
		var total float32
		for _, row := range rows {
			total += row[i]
		}
		dst[i] = total
	}
}

// Finite reports whether all the values are numbers that a float32 can hold.
func Finite[F float32 | float64](values ...F) bool {
	for _, x := range values {
		if !(math.Abs(float64(x)) <= math.MaxFloat32) {
			return false
		}
	}
	return true
}

// fit is the first n elements of x; it panics if there are fewer.
func fit(x []float32, n int) []float32 { return x[:n:len(x)] }
