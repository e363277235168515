package transformer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/transformer"
)

func ExampleOpenClassifier() {
	ctx := context.Background()
	model, err := transformer.OpenClassifier(ctx, "distilbert-base-uncased-finetuned-sst-2-english", transformer.Options{})
	if err != nil {
		log.Fatal(err)
	}
	prediction, err := model.Predict(ctx, emotion.Document{Text: "A joy from start to finish."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(prediction.Label)
}
