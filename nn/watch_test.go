package nn_test

import (
	"math"
	"testing"

	"github.com/affect/affect/nn"
)

var eachPlace = []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}

// weigh returns the weight of each word for the sum of f's numbers, and that sum.
func weigh(pass nn.Pass, vectors *nn.Param, f forward, strength float32, tabled bool) (weights []float64, sum float64) {
	var g nn.Graph
	pass.Mode, weights = nn.Trace, make([]float64, len(words))
	g.Reset(pass)
	x := g.Lookup(vectors, words)
	if !tabled {
		x = g.Dense(x)
	}
	y := f(&g, g.Watch(x, eachPlace, strength, weights), spans)
	for i := range y.Rows {
		for j, number := range y.Row(i) {
			sum += float64(number)
			y.GradRow(i)[j]++
		}
	}
	g.Backward()
	return weights, sum
}

func TestTablesLeaveTheWeightsOfWordsAsTheyAre(t *testing.T) {
	for _, name := range []string{"linear", "max", "last", "lstm", "valid", "centred", "windows", "arithmetic"} {
		for _, precision := range []nn.Precision{nn.Float32, nn.Int8} {
			_, s, vectors := setUp(1 << 20)
			f := operations[name](s)
			want, _ := weigh(nn.Pass{}, vectors, f, 0.5, false)
			got, _ := weigh(nn.Pass{Precision: precision}, vectors, f, 0.5, true)
			for i := range want {
				if math.Abs(got[i]-want[i]) > 5e-3 {
					t.Fatalf("%s at precision %v: %v, want %v", name, precision, got, want)
				}
			}
		}
	}
}

func TestWeightsAddUpThroughAttentionAndNormalisation(t *testing.T) {
	_, s, vectors := setUp(1 << 20)
	qkv := &nn.Linear{W: s.Param("qkv", dim, 3*dim, nn.Uniform(1))}
	norm := &nn.LayerNorm{Gain: s.Param("gain", 1, dim, nn.Uniform(1)), Bias: s.Param("bias", 1, dim, nil), Epsilon: 1e-5}
	weights, sum := weigh(nn.Pass{}, vectors, func(g *nn.Graph, x *nn.Value, spans nn.Spans) *nn.Value {
		return g.Residual(norm, x, g.SelfAttention(g.Map(qkv, x), spans, 2, 0), 0)
	}, 1, true)
	rest := sum
	for _, weight := range weights {
		rest -= weight
	}
	if math.Abs(sum) < 0.1 || math.Abs(rest) > 1e-3 {
		t.Errorf("the weights %v miss the sum %v by %v", weights, sum, rest)
	}
}
