package fusion_test

import (
	"context"
	"fmt"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/fusion"
)

// Side sources alone make a model: here, the price predicts the verdict.
func ExampleNumber() {
	costing := func(price string) emotion.Document { return emotion.Document{Extra: map[string]string{"price": price}} }
	net := emotion.Network{Sources: []emotion.SideSource{fusion.Number{Column: "price"}}, Classifier: fusion.Softmax{}}
	model, err := net.Fit(context.Background(), []emotion.Example{
		{Document: costing("20"), Label: "pleased"}, {Document: costing("35.5"), Label: "pleased"},
		{Document: costing("300"), Label: "annoyed"}, {Document: costing("9000"), Label: "annoyed"},
	}, emotion.Training{})
	if err != nil {
		panic(err)
	}
	p, err := model.Predict(context.Background(), costing("450"))
	fmt.Println(p.Label, err)
	// Output: annoyed <nil>
}
