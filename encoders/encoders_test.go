package encoders

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

const width = 5

func setUp() (*nn.Params, *emotion.Builder, *nn.Param) {
	params := nn.NewParams(1, 1<<20)
	b := &emotion.Builder{Scope: params.Scope(store.New(), false)}
	return params, b, b.Param("words", 40, width, nn.Uniform(1))
}

func TestGradientsOfEveryVariant(t *testing.T) {
	ids, spans := []int32{0, 1, 2, 3, 4, 5, 1, 6, 7, 8, 9, 2}, nn.Spans{0, 7, 8, 10, 12}
	for _, part := range []emotion.SentenceEncoder{
		Pool{Pool: Attention},
		CNN{Filters: 3}, CNN{Filters: 3, Activation: Gate, Pool: Max, Combine: "concat"}, CNN{Filters: 3, Pool: Attention},
		Conv{Filters: 3, Neighbors: 1, Pool: Mean}, Conv{Width: 1, Filters: 3, Activation: Gate}, Conv{Width: 4, Filters: 3, Activation: ReLU},
		LSTM{Units: 3, Bidirectional: true, Pool: Last, Dropout: 0.2}, GRU{Units: 3, Bidirectional: true, Pool: Attention}, GRU{Units: 3, Window: 3},
		Stack{[]emotion.SentenceEncoder{Conv{Filters: 4}, GRU{Units: 3}, LSTM{Units: 2, Pool: Attention}}},
		RAE{Reconstruction: 3},
	} {
		params, b, words := setUp()
		part, err := options.Resolve(part)
		if err != nil {
			t.Fatal(err)
		}
		encoder, err := part.Build(b, emotion.Input{Width: width, Condition: width, Words: true})
		if err != nil {
			t.Fatal(err)
		}
		err = nn.CheckGradients(params, func(g *nn.Graph) *nn.Value {
			y := encoder.Encode(g, emotion.Sequences{Vectors: g.Lookup(words, ids), Spans: spans, Condition: g.Lookup(words, ids[:4]), Documents: 2})
			if y.Rows != spans.Len() || y.Cols != encoder.Width {
				t.Fatalf("%+v gave %d×%d", part, y.Rows, y.Cols)
			}
			return y
		})
		if err != nil {
			t.Errorf("%T%+[1]v: %v", part, err)
		}
	}
}

// The plain way to grow a tree: try every pair again after each merge.
func plainRoot(g *nn.Graph, a *autoencoder, nodes [][]float32) []float32 {
	apply := func(l *nn.Linear, x []float32) []float32 {
		return l.Rows(g, g.Wrap(kernel.NewMatrix(x, 1, width))).Row(0)
	}
	sizes := slices.Repeat([]float32{1}, len(nodes))
	for len(nodes) > 1 {
		least, at, best := never, 0, []float32(nil)
		for i := range len(nodes) - 1 {
			p := make([]float32, width)
			kernel.Add(p, apply(a.halves, nodes[i]), apply(a.halves, nodes[i+1])[width:])
			kernel.Tanh(p, p)
			kernel.Scale(p, float32(1/math.Sqrt(float64(kernel.Dot(p, p)))), p)
			miss := sizes[i]*kernel.Distance(apply(a.rebuild[0], p), nodes[i]) + sizes[i+1]*kernel.Distance(apply(a.rebuild[1], p), nodes[i+1])
			if miss /= sizes[i] + sizes[i+1]; miss < least {
				least, at, best = miss, i, p
			}
		}
		nodes, sizes = slices.Replace(nodes, at, at+2, best), slices.Replace(sizes, at, at+2, sizes[at]+sizes[at+1])
	}
	return nodes[0]
}

func TestTreesAreTheGreedyOnes(t *testing.T) {
	_, b, words := setUp()
	a := &autoencoder{nn.NewLinear(b.Scope, width, 2*width), [2]*nn.Linear{nn.NewLinear(b.Scope.Sub("l"), width, width), nn.NewLinear(b.Scope.Sub("r"), width, width)}}
	ids, spans := []int32(nil), nn.Spans{0}
	for length := 1; length < 24; length++ {
		for i := range length {
			ids = append(ids, int32((7*i+length)%40))
		}
		spans = append(spans, int32(len(ids)))
	}
	var g nn.Graph
	f := a.grow(&g, g.Lookup(words, ids), spans, nil)
	for i := range spans.Len() {
		var leaves [][]float32
		for _, id := range ids[spans[i]:spans[i+1]] {
			leaves = append(leaves, words.Row(int(id)))
		}
		if members := f.members[f.trees[i]:f.trees[i+1]]; len(slices.Compact(slices.Sorted(slices.Values(members)))) != 2*len(leaves)-1 {
			t.Errorf("a tree of %d leaves has the nodes %v", len(leaves), members)
		}
		if got, want := f.nodes.Row(int(f.roots[i])), plainRoot(&g, a, leaves); kernel.Distance(got, want) > 1e-8 {
			t.Errorf("sequence %d has the root %v, want %v", i, got, want)
		}
	}
}

func TestNodeLabelsFollowNegationAndDegree(t *testing.T) {
	good, bad, not, very, the := sense{polarity: 0.5}, sense{polarity: -0.75}, sense{factor: -1}, sense{factor: 1.5}, sense{}
	join := new(judge).join
	for name, c := range map[string]struct {
		got  sense
		want float32
	}{
		"not good": {join(not, good), -0.5}, "very good": {join(very, good), 0.75}, "(not very) good": {join(join(not, very), good), -0.75},
		"good bad": {join(good, bad), -0.25}, "very bad": {join(very, bad), -1}, "the good": {join(the, good), 0.5}, "not the": {join(not, the), 0},
	} {
		if c.got.polarity != c.want {
			t.Errorf("%s: %v, want %v", name, c.got.polarity, c.want)
		}
	}
}

func BenchmarkTree(b *testing.B) {
	for _, length := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint(length, " words"), func(b *testing.B) {
			_, builder, words := setUp()
			encoder, ids := RAE{L2: new(0.0)}.build(builder, width, nil, nil), make([]int32, length)
			var g nn.Graph
			for b.Loop() {
				g.Reset(nn.Pass{})
				encoder.Encode(&g, emotion.Sequences{Vectors: g.Lookup(words, ids), Spans: nn.Spans{0, int32(length)}})
			}
		})
	}
}
