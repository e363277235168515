package nn

import "github.com/affect/affect/internal/kernel"

// These loops run on the processor's vector unit. They are for operations of your own,
// which fill the rows of [Graph.New] and record their gradients with [Graph.OnBackward].

// Dot returns Σ x[i]·y[i].
func Dot(x, y []float32) float32 { return kernel.Dot(x, y) }

// Distance returns Σ (x[i] − y[i])².
func Distance(x, y []float32) float32 { return kernel.Distance(x, y) }

// Sum sets z = x + y.
func Sum(z, x, y []float32) { kernel.Add(z, x, y) }

// Scale sets y = a·x.
func Scale(y []float32, a float32, x []float32) { kernel.Scale(y, a, x) }

// Axpy adds a·x to y.
func Axpy(y []float32, a float32, x []float32) { kernel.Axpy(y, a, x) }

// TanhOf sets y = tanh x.
func TanhOf(y, x []float32) { kernel.Tanh(y, x) }

// TanhGrad adds dy·(1 − y²) to dx, where y = tanh x.
func TanhGrad(dx, dy, y []float32) { kernel.TanhGrad(dx, dy, y) }
