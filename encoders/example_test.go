package encoders_test

import (
	"context"
	"fmt"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/tokenize"
)

// A gated convolution under a GRU can tell texts apart by the order of their words.
func ExampleStack() {
	net := emotion.Network{
		Tokenizer: tokenize.Unicode{},
		Words:     embeddings.Table{Dim: 16, Start: "random"},
		Sentence: encoders.Stack{Layers: []emotion.SentenceEncoder{
			encoders.Conv{Width: 1, Filters: 16, Activation: encoders.Gate},
			encoders.GRU{Units: 16, Pool: encoders.Last},
		}},
		Classifier: fusion.Softmax{},
	}
	examples := []emotion.Example{
		{Text: "slow but tasty", Label: "positive"},
		{Text: "tasty but slow", Label: "negative"},
	}
	model, err := net.Fit(context.Background(), examples, emotion.Training{})
	if err != nil {
		panic(err)
	}
	for _, example := range examples {
		p, err := model.Predict(context.Background(), example.Document)
		fmt.Println(p.Label, err)
	}
	// Output:
	// positive <nil>
	// negative <nil>
}
