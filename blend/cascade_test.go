package blend_test

import (
	"context"
	"math"
	"sync/atomic"
	"testing"

	"github.com/affect/affect/blend"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/linear"
)

// counted is a gauge that counts the documents that it scores.
type counted struct {
	gauge
	Docs *atomic.Int64 `yaml:"-"`
}

func (c counted) Train(context.Context, *emotion.Task) (emotion.Scorer, error) { return c, nil }

func (c counted) Score(docs []emotion.Document, logits []float32) error {
	c.Docs.Add(int64(len(docs)))
	return c.gauge.Score(docs, logits)
}

func TestACascadeAsksLaterMembersOnlyWhereItMatters(t *testing.T) {
	examples, asked := readings(emotion.SingleLabel, 60_000), new(atomic.Int64)
	train, test := examples[:10_000], examples[10_000:]
	accuracy := func(cascade bool) float64 {
		b := blend.Blend{Members: []emotion.Family{gauge{Column: "a"}, counted{gauge{Column: "b", Scale: 1}, asked}}, Cascade: cascade}
		model := fit(t, b, train, emotion.Training{Holdout: 0.5})
		asked.Store(0)
		metrics, err := emotion.Evaluate(t.Context(), model, test)
		if err != nil {
			t.Fatal(err)
		}
		return metrics.Accuracy
	}
	whole, cascade := accuracy(false), accuracy(true)
	if share := float64(asked.Load()) / float64(len(test)); share > 0.65 || share < 0.3 || math.Abs(whole-cascade) > 0.004 {
		t.Errorf("asking about %v of the rows took the accuracy from %v to %v", share, whole, cascade)
	}
}

func TestACascadeConforms(t *testing.T) {
	var examples []emotion.Example
	for i := range 16 {
		for _, e := range emotiontest.Examples() {
			e.Text += string(rune('a' + i))
			examples = append(examples, e)
		}
	}
	if err := emotiontest.TestFamily(blend.Blend{Members: []emotion.Family{linear.NGram{Words: 1}, linear.NGram{}}, Cascade: true}, examples...); err != nil {
		t.Fatal(err)
	}
}
