package embeddings

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/affect/affect/emotion"
)

func table(dim int, words []string, data ...float32) *Vectors {
	return &Vectors{Vocabulary: emotion.NewVocabulary(words), Dim: dim, Data: data}
}

func randomVectors(seed uint64, n, dim int) *Vectors {
	random := rand.New(rand.NewPCG(seed, 0))
	words, data := make([]string, n), make([]float32, n*dim)
	for i := range words {
		words[i] = "w" + strconv.Itoa(i)
	}
	for i := range data {
		data[i] = float32(random.NormFloat64())
	}
	return table(dim, words, data...)
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}

func TestSimilarAgreesWithSortingEveryWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := randomVectors(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 80).Draw(t, "words"), rapid.IntRange(1, 40).Draw(t, "dim"))
		n := rapid.OneOf(rapid.IntRange(-2, 20), rapid.Just(math.MaxInt)).Draw(t, "n")
		var want []float64
		for id := 1; id < v.Len(); id++ {
			want = append(want, cosine(v.Row(0), v.Row(id)))
		}
		slices.SortFunc(want, func(a, b float64) int { return cmp.Compare(b, a) })
		want = want[:min(max(n, 0), len(want))]

		got, err := v.Similar("w0", n)
		if err != nil || len(got) != len(want) {
			t.Fatalf("got %d words and %v, want %d", len(got), err, len(want))
		}
		for i, near := range got {
			vector, _ := v.Lookup(near.Word)
			if near.Word == "w0" || math.Abs(float64(near.Similarity)-want[i]) > 1e-5 || math.Abs(cosine(v.Row(0), vector)-want[i]) > 1e-5 {
				t.Fatalf("place %d: got %v, want a similarity of %g", i, near, want[i])
			}
		}
	})
}

func TestQueries(t *testing.T) {
	v := table(2, []string{"zero", "east", "far east", "west"}, 0, 0, 1, 0, 4, 0, -1, 0)
	got, err := v.Nearest([]float32{2, 0}, 4)
	if want := []Neighbor{{"east", 1}, {"far east", 1}, {"zero", 0}, {"west", -1}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := v.Nearest([]float32{1}, 1); err == nil {
		t.Error("a query of the wrong size was accepted")
	}
	if _, err := v.Analogy("east", "west", "north", 1); !errors.Is(err, ErrUnknownWord) {
		t.Errorf("got %v for an unknown word", err)
	}
}

func BenchmarkSimilar(b *testing.B) {
	v := randomVectors(1, 100_000, 300)
	b.SetBytes(int64(4 * len(v.Data)))
	for b.Loop() {
		if _, err := v.Similar("w7", 10); err != nil {
			b.Fatal(err)
		}
	}
}
