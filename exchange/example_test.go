package exchange_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/exchange"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/registry"
)

func ExampleScores() {
	// A model's PredictBatch gives these.
	predictions := []emotion.Prediction{
		{Scores: map[string]float64{"anger": 0.75, "joy": 0.25}},
		{Scores: map[string]float64{"anger": 0.5, "joy": 0.5}},
	}
	scores := must(exchange.Scores(predictions, []string{"joy", "anger"}))
	var byReaders mat.VecDense
	byReaders.MulVec(scores.T(), mat.NewVecDense(2, []float64{100, 20}))
	fmt.Println(byReaders.RawVector().Data)
	// Output: [35 85]
}

// The price and the days until delivery predict the verdict. A saved model is
// bound to the rows of the documents that it is to read.
func ExampleFeatures() {
	ctx := context.Background()
	past := must(exchange.ByID([]string{"a", "b", "c", "d"}, mat.NewDense(4, 2, []float64{20, 1, 35, 2, 300, 9, 250, 14})))
	net := emotion.Network{Sources: []emotion.SideSource{exchange.Features{Lookup: past}}, Classifier: fusion.Softmax{}}
	model := must(net.Fit(ctx, []emotion.Example{
		{ID: "a", Label: "pleased"}, {ID: "b", Label: "pleased"},
		{ID: "c", Label: "annoyed"}, {ID: "d", Label: "annoyed"},
	}, emotion.Training{}))
	var file bytes.Buffer
	if err := registry.Save(&file, model); err != nil {
		log.Fatal(err)
	}

	today := must(exchange.ByID([]string{"e"}, mat.NewDense(1, 2, []float64{280, 12})))
	model = must(exchange.Bind(must(registry.Load(&file)), today))
	fmt.Println(must(model.Predict(ctx, emotion.Document{ID: "e"})).Label)
	// Output: annoyed
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
