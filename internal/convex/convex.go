// Package convex minimises smooth functions of a few variables.
package convex

import (
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/affect/affect/internal/kernel"
)

// Minimize runs L-BFGS from start on f, which returns its value and writes its
// gradient, until no slope exceeds flat. The result is finite if start is.
func Minimize(f func(gradient, at []float64) float64, start []float64, flat float64) []float64 {
	var (
		last, gradient = []float64(nil), make([]float64, len(start))
		value          float64
	)
	evaluate := func(at []float64) float64 {
		if !slices.Equal(at, last) {
			last, value = append(last[:0], at...), f(gradient, at)
		}
		return value
	}
	problem := optimize.Problem{Func: evaluate, Grad: func(into, at []float64) {
		evaluate(at)
		copy(into, gradient)
	}}
	// A line search that stalls is an error, but the best point so far still serves.
	result, _ := optimize.Minimize(problem, start, &optimize.Settings{GradientThreshold: flat, FuncEvaluations: 200}, new(optimize.LBFGS))
	if result == nil || !kernel.Finite(result.F) || !kernel.Finite(result.X...) {
		return start
	}
	return result.X
}
