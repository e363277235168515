package linear_test

import (
	"math"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

func TestRivalsGiveTheTextbooksOdds(t *testing.T) {
	examples := []emotion.Example{{Text: "good good film", Label: "a"}, {Text: "good", Label: "a"}, {Text: "bad film", Label: "b"}}
	for name, c := range map[string]struct {
		family emotion.Family
		odds   float64
	}{
		// With one added to every count: good 4/7 against 1/5, film 2/7 against 2/5, and rows 3 against 2.
		"naive Bayes": {linear.NaiveBayes{Words: 1}, (20.0 / 7) * (20.0 / 7) * (5.0 / 7) * 3 / 2},
		"majority":    {linear.Majority{}, 2.5 / 1.5},
	} {
		model, err := c.family.Fit(t.Context(), examples, emotion.Training{AllRows: true})
		if err != nil {
			t.Fatal(err)
		}
		p, err := model.Predict(t.Context(), emotion.Document{Text: "good film good unseen"})
		if got := p.Scores["a"] / p.Scores["b"]; err != nil || math.Abs(got/c.odds-1) > 1e-3 {
			t.Errorf("%s gives the odds %v, want %v (%v)", name, got, c.odds, err)
		}
	}
}
