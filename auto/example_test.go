package auto_test

import (
	"context"
	"fmt"
	"log"

	"github.com/affect/affect/auto"
	"github.com/affect/affect/emotion"
)

func Example() {
	ctx := context.Background()
	model, err := auto.Fit(ctx, []emotion.Example{
		{Text: "a lovely room", Label: "positive"},
		{Text: "lovely, kind staff", Label: "positive"},
		{Text: "a dirty room", Label: "negative"},
	}, emotion.Training{})
	if err != nil {
		log.Fatal(err)
	}
	p, err := model.Predict(ctx, emotion.Document{Text: "dirty towels"})
	fmt.Println(p.Label, err)
	// Output: negative <nil>
}
