package nn_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

type forward = func(g *nn.Graph, x *nn.Value, spans nn.Spans) *nn.Value

const dim = 6

var (
	words = []int32{3, 1, 3, 0, 2, nn.None, 4, 1, 1, 3, 2}
	spans = nn.Spans{0, 3, 4, 9, 11}
)

func rowwise(f nn.RowFunc) forward {
	return func(g *nn.Graph, x *nn.Value, _ nn.Spans) *nn.Value { return g.Map(f, x) }
}

func recurrent(cell nn.Cell, reverse bool) func(nn.Scope) forward {
	return func(s nn.Scope) forward {
		in, w := nn.NewLinear(s, dim, 5*int(cell)), s.Param("w", 5, 5*int(cell), nn.Uniform(0.6))
		return func(g *nn.Graph, x *nn.Value, spans nn.Spans) *nn.Value {
			return g.Recur(cell, g.Map(in, x), spans, w, reverse)
		}
	}
}

func convolution(centred bool) func(nn.Scope) forward {
	return func(s nn.Scope) forward {
		taps := &nn.Linear{W: s.Param("taps", dim, 14, nn.Uniform(1))}
		w := nn.Window{First: 2, Width: 3, Bias: s.Param("bias", 1, 4, nn.Uniform(1)), Centred: centred}
		return func(g *nn.Graph, x *nn.Value, spans nn.Spans) *nn.Value {
			return g.Mean(g.Convolve(g.Map(taps, x), spans, w))
		}
	}
}

func projection(s nn.Scope, in, out int) nn.Projection {
	return nn.Projection{W: s.Param("w", out, in, nn.Uniform(0.7)), B: s.Param("b", 1, out, nn.Uniform(0.7))}
}

func layers(s nn.Scope) forward {
	qkv := projection(s.Sub("qkv"), dim, 3*dim)
	feed := &nn.FeedForward{Up: projection(s.Sub("up"), dim, 9), Down: projection(s.Sub("down"), 9, dim)}
	norm := &nn.LayerNorm{Gain: s.Param("gain", 1, dim, nn.Uniform(1)), Bias: s.Param("bias", 1, dim, nn.Uniform(1)), Epsilon: 1e-5}
	return func(g *nn.Graph, x *nn.Value, spans nn.Spans) *nn.Value {
		return g.Stack(x, 2, func(i int, x *nn.Value) *nn.Value {
			dropout, mixed := 0.2*float64(i), g.Map(&qkv, x)
			x = g.Residual(norm, x, g.Add(g.SelfAttention(mixed, spans, 2, dropout), g.SelfAttention(mixed, spans, 3, 0)), dropout)
			return g.Residual(norm, x, g.Map(feed, x), dropout)
		})
	}
}

func plain(f forward) func(nn.Scope) forward { return func(nn.Scope) forward { return f } }

var operations = map[string]func(s nn.Scope) forward{
	"linear":       func(s nn.Scope) forward { return rowwise(nn.NewLinear(s, dim, 3)) },
	"tanh":         plain(rowwise(nn.Tanh)),
	"relu":         plain(rowwise(nn.ReLU)),
	"gate":         plain(rowwise(nn.Gate)),
	"mean":         plain((*nn.Graph).Mean),
	"max":          plain((*nn.Graph).Max),
	"first":        plain((*nn.Graph).First),
	"last":         plain((*nn.Graph).Last),
	"lstm":         recurrent(nn.LSTM, false),
	"lstm reverse": recurrent(nn.LSTM, true),
	"gru":          recurrent(nn.GRU, false),
	"gru reverse":  recurrent(nn.GRU, true),
	"valid":        convolution(false),
	"centred":      convolution(true),
	"dropout":      plain(func(g *nn.Graph, x *nn.Value, _ nn.Spans) *nn.Value { return g.Dropout(x, 0.3) }),
	"windows":      plain(func(g *nn.Graph, x *nn.Value, s nn.Spans) *nn.Value { return g.Mean(g.Windows(x, s, 2, 1)) }),
	"arithmetic": plain(func(g *nn.Graph, x *nn.Value, s nn.Spans) *nn.Value {
		means := g.Repeat(g.Mean(x, s), s)
		return g.Concat(g.Add(x, means), g.Mul(x, means), g.Scale(x, 0.5))
	}),
	"projection": func(s nn.Scope) forward {
		p := projection(s, dim, dim)
		return func(g *nn.Graph, x *nn.Value, _ nn.Spans) *nn.Value {
			x = g.Dense(x)
			return g.Concat(g.Map(&p, x), g.Map(&p, x), x)
		}
	},
	"transformer layers": layers,
	"attend": func(s nn.Scope) forward {
		query := s.Param("query", 1, dim, nn.Uniform(1))
		return func(g *nn.Graph, x *nn.Value, spans nn.Spans) *nn.Value {
			return g.Attend(x, g.Map(nn.Tanh, x), query, spans)
		}
	},
}

