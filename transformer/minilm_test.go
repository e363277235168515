package transformer_test

import (
	"slices"
	"testing"

	"github.com/affect/affect/checkpoint/hub"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/transformer"
)

// The expected numbers are those of Python's Transformers.
func TestARealMiniLMFromTheCache(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	const name = "hf:sentence-transformers/all-MiniLM-L6-v2"
	t.Setenv("HF_HUB_OFFLINE", "1")
	folder, err := hub.Resolve(t.Context(), name)
	if err != nil {
		t.Skipf("%v; `affect embed texts --model %s hello` downloads it", err, name)
	}
	docs := []emotion.Document{{Text: "The café was unbearably slow, 不好!"}}
	ids := []int32{101, 1996, 7668, 2001, 4895, 4783, 5400, 6321, 4030, 1010, 1744, 100, 999, 102}
	start := vector{0.27172, 0.02163, 0.2843, 0.59494, 0.36106, 0.14834, 0.19388, -0.41364}
	for options, tolerance := range map[transformer.Options]float64{exact: 2e-4, {}: 0.04} {
		e := must(transformer.OpenEmbedder(t.Context(), folder, options))
		if got := e.Tokens(docs[0]); !slices.Equal(got, ids) {
			t.Errorf("the tokens are %v", got)
		}
		if d := distance(must(e.Vectors(t.Context(), docs))[0], start); d > tolerance {
			t.Errorf("%+v: off by %g", options, d)
		}
	}
}
