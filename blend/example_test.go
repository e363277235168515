package blend_test

import (
	"context"
	"fmt"
	"log"

	"github.com/affect/affect/blend"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/registry"
)

func Example() {
	network, err := registry.Preset("textcnn", "words.dim=16", "sentence.filters=8")
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	model, err := blend.Blend{Members: []emotion.Family{linear.NGram{}, network}}.Fit(ctx, []emotion.Example{
		{Text: "a lovely room", Label: "positive"},
		{Text: "lovely staff", Label: "positive"},
		{Text: "a dirty room", Label: "negative"},
		{Text: "dirty towels", Label: "negative"},
	}, emotion.Training{})
	if err != nil {
		log.Fatal(err)
	}
	p, err := model.Predict(ctx, emotion.Document{Text: "lovely"})
	fmt.Println(p.Label, err)
	// Output: positive <nil>
}