func setUp(tableBytes int) (*nn.Params, nn.Scope, *nn.Param) {
	params := nn.NewParams(1, tableBytes)
	s := params.Scope(store.New(), false)
	return params, s, s.Param("words", 5, dim, nn.Uniform(1))
}

func TestGradients(t *testing.T) {
	all := map[string]func(nn.Scope) forward{
		"fill and slice": plain(func(g *nn.Graph, x *nn.Value, _ nn.Spans) *nn.Value {
			return g.Fill(g.Slice(g.Dense(x), 1, 4), []bool{true, false, true}, 1)
		}),
		"losses": plain(func(g *nn.Graph, x *nn.Value, s nn.Spans) *nn.Value {
			answers, weights := g.Zeros(4, dim), []float32{1, 0, 2, 0.5}
			for i := range 4 {
				answers.Row(i)[i], answers.Row(i)[5] = 0.75, 0.25
			}
			g.CrossEntropy(g.Mean(x, s), answers.Data(), weights)
			g.BinaryCrossEntropy(g.Last(x, s), answers.Data(), weights)
			g.SquaredError(g.Mean(x, s), g.First(x, s), weights)
			return nil
		}),
	}
	maps.Copy(all, operations)
	for name, build := range all {
		params, s, table := setUp(0)
		f := build(s)
		if err := nn.CheckGradients(params, func(g *nn.Graph) *nn.Value { return f(g, g.Lookup(table, words), spans) }); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCheckGradientsFindsAMissingGradient(t *testing.T) {
	params, _, table := setUp(0)
	err := nn.CheckGradients(params, func(g *nn.Graph) *nn.Value { return g.Wrap(g.Dense(g.Lookup(table, words)).Data()) })
	if err == nil {
		t.Error("a value cut off from its input passed")
	}
}

// Tables, whether cold, warm or without memory, and batches must change nothing.
func TestASequenceGivesTheSameEveryWay(t *testing.T) {
	for name, build := range operations {
		for _, tableBytes := range []int{0, 1 << 20} {
			_, s, table := setUp(tableBytes)
			f := build(s)
			var g nn.Graph
			run := func(mode nn.Mode, words []int32, spans nn.Spans) []float32 {
				g.Reset(nn.Pass{Mode: mode})
				return slices.Clone(g.Dense(f(&g, g.Lookup(table, words), spans)).Data().Data)
			}
			var alone []float32
			for i := range spans.Len() {
				alone = append(alone, run(nn.Predict, words[spans[i]:spans[i+1]], nn.Spans{0, spans[i+1] - spans[i]})...)
			}
			for _, mode := range []nn.Mode{nn.Predict, nn.Trace} {
				if got := run(mode, words, spans); !slices.Equal(got, alone) {
					t.Errorf("%s in mode %d: batched %v, alone %v", name, mode, got, alone)
				}
			}
		}
	}
}

func TestConvolutionIsTheSumOverItsWindow(t *testing.T) {
	_, s, _ := setUp(0)
	bias := s.Param("bias", 1, 1, nil)
	// With the taps 1, 10 and 100, a result spells out the words of its window.
	var taps []float32
	for word := range 6 {
		taps = append(taps, float32(word+1), float32(10*(word+1)), float32(100*(word+1)))
	}
	for centred, want := range map[bool][]float32{false: {123, 234, 560}, true: {12, 123, 234, 340, 56, 560}} {
		var g nn.Graph
		y, _ := g.Convolve(g.Wrap(nn.Matrix{Data: taps, Rows: 6, Cols: 3}), nn.Spans{0, 4, 6}, nn.Window{Width: 3, Bias: bias, Centred: centred})
		if !slices.Equal(y.Data().Data, want) {
			t.Errorf("centred %v: %v, want %v", centred, y.Data().Data, want)
		}
	}
}

func TestAConvolutionChangesLittleAtLowerPrecision(t *testing.T) {
	_, s, table := setUp(1 << 20)
	f := convolution(false)(s)
	var exact, rounded nn.Graph
	rounded.Reset(nn.Pass{Precision: nn.Int8})
	want, got := f(&exact, exact.Lookup(table, words), spans).Data().Data, f(&rounded, rounded.Lookup(table, words), spans).Data().Data
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 5e-3 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

type counted struct{ rows int }

func (c *counted) Width(in int) int { return in }

func (c *counted) Rows(g *nn.Graph, x *nn.Value) *nn.Value {
	c.rows += x.Rows
	return g.Scale(x, 2)
}

func TestWorkIsDoneOnceAWord(t *testing.T) {
	const distinct = 6
	for _, c := range []struct {
		mode             nn.Mode
		tableBytes, want int
	}{{nn.Train, 1 << 20, 2 * distinct}, {nn.Predict, 1 << 20, distinct}, {nn.Predict, 0, 2 * distinct}} {
		_, _, table := setUp(c.tableBytes)
		var g nn.Graph
		f := new(counted)
		for range 2 {
			g.Reset(nn.Pass{Mode: c.mode, Gradients: new(nn.Gradients)})
			g.Mean(g.Map(f, g.Lookup(table, words)), spans)
		}
		if f.rows != c.want {
			t.Errorf("%+v: two passes worked on %d rows", c, f.rows)
		}
	}
}

func TestOptimizerAddsShardsAndLeavesOtherRows(t *testing.T) {
	step := func(shardWords ...[]int32) []float32 {
		params, s, table := setUp(0)
		layer := nn.NewLinear(s, dim, dim)
		var shards []*nn.Gradients
		for _, ids := range shardWords {
			var g nn.Graph
			shards = append(shards, new(nn.Gradients))
			g.Reset(nn.Pass{Mode: nn.Train, Gradients: shards[len(shards)-1]})
			g.SquaredError(g.Map(layer, g.Lookup(table, ids)), g.Zeros(len(ids), dim), slices.Repeat([]float32{1}, len(ids)))
			g.Backward()
		}
		(&nn.Optimizer{Params: params, Plain: true}).Step(t.Context(), shards, 1, 0.1)
		return slices.Concat(table.Data, layer.W.Data)
	}
	_, _, before := setUp(0)
	whole, split := step([]int32{0, 1, 1, 2}), step([]int32{0, 1}, []int32{1, 2})
	if !slices.EqualFunc(whole, split, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
		t.Errorf("one shard gave %v, two gave %v", whole, split)
	}
	if slices.Equal(split[:dim], before.Row(0)) || !slices.Equal(split[3*dim:4*dim], before.Row(3)) {
		t.Error("exactly the rows that were looked up should move")
	}
}

func TestPredictionFollowsAStepOfTheOptimizer(t *testing.T) {
	params, s, table := setUp(1 << 20)
	layer := nn.NewLinear(s, dim, dim)
	var g nn.Graph
	var gradients nn.Gradients
	run := func(mode nn.Mode) *nn.Value {
		g.Reset(nn.Pass{Mode: mode, Gradients: &gradients})
		return g.Dense(g.Map(layer, g.Lookup(table, words[:1])))
	}
	run(nn.Predict)
	g.SquaredError(run(nn.Train), g.Zeros(1, dim), []float32{1})
	g.Backward()
	(&nn.Optimizer{Params: params}).Step(t.Context(), []*nn.Gradients{&gradients}, 1, 0.1)
	if got, want := slices.Clone(run(nn.Predict).Row(0)), run(nn.Trace).Row(0); !slices.Equal(got, want) {
		t.Errorf("predicted %v with weights that give %v", got, want)
	}
}

func TestAHugeParameterIsRefusedUnallocated(t *testing.T) {
	params, s, _ := setUp(0)
	if p := s.Param("huge", 1<<20, 1<<20, nil); p.Data != nil || params.Err() == nil {
		t.Error("no error")
	}
}

// Learn to tell sequences that hold word 0 from those that do not.
func Example() {
	params := nn.NewParams(1, 1<<20)
	scope := params.Scope(store.New(), false)
	table, head := scope.Param("words", 3, 8, nn.Uniform(0.1)), nn.NewLinear(scope.Sub("head"), 8, 2)
	logits := func(g *nn.Graph) *nn.Value {
		return g.Map(head, g.Max(g.Lookup(table, []int32{1, 0, 2, 2, 1}), nn.Spans{0, 3, 5}))
	}
	answers := nn.Matrix{Data: []float32{0, 1, 1, 0}, Rows: 2, Cols: 2, Stride: 2}

	var g nn.Graph
	var gradients nn.Gradients
	optimizer := nn.Optimizer{Params: params}
	for range 100 {
		gradients.Reset()
		g.Reset(nn.Pass{Mode: nn.Train, Gradients: &gradients})
		g.CrossEntropy(logits(&g), answers, []float32{1, 1})
		g.Backward()
		optimizer.Step(context.Background(), []*nn.Gradients{&gradients}, 1, 0.05)
	}
	fmt.Printf("loss %.1f\n", g.Loss())
	// Output: loss 0.0
}
