package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/affect/affect/nn"
)

func TestClippingMeasuresTheSumOfTheShards(t *testing.T) {
	params, s, table := setUp(0)
	layer := nn.NewLinear(s, dim, dim)
	shards := make([]*nn.Gradients, 8) // all alike, so that their lengths add up
	for i := range shards {
		var g nn.Graph
		shards[i] = new(nn.Gradients)
		g.Reset(nn.Pass{Mode: nn.Train, Gradients: shards[i]})
		g.SquaredError(g.Map(layer, g.Lookup(table, []int32{0, 1})), g.Zeros(2, dim), []float32{1, 1})
		g.Backward()
	}
	all := func() []float32 { return slices.Concat(table.Data, layer.W.Data, layer.B.Data) }
	before := all()
	(&nn.Optimizer{Params: params, Plain: true, Clip: 0.01}).Step(t.Context(), shards, 1, 1)
	if moved := math.Sqrt(float64(nn.Distance(before, all()))); math.Abs(moved-0.01) > 1e-4 {
		t.Errorf("a step clipped to 0.01 moved by %v", moved)
	}
}

func TestDecaySparesBiases(t *testing.T) {
	params, s, table := setUp(0)
	layer := nn.NewLinear(s, dim, dim)
	layer.W.Data[0], layer.B.Data[0] = 1, 1
	var (
		g         nn.Graph
		gradients nn.Gradients
	)
	g.Reset(nn.Pass{Mode: nn.Train, Gradients: &gradients})
	g.SquaredError(g.Map(layer, g.Lookup(table, []int32{0})), g.Zeros(1, dim), []float32{0})
	g.Backward()
	(&nn.Optimizer{Params: params, Decay: 0.5}).Step(t.Context(), []*nn.Gradients{&gradients}, 1, 1)
	if layer.W.Data[0] != 0.5 || layer.B.Data[0] != 1 {
		t.Errorf("a weight of 1 became %v, and a bias %v", layer.W.Data[0], layer.B.Data[0])
	}
}
