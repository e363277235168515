package nn_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

func TestRoundedTrainingGivesCloseGradients(t *testing.T) {
	const rows, width, inner = 150, 134, 170
	params := nn.NewParams(1, 0)
	scope := params.Scope(store.New(), false)
	dense := func(name string, in, out int) nn.Projection {
		return nn.Projection{W: scope.Param(name, out, in, nn.Glorot(in, out)), B: scope.Param(name+".bias", 1, out, nil)}
	}
	f := &nn.FeedForward{Up: dense("up", width, inner), Down: dense("down", inner, width), Gating: nn.GELU}
	gates, state := nn.NewLinear(scope, width, int(nn.LSTM)*width), scope.Param("state", width, int(nn.LSTM)*width, nn.Uniform(0.1))
	gradients := func(precision nn.Precision) [][]float32 {
		var (
			g  nn.Graph
			of nn.Gradients
		)
		g.Reset(nn.Pass{Mode: nn.Train, Precision: precision, Gradients: &of})
		x, random := g.New(rows, width), rand.New(rand.NewPCG(1, 2))
		nn.Uniform(1)(x.Data(), random)
		nn.Uniform(1e-6)(g.Dense(g.Recur(nn.LSTM, g.Map(gates, g.Map(f, x)), nn.Spans{0, 20, 90, rows}, state, false)).Grad(), random)
		g.Backward()
		return [][]float32{slices.Clone(x.Grad().Data), of.Of(f.Up.W), of.Of(f.Down.W), of.Of(f.Up.B), of.Of(gates.W), of.Of(state)}
	}
	exact := gradients(nn.Float32)
	rounds := nn.BFloat16.Learning() != nn.Float32
	for i, rounded := range gradients(nn.BFloat16) {
		if share := nn.Distance(rounded, exact[i]) / nn.Dot(exact[i], exact[i]); !(share < 0.05*0.05) || rounds != (share > 0) {
			t.Errorf("gradient %d has %v of its square in error", i, share)
		}
	}
}
