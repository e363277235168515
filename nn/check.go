package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// CheckGradients compares the gradient that forward records for each parameter
// with how the loss really changes, for tests of new operations. The loss is
// what forward adds to it, plus a random projection of the value that it returns, if any.
func CheckGradients(params *Params, forward func(g *Graph) *Value) error {
	if params.Err() != nil {
		return params.Err()
	}
	var g Graph
	loss := func(into *Gradients) float64 {
		params.Changed()
		g.Reset(Pass{Mode: Train, Gradients: into})
		if y := forward(&g); y != nil {
			r := rand.New(rand.NewPCG(1, 1))
			for i := range y.Rows {
				for j, x := range y.Row(i) {
					weight := r.NormFloat64()
					g.AddLoss(weight * float64(x))
					y.GradRow(i)[j] += float32(weight)
				}
			}
		}
		return g.Loss()
	}
	var gradients Gradients
	loss(&gradients)
	g.Backward()
	defer params.Changed()

	const probes = 12
	r := rand.New(rand.NewPCG(2, 2))
	for _, p := range params.List {
		recorded := gradients.Of(p)
		for probe := range probes {
			i := r.IntN(len(p.Data))
			for tries := 0; probe%2 == 0 && recorded[i] == 0 && tries < 1000; tries++ {
				i = r.IntN(len(p.Data))
			}
			// A long step may cross a kink, such as a change of maximum, and a short one drowns in rounding.
			agreed, measured, was := false, 0.0, p.Data[i]
			for _, step := range []float32{1e-2, 2e-3, 4e-4, 1e-4} {
				p.Data[i] = was + step
				above := loss(new(Gradients))
				p.Data[i] = was - step
				measured = (above - loss(new(Gradients))) / float64(2*step)
				p.Data[i] = was
				if agreed = math.Abs(measured-float64(recorded[i])) <= 2e-3+0.02*math.Abs(measured); agreed {
					break
				}
			}
			if !agreed {
				return fmt.Errorf("%s[%d]: the recorded gradient is %.4g, but the loss changes by %.4g", p.Name, i, recorded[i], measured)
			}
		}
	}
	return nil
}
