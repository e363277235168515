package linear_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

func TestGoingOnMovesAsFarAsTheRowsAreTrusted(t *testing.T) {
	for name, family := range map[string]linear.NGram{"default": {}, "hinge": {Loss: "hinge"}, "lexicon": {Lexicon: 3}} {
		first := fit(t, family, generate(300, plain), emotion.Training{})
		// These rows call fear joy, in words that the model knows.
		contrary := generate(60, func(r *rand.Rand, _ string) emotion.Example { return labelled(tokens["fear"][r.IntN(3)], "joy") })
		lead := func(scorer emotion.Scorer) float64 {
			logits := make([]float32, len(moods))
			if err := scorer.Score([]emotion.Document{{Text: "w1 dread w2"}}, logits); err != nil {
				t.Fatal(err)
			}
			return float64(logits[1] - logits[2])
		}
		after := func(trust float64) float64 {
			task, err := emotion.NewTask(contrary, emotion.Training{From: first, AllRows: true})
			if err != nil {
				t.Fatal(err)
			}
			task.Trust = trust
			for i := range task.Train.Answers {
				task.Train.Answers[i] = []float32{0.1, 0.1, 0.8}
			}
			scorer, err := first.Scorer().Family().Train(t.Context(), task)
			if err != nil {
				t.Fatal(err)
			}
			return lead(scorer)
		}
		before, none, some, all := lead(first.Scorer()), after(0), after(0.25), after(1)
		if math.Abs(none-before) > 0.1*before || all > before/2 || math.Abs(some-(none+0.25*(all-none))) > 0.01 {
			t.Errorf("%s: fear led joy by %.2f; with a trust of 0, 0.25 and 1 by %.2f, %.2f and %.2f", name, before, none, some, all)
		}
	}
}
