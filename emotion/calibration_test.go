package emotion

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// simulate draws answers from true logits, and writes the logits, multiplied
// by boast, as the text. The third label is rare.
func simulate(kind Kind, n int, boast float64) []Example {
	random, labels := rand.New(rand.NewPCG(uint64(n), 1)), []string{"a", "b", "c"}
	var examples []Example
	for len(examples) < n {
		p := []float64{1 + 2*random.NormFloat64(), 1.5 * random.NormFloat64(), random.NormFloat64() - 3}
		e := Example{Text: fmt.Sprintf("%.4f %.4f %.4f", boast*p[0], boast*p[1], boast*p[2])}
		toProbabilities(kind, p)
		switch draw := random.Float64(); kind {
		case VoteShares:
			e.Votes = map[string]float64{"a": p[0], "b": p[1], "c": p[2]}
		case SingleLabel:
			for i := 0; draw >= 0; i++ {
				e.Label, draw = labels[i], draw-p[i]
			}
		case MultiLabel:
			for i, label := range labels {
				if random.Float64() < p[i] {
					e.Labels = append(e.Labels, label)
				}
			}
			if e.Labels == nil {
				continue
			}
		}
		examples = append(examples, e)
	}
	return examples
}

func TestCalibrationFindsTheTemperature(t *testing.T) {
	for _, kind := range []Kind{SingleLabel, VoteShares} {
		for _, boast := range []float64{0.1, 1, 20} {
			c := fitted(simulate(kind, 4000, boast), Training{Holdout: 0.5}).calibration
			near(t, fmt.Sprint(kind, " scale × ", boast), c.Scale[0]*boast, 1, 0.1)
			if c.Scale[2] != c.Scale[0] || c.Shift[2] != c.Shift[0] {
				t.Errorf("%+v changes the ranking", c)
			}
		}
	}
}

func TestTinyValidationSetDoesNoHarm(t *testing.T) {
	dev := labelled("a", "b", "a", "b", "a") // all right, so that the likelihood alone has no optimum
	for i := range dev {
		dev[i].Text = fmt.Sprint("0 ", i%2*2-1)
	}
	near(t, "scale", fitted(labelled("a", "b"), Training{Dev: dev}).calibration.Scale[0], 1, 0.5)
}

func TestMultiLabelCalibrationAndThresholds(t *testing.T) {
	train, test := simulate(MultiLabel, 4000, 4), simulate(MultiLabel, 3000, 4)
	raw := must(Evaluate(t.Context(), fitted(train, Training{AllRows: true}), test))
	tuned := must(Evaluate(t.Context(), fitted(train, Training{Holdout: 0.5}), test))
	if raw.CalibrationError < 0.06 || tuned.CalibrationError > 0.02 || tuned.Macro.F1 < raw.Macro.F1+0.05 {
		t.Errorf("calibration error %v to %v, macro-F1 %v to %v", raw.CalibrationError, tuned.CalibrationError, raw.Macro.F1, tuned.Macro.F1)
	}
}

func TestUselessLogitsBecomeTheBaseRate(t *testing.T) {
	examples := simulate(MultiLabel, 2000, -10)
	metrics := must(Evaluate(t.Context(), fitted(examples, Training{Holdout: 0.5}), examples))
	near(t, "calibration error", metrics.CalibrationError, 0, 0.03)
}

func TestCalibrationSurvivesWildLogits(t *testing.T) {
	for _, kind := range []Kind{SingleLabel, MultiLabel, VoteShares} {
		for _, boast := range []float64{0, -5, 1e30} {
			model := fitted(simulate(kind, 200, boast), Training{})
			if err := model.calibration.Validate(3, kind == MultiLabel); err != nil {
				t.Errorf("%s × %v: %v: %+v", kind, boast, err, model.calibration)
			}
		}
	}
}

func TestRefittedScorerIsCalibratedOnItsEarlierLogits(t *testing.T) {
	earlier := must(NewTask(simulate(SingleLabel, 2000, 5), Training{AllRows: true}))
	family := able{logits: must(earlier.Logits(t.Context(), echo{}, earlier.Train.Docs)), rows: earlier.Train}
	model := must(Fit(t.Context(), family, simulate(SingleLabel, 1000, 1), Training{})).(*Trained)
	near(t, "scale", model.calibration.Scale[0], 0.2, 0.03)
}

func TestAFewMoreRowsKeepTheCalibration(t *testing.T) {
	first := fitted(simulate(SingleLabel, 1000, 5), Training{})
	near(t, "scale", fitted(labelled("a"), Training{From: first}).calibration.Scale[0], first.calibration.Scale[0], 0)
}

func TestQuality(t *testing.T) {
	for _, kind := range []Kind{SingleLabel, MultiLabel, VoteShares} {
		task := must(NewTask(simulate(kind, 400, 1), Training{AllRows: true}))
		logits := must(task.Logits(t.Context(), echo{}, task.Train.Docs))
		quality := func(scale, noise float64) float64 {
			random, changed := rand.New(rand.NewPCG(1, 2)), make([]float32, len(logits))
			for i, logit := range logits {
				changed[i] = float32(scale * (float64(logit) + noise*random.NormFloat64()))
			}
			return task.Quality(changed, task.Train)
		}
		if a, b, c := quality(1, 0), quality(1, 1), quality(1, 4); !(1 >= a && a > b && b > c && c > 0) {
			t.Errorf("%s: with growing noise, %v %v %v", kind, a, b, c)
		}
		near(t, string(kind)+" at another scale", quality(10, 0), quality(1, 0), 0.015)
		near(t, string(kind)+" of no rows", task.Quality(nil, Rows{}), 0, 0)
	}
	task := must(NewTask(labelled("a", "b"), Training{}))
	if timid, sure := task.Quality([]float32{1, 0, 0, 1}, task.Train), task.Quality([]float32{3, 0, 0, 3}, task.Train); timid >= sure {
		t.Errorf("with every row right, quality went from %v to %v", timid, sure)
	}
}
