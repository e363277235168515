package kernel

var (
	tanh     = tanhGo
	tanhGrad = tanhGradGo
	relu     = reluGo
	reluGrad = reluGradGo
	gate     = gateGo
	gateGrad = gateGradGo
)

// Tanh sets dst to tanh(x), within 2e-6.
func Tanh(dst, x []float32) { tanh(dst, fit(x, len(dst))) }

func tanhGo(dst, x []float32) {
	for i := range dst {
		dst[i] = tanh32(x[i])
	}
}

// TanhGrad adds to dx the gradient dy of y = tanh(x).
func TanhGrad(dx, dy, y []float32) { tanhGrad(dx, fit(dy, len(dx)), fit(y, len(dx))) }

func tanhGradGo(dx, dy, y []float32) {
	for i := range dx {
		dx[i] += dy[i] * (1 - y[i]*y[i])
	}
}

// ReLU sets dst to max(x, 0).
func ReLU(dst, x []float32) { relu(dst, fit(x, len(dst))) }

func reluGo(dst, x []float32) {
	for i := range dst {
		dst[i] = max(x[i], 0)
	}
}

// ReLUGrad adds to dx the gradient dy of y = max(x, 0).
func ReLUGrad(dx, dy, y []float32) { reluGrad(dx, fit(dy, len(dx)), fit(y, len(dx))) }

func reluGradGo(dx, dy, y []float32) {
	for i := range dx {
		if y[i] > 0 {
			dx[i] += dy[i]
		}
	}
}

// Gate sets dst to a ⊙ σ(b), where x is a followed by b.
func Gate(dst, x []float32) { gate(dst, fit(x, 2*len(dst))) }

func gateGo(dst, x []float32) {
	for i := range dst {
		dst[i] = x[i] * sigmoid32(x[len(dst)+i])
	}
}

// GateGrad adds to dx the gradient dy of Gate.
func GateGrad(dx, dy, x []float32) { gateGrad(fit(dx, 2*len(dy)), dy, fit(x, 2*len(dy))) }

func gateGradGo(dx, dy, x []float32) {
	for i, d := range dy {
		open := sigmoid32(x[len(dy)+i])
		dx[i] += d * open
		dx[len(dy)+i] += d * x[i] * open * (1 - open)
	}
}

// tanh32 is a minimax rational function on [-7, 7], and constant outside.
func tanh32(x float32) float32 {
	x = min(max(x, -7), 7)
	s := x * x
	return x * (1 + s*(0.123216899+s*(0.00229266085+s*3.99367391e-6))) /
		(1 + s*(0.45654352+s*(0.0211498154+s*0.000143935166)))
}

func sigmoid32(x float32) float32 { return 0.5 + 0.5*tanh32(0.5*x) }
