package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

func TestRoundedWeightsServeAndExpand(t *testing.T) {
	const rows, cols = 300, 70
	wave := func(dst []float32, first int) error {
		for i := range dst {
			dst[i] = float32(math.Sin(float64((first*cols+i)*(first*cols+i)%1009))) / 8
		}
		return nil
	}
	put := func(precision nn.Precision) store.Store {
		s := store.New()
		if nn.PutMatrix(s, "w", rows, cols, precision, wave) != nil || nn.PutMatrix(s, "b", 1, rows, precision, wave) != nil {
			t.Fatal("cannot put the matrices")
		}
		return s
	}
	// run returns a product of the matrix with some of its rows, and then the gradient of those.
	run := func(s store.Store) (*nn.Params, []float32) {
		params := nn.NewParams(0, 0)
		p := &nn.Projection{W: params.Scope(s, false).Stored("w", rows, cols), B: params.Scope(s, false).Stored("b", 1, rows)}
		if params.Err() != nil {
			t.Fatal(params.Err())
		}
		var g nn.Graph
		g.Reset(nn.Pass{Mode: nn.Trace})
		x := g.Dense(g.Lookup(p.W, []int32{299, 0}))
		y := g.Map(p, x)
		y.GradRow(0)[5] = 1
		g.Backward()
		return params, slices.Concat(y.Data().Data, x.Grad().Data)
	}
	_, exact := run(put(nn.Float32))
	for _, precision := range []nn.Precision{nn.BFloat16, nn.Int8} {
		later, direct := put(nn.Float32), put(precision)
		params, _ := run(later)
		params.Round(precision)
		if _, err := later.Get[float32]("w"); err == nil {
			t.Error("the store still holds float32")
		}
		_, want := run(direct)
		params, got := run(later)
		if !slices.Equal(got, want) {
			t.Errorf("precision %d: rounding later differs from rounding at once", precision)
		}
		if err := params.Expand(); err != nil || later.Has("w.steps") || len(params.List[0].Data) != rows*cols {
			t.Fatalf("precision %d: not expanded: %v", precision, err)
		}
		_, expanded := run(later)
		for i := range exact {
			if math.Abs(float64(got[i]-exact[i])) > 0.01 || math.Abs(float64(expanded[i]-exact[i])) > 0.01 {
				t.Fatalf("precision %d: number %d is %v, and %v expanded, not %v", precision, i, got[i], expanded[i], exact[i])
			}
		}
	}
}
