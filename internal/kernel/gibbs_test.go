package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomGibbs(r *rand.Rand, topics, rows int) (g Gibbs, pairs Matrix) {
	g, pairs = NewGibbs(topics, rows, rows, rows), NewTopicTable(rows, topics)
	for i := range g.Contexts.Data {
		g.Contexts.Data[i] = float32(2 + r.IntN(4))
	}
	for k := range topics {
		g.Scale[k] = 0.1 + r.Float32()
		for i := range rows {
			g.Sides.Row(i)[k] = r.Float32()
			for _, counts := range []Matrix{g.Docs, g.Words, pairs} {
				counts.Row(i)[k] = float32(1 + r.IntN(4))
			}
		}
	}
	return g, pairs
}

// The versions order the topics differently, so what must agree is the part of
// [0, 1) that each topic gets.
func TestDrawsMatchTheirTwins(t *testing.T) {
	const steps = 20_000
	r := rand.New(rand.NewPCG(1, 2))
	for _, topics := range []int{1, 2, 8, 15, 16, 17, 50, 64, 130} {
		g, pairs := randomGibbs(r, topics, 4)
		stride := g.Docs.Stride
		tokens := []Token{{1, 2, 3, 1}, {0, 0, 0, 0}, {3, 1, 2, 0}}
		own := []uint16{uint16(topics - 1), 0, uint16(topics / 2)}
		var shares [2][]float32
		for version, twin := range []bool{false, true} {
			sums, intact := guarded(r, len(tokens)*stride)
			pick(twin, weighTopics, weighTopicsGo)(sums, tokens, own, 0, g.Docs.Data, g.Sides.Data, g.Contexts.Data, g.Words.Data, pairs.Data, g.Scale, 0.5)
			shares[version] = make([]float32, len(sums))
			for step := range steps {
				drawn := []uint16{0, 0, 0, guard}
				pick(twin, pickTopics, pickTopicsGo)(drawn[:3], slices.Repeat([]float32{(float32(step) + 0.5) / steps}, 3), sums, stride)
				for i := range tokens {
					shares[version][i*stride+int(drawn[i])] += 1.0 / steps
				}
				if drawn[3] != guard || !intact() {
					t.Fatalf("%d topics: wrote out of bounds", topics)
				}
			}
		}
		if !near(shares[0], shares[1], 5e-4) {
			t.Errorf("%d topics: drew\n%v, but the twin\n%v", topics, shares[0], shares[1])
		}
	}
}

func TestResampleKeepsCountsInStep(t *testing.T) {
	const topics, rows = 21, 5
	r := rand.New(rand.NewPCG(3, 4))
	g, pairs := randomGibbs(r, topics, rows)
	tokens, assigned := make([]Token, 101), make([]uint16, 101)
	for i := range tokens {
		tokens[i] = Token{r.Uint32N(rows), r.Uint32N(rows), r.Uint32N(rows), r.Uint32N(rows)}
	}
	count := func(words, pairs []float32) {
		for i, token := range tokens {
			words[int(token.Word)*g.Words.Stride+int(assigned[i])]++
			pairs[int(token.Pair)*g.Words.Stride+int(assigned[i])] += float32(min(token.Pair, 1))
		}
	}
	wantWords, wantPairs := slices.Clone(g.Words.Data), slices.Clone(pairs.Data)
	count(g.Words.Data, slices.Clone(pairs.Data))
	g.Resample(NewShard(tokens, assigned), pairs, 5, new(Scratch))
	count(wantWords, wantPairs)
	if top := slices.Max(assigned); top == 0 || top >= topics || !slices.Equal(g.Words.Data, wantWords) || !slices.Equal(pairs.Data, wantPairs) {
		t.Errorf("the counts do not match the topics %v", assigned)
	}
}

func TestResampleRefusesRowsOutOfRange(t *testing.T) {
	g, pairs := randomGibbs(rand.New(rand.NewPCG(1, 1)), 3, 2)
	for _, token := range []Token{{Doc: 2}, {Context: 2}, {Word: 2}, {Pair: 2}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%+v reached the kernel", token)
				}
			}()
			g.Resample(NewShard([]Token{token}, []uint16{0}), pairs, 1, new(Scratch))
		}()
	}
}

func TestOddsMatchesItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for n := range 70 {
		x, intact := guarded(r, n+1)
		for i := range x {
			x[i] = 12*x[i] - 100
		}
		want := slices.Clone(x)
		oddsGo(want)
		Odds(x)
		if !intact() || !slices.EqualFunc(x, want, func(a, b float32) bool { return math.Abs(float64(a/b-1)) < 1e-5 }) {
			t.Errorf("got %v, want %v", x, want)
		}
	}
}
