package emotion_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/affect/affect/blend"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/nn"
)

// spy pools words, and tells of each time that it does.
type spy struct{ called func() }

func (s spy) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	pool, err := encoders.Pool{}.Build(b, in)
	return emotion.Encoder{Width: pool.Width, Encode: func(g *nn.Graph, words emotion.Sequences) *nn.Value {
		s.called()
		return pool.Encode(g, words)
	}}, err
}

func TestExplainingTakesOnePassBesideThePrediction(t *testing.T) {
	passes, net := 0, smallNetwork(fusion.Votes{}, fusion.Article{})
	net.Sentence, net.Optimizer.Shards = spy{func() { passes++ }}, 1
	examples := reviews(20, 1)
	model, err := net.Fit(emotion.WithWorkers(t.Context(), 1), examples, emotion.Training{Epochs: 1})
	if err != nil {
		t.Fatal(err)
	}
	passes = 0
	if _, err := model.(emotion.Explainer).Explain(t.Context(), examples[0].Document); err != nil || passes != 2 {
		t.Errorf("%d passes, %v", passes, err)
	}
}

func TestASourceBesideTheTextWeighsWhatIsLostWithoutIt(t *testing.T) {
	examples := reviews(60, 1)
	model := fitNetwork(t, smallNetwork(fusion.Article{}), examples, emotion.Training{Epochs: 2})
	scorer, with, without := model.(*emotion.Trained).Scorer(), examples[0].Document, examples[0].Document
	without.Article = ""
	logits := make([]float32, 4)
	e, err := scorer.(emotion.EvidenceScorer).Evidence(with, 0)
	if err := errors.Join(err, scorer.Score([]emotion.Document{with, without}, logits)); err != nil {
		t.Fatal(err)
	}
	if want := float64(logits[0]-logits[1]-logits[2]+logits[3]) / 2; want == 0 || math.Abs(e.Sources[0].Weight-want) > 1e-4 {
		t.Errorf("got %v, want %v", e.Sources, want)
	}
}

func TestExplainingStopsWithinALongText(t *testing.T) {
	var (
		ctx             = emotion.WithWorkers(t.Context(), 1)
		pieces, fatal   int
		cancel          context.CancelFunc
		net             = smallNetwork()
		piecesOfTheText = 4
		doc             = emotion.Document{Text: strings.Repeat("a ", piecesOfTheText*8192)}
	)
	net.Sentence = spy{func() {
		if pieces++; pieces == fatal {
			cancel()
		}
	}}
	for _, family := range []emotion.Learner{net, blend.Blend{Members: []emotion.Family{net}}} {
		fatal = 0
		model, err := family.Fit(ctx, reviews(20, 1), emotion.Training{Epochs: 1})
		if err != nil {
			t.Fatal(err)
		}
		for _, fatal = range []int{1, piecesOfTheText + 1, 2*piecesOfTheText + 1} { // predicting, going forwards, going back
			stoppable, stop := context.WithCancel(ctx)
			pieces, cancel = 0, stop
			if _, err := model.(emotion.Explainer).Explain(stoppable, doc); !errors.Is(err, context.Canceled) || pieces != fatal {
				t.Errorf("%T stopped in piece %d ended in %d with %v", family, fatal, pieces, err)
			}
			stop()
		}
	}
}
