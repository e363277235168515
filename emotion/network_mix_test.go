package emotion_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
)

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomEncoder is wide enough, at times, for its products to be rounded.
func randomEncoder(r *rand.Rand) emotion.SentenceEncoder {
	pool := oneOf(r, encoders.Mean, encoders.Max, encoders.Last, encoders.Attention)
	size, activation := oneOf(r, 1, 7, 47), oneOf(r, encoders.Tanh, encoders.ReLU, encoders.Gate)
	layer := func() emotion.SentenceEncoder {
		return oneOf[emotion.SentenceEncoder](r,
			encoders.Pool{Pool: pool},
			encoders.Conv{Width: 1 + r.IntN(4), Filters: size, Activation: activation, Neighbors: r.IntN(2), Pool: pool},
			encoders.LSTM{Units: size, Bidirectional: r.IntN(2) == 0, Dropout: 0.1, Pool: pool},
			encoders.GRU{Units: size, Window: r.IntN(3), Pool: pool})
	}
	top := oneOf(r, layer(), layer(), layer(), emotion.SentenceEncoder(encoders.RAE{}), emotion.SentenceEncoder(encoders.CNN{Filters: size, Activation: activation}))
	return oneOf(r, top, emotion.SentenceEncoder(encoders.Stack{Layers: []emotion.SentenceEncoder{layer(), top}}))
}

func TestAnyMixScoresTheSameAloneAndBatched(t *testing.T) {
	examples := reviews(8, 1)
	examples[0].Text, examples[1].Text, examples[2].Article = "", "good", ""
	var docs []emotion.Document
	for _, example := range examples {
		docs = append(docs, example.Document)
	}
	docs = append(docs, emotion.Document{Text: strings.Repeat("a bad bed !\n", 270)})
	mixes := uint64(120)
	if testing.Short() {
		mixes = 30
	}
	for seed := range mixes {
		r := rand.New(rand.NewPCG(seed, 0))
		net := smallNetwork(fusion.Article{Sentence: randomEncoder(r), Document: randomEncoder(r)}, fusion.User{Dim: 47, Join: emotion.Concat})
		net.Words, net.Precision = embeddings.Table{Dim: 47, Start: "random"}, oneOf(r, "float32", "bfloat16", "int8")
		net.Sentence, net.Document = randomEncoder(r), oneOf[emotion.DocumentEncoder](r, nil, randomEncoder(r), randomEncoder(r))
		if seed == 0 { // a sentence's vector is then a word's, straight from a table
			net.Sentence, net.Document, net.Precision = encoders.Pool{Pool: encoders.Last}, encoders.LSTM{Units: 47}, "int8"
		}
		model := fitNetwork(t, net, examples, emotion.Training{Epochs: 1, AllRows: true, Threads: 1}).(*emotion.Trained)
		batched, alone := make([]float32, 2*len(docs)), make([]float32, 2)
		if err := model.Scorer().Score(docs, batched); err != nil {
			t.Fatal(err)
		}
		for i := range docs {
			if err := model.Scorer().Score(docs[i:i+1], alone); err != nil || alone[0] != batched[2*i] {
				t.Errorf("seed %d, %s, %+v under %+v: document %d scores %v alone and %v batched; %v", seed, net.Precision, net.Sentence, net.Document, i, alone[0], batched[2*i], err)
				break
			}
		}
		if _, err := model.Explain(t.Context(), docs[r.IntN(4)]); err != nil {
			t.Error(err)
		}
	}
}
