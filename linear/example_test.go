package linear_test

import (
	"context"
	"fmt"
	"log"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

func ExampleNGram() {
	ctx := context.Background()
	model, err := linear.NGram{}.Fit(ctx, []emotion.Example{
		{Text: "A lovely, quiet room", Label: "positive"},
		{Text: "房间很干净", Label: "positive"},
		{Text: "A dirty, noisy room", Label: "negative"},
		{Text: "房间太小了", Label: "negative"},
	}, emotion.Training{})
	if err != nil {
		log.Fatal(err)
	}
	p, err := model.Predict(ctx, emotion.Document{Text: "Quiet but dirty"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Label)
	// Output: negative
}
