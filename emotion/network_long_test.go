package emotion_test

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/store"
)

// A sentence said again and again has the vector of the sentence, so a text cut
// into pieces must learn, score and be explained as its one sentence is.
func TestPiecesOfALongTextAddUpToTheWhole(t *testing.T) {
	net := smallNetwork(fusion.User{Dim: 4})
	net.Words, net.Sentence = embeddings.Table{Dim: 8, Start: "random", Scale: 4}, encoders.Pool{Pool: encoders.Attention}
	net.Optimizer = emotion.Optimizer{Method: "sgd", Rate: 1, Clip: 1e9, Blank: new(0.0), Precision: "float32"}
	explain := func(times int) emotion.Explanation {
		var examples []emotion.Example
		for _, label := range []string{"good", "bad"} {
			text := strings.Repeat("a very "+label+" room !\n", times)
			examples = append(examples, emotion.Example{Label: label, Text: text, User: label})
		}
		model := fitNetwork(t, net, examples, emotion.Training{Epochs: 6, AllRows: true})
		e, err := model.(emotion.Explainer).Explain(t.Context(), examples[0].Document)
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	const times = 2000
	short, long := explain(1), explain(times)
	for name, pair := range map[string][2]float64{
		"score":         {short.Scores["good"], long.Scores["good"]},
		"user":          {short.Sources[0].Weight, long.Sources[0].Weight},
		"first word":    {short.Tokens[0].Weight, long.Tokens[0].Weight * times},
		"last sentence": {short.Sentences[0].Weight, long.Sentences[times-1].Weight * times},
	} {
		if math.Abs(pair[0]) < 2e-4 || math.Abs(pair[0]-pair[1]) > 1e-4 {
			t.Errorf("%s: %v once, %v repeated", name, pair[0], pair[1])
		}
	}
}

func TestTreesOfALongSentenceCoverIt(t *testing.T) {
	net := smallNetwork()
	net.Words, net.Sentence = embeddings.Table{Dim: 4, Start: "random"}, encoders.RAE{}
	text := strings.Repeat("好", 9000)
	e, err := fitNetwork(t, net, reviews(10, 1), emotion.Training{Epochs: 1}).(emotion.Explainer).Explain(t.Context(), emotion.Document{Text: text})
	if err != nil || len(e.Trees) != 2 {
		t.Fatal(len(e.Trees), err)
	}
	if a, b := e.Trees[0], e.Trees[1]; a.Start != 0 || a.End != b.Start || b.End != len(text) {
		t.Errorf("the trees cover %d to %d and %d to %d", a.Start, a.End, b.Start, b.End)
	}
}

func TestMemoryForEncodingDoesNotGrowWithLongTexts(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a minute under the race detector")
	}
	net := smallNetwork()
	net.Words, net.Sentence, net.Document = embeddings.Table{Dim: 8, Start: "random"}, encoders.Conv{Width: 2, Filters: 128}, nil
	net.Optimizer.Shards = 1
	const words = 120_000
	for _, texts := range []int{1, 20} {
		examples := reviews(24, 1)
		for i := range texts {
			examples[i].Text = strings.Repeat("a ", words/texts)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		model := fitNetwork(t, net, examples, emotion.Training{Epochs: 1, AllRows: true})
		if _, err := model.(emotion.Explainer).Explain(t.Context(), examples[0].Document); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		// Encoding all the words at once takes more than this.
		if perWord := (after.TotalAlloc - before.TotalAlloc) / words; perWord > 3000 {
			t.Errorf("%d texts took %d bytes a word", texts, perWord)
		}
	}
}

func TestPredictingWithOneModelDoesNotKeepAnotherAlive(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that both models use the same pooled memory
	examples, small := reviews(10, 1), smallNetwork()
	small.Sentence, small.Document = encoders.Pool{}, nil
	busy := fitNetwork(t, small, examples, emotion.Training{Epochs: 1})
	vectors := func() weak.Pointer[float32] {
		model, state := fitNetwork(t, mixedNetwork(), examples, emotion.Training{Epochs: 1}), store.New()
		shareRight(t, model, examples)
		if err := model.(*emotion.Trained).Save(state); err != nil {
			t.Fatal(err)
		}
		data, err := state.Get[float32]("scorer.words.vectors")
		if err != nil {
			t.Fatal(err)
		}
		return weak.Make(&data[0])
	}()
	for range 4 {
		shareRight(t, busy, examples)
		runtime.GC()
	}
	if vectors.Value() != nil {
		t.Error("its word vectors are still in memory")
	}
}
