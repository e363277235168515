package linear_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/registry"
)

func reloaded(t *testing.T, model emotion.Model) *emotion.Trained {
	t.Helper()
	var file bytes.Buffer
	if err := registry.Save(&file, model); err != nil {
		t.Fatal(err)
	}
	loaded, err := registry.Load(&file)
	if err != nil {
		t.Fatal(err)
	}
	return loaded.(*emotion.Trained)
}

// wantScores checks that two models give the documents about the same probabilities.
func wantScores(t *testing.T, got, want emotion.Model, examples []emotion.Example, tolerance float64) {
	t.Helper()
	gap := 0.0
	for _, e := range examples {
		a, errA := got.Predict(t.Context(), e.Document)
		b, errB := want.Predict(t.Context(), e.Document)
		if errA != nil || errB != nil {
			t.Fatal(errA, errB)
		}
		gap += math.Abs(a.Scores[e.Label]-b.Scores[e.Label]) / float64(len(examples))
	}
	if gap > tolerance {
		t.Errorf("probabilities differ by %.3f on average, want at most %v", gap, tolerance)
	}
}

func TestWithoutItsSideFieldsAModelReadsAsOneOfTextAlone(t *testing.T) {
	for field, put := range sideFields {
		t.Run(field, func(t *testing.T) {
			// The field is always right, and the text four times in five.
			example := func(r *rand.Rand, mood string) emotion.Example {
				e := plain(r, mood)
				if r.IntN(10) < 3 {
					e.Text = sentence(r, moods[r.IntN(3)])
				}
				put(&e.Document, mood)
				return e
			}
			examples, all := generate(600, example), emotion.Training{AllRows: true}
			alone := fit(t, linear.NGram{Fields: []string{"text"}}, examples, all)
			model := reloaded(t, fit(t, linear.NGram{Fields: []string{"text", field}}, examples, all))
			wantScores(t, model, alone, generate(100, plain), 0.02)

			all.From = model
			wantScores(t, fit(t, linear.NGram{}, generate(3, example), all), alone, generate(100, plain), 0.03)
		})
	}
}

func TestANewUserCountsAsNone(t *testing.T) {
	by := func(prefix string) func(*rand.Rand, string) emotion.Example {
		return func(r *rand.Rand, mood string) emotion.Example {
			e := plain(r, mood)
			e.User = fmt.Sprint(prefix, mood, r.IntN(3))
			return e
		}
	}
	examples, all := generate(600, by("old")), emotion.Training{AllRows: true}
	model := fit(t, linear.NGram{}, examples, all)
	wantScores(t, model, fit(t, linear.NGram{Fields: []string{"text"}}, examples, all), generate(100, by("new")), 0.005)
	wantEvidenceToAddUp(t, fit(t, linear.NGram{}, twoMoods(examples), all).Scorer())
}
