package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomGibbs(r *rand.Rand, topics, rows int) (g Gibbs, words Matrix) {
	g, words = NewGibbs(topics, rows, rows), NewGibbs(topics, rows, 0).Docs
	g.Alpha, g.Beta, g.Smoothing = 0.5, 0.1, 2
	for k := range topics {
		g.Scale[k] = 0.1 + r.Float32()
		for i := range rows {
			g.Sides.Row(i)[k] = r.Float32()
			for _, counts := range []Matrix{g.Docs, g.Contexts, words} {
				counts.Row(i)[k] = float32(min(i, 1) * r.IntN(4))
			}
		}
	}
	return g, words
}

// The versions order the topics differently, so what must agree is the part of
// [0, 1) that each topic gets.
func TestDrawsMatchTheirTwins(t *testing.T) {
	const steps = 20_000
	r := rand.New(rand.NewPCG(1, 2))
	for _, topics := range []int{1, 2, 8, 15, 16, 17, 50, 64, 130} {
		g, words := randomGibbs(r, topics, 4)
		stride := g.Docs.Stride
		tokens := []Token{{1, 2, 3, 1}, {0, 0, 0, 0}, {3, 1, 2, 0}}
		own := []uint16{uint16(topics - 1), 0, uint16(topics / 2)}
		var shares [2][]float32
		for version, twin := range []bool{false, true} {
			sums, intact := guarded(r, len(tokens)*stride)
			pick(twin, weighTopics, weighTopicsGo)(sums, tokens, own, g.Docs.Data, g.Sides.Data, g.Contexts.Data, words.Data, g.Scale, g.Alpha, g.Beta, g.Smoothing)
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
		if !near(shares[0], shares[1], 3.0/steps) {
			t.Errorf("%d topics: drew\n%v, but the twin\n%v", topics, shares[0], shares[1])
		}
	}
}

func TestResampleKeepsCountsInStep(t *testing.T) {
	const topics, rows = 21, 5
	r := rand.New(rand.NewPCG(3, 4))
	g, words := randomGibbs(r, topics, rows)
	tokens, assigned := make([]Token, 101), make([]uint16, 101)
	for i := range tokens {
		tokens[i] = Token{r.Uint32N(rows), r.Uint32N(rows), r.Uint32N(rows), r.Uint32N(rows)}
	}
	want := slices.Clone(words.Data)
	g.Resample(assigned, tokens, words.Data, rand.NewPCG(5, 6))
	for i, token := range tokens {
		for _, row := range []uint32{token.Word, token.Pair} {
			if row != 0 {
				want[int(row)*words.Stride+int(assigned[i])]++
			}
		}
	}
	if moved := slices.Max(assigned); moved == 0 || moved >= topics || !slices.Equal(words.Data, want) {
		t.Errorf("topics %v left the counts\n%v, want\n%v", assigned, words.Data, want)
	}
}

func TestResampleRefusesRowsOutOfRange(t *testing.T) {
	g, words := randomGibbs(rand.New(rand.NewPCG(1, 1)), 3, 2)
	for _, token := range []Token{{Doc: 2}, {Context: 2}, {Word: 2}, {Pair: 2}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%+v reached the kernel", token)
				}
			}()
			g.Resample([]uint16{0}, []Token{token}, words.Data, rand.NewPCG(1, 1))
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
