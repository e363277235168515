package exchange_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/exchange"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/registry"
)

// orders makes examples whose label is in a tiny column, beside a huge one of
// noise with gaps, a constant one and an empty one.
func orders(batch uint64, n int) ([]emotion.Example, exchange.Lookup) {
	r := rand.New(rand.NewPCG(batch, 1))
	examples, ids, m := make([]emotion.Example, n), make([]string, n), mat.NewDense(n, 4, nil)
	for i := range n {
		ids[i] = fmt.Sprint(batch, "-", i)
		examples[i] = emotion.Example{ID: ids[i], Text: ids[i], Label: []string{"anger", "joy"}[i%2]}
		m.SetRow(i, []float64{1e-6 * (float64(i%2) + 0.1*r.NormFloat64()), 1e9 * r.Float64(), 0.1, math.NaN()})
		if i%5 == 0 {
			m.Set(i, 1, math.NaN())
		}
	}
	return examples, must(exchange.ByID(ids, m))
}

func network(sources ...emotion.SideSource) emotion.Network {
	return emotion.Network{Sources: sources, Classifier: fusion.Softmax{}}
}

func always(numbers ...float32) exchange.Lookup {
	return func(*emotion.Document) ([]float32, error) { return numbers, nil }
}

func saved(t *testing.T, model emotion.Model) *bytes.Buffer {
	var file bytes.Buffer
	if err := registry.Save(&file, model); err != nil {
		t.Fatal(err)
	}
	return &file
}

func TestSaveLoadAndBind(t *testing.T) {
	ctx := t.Context()
	past, pastRows := orders(1, 400)
	today, todayRows := orders(2, 100)
	model := must(network(&exchange.Features{Lookup: pastRows}).Fit(ctx, past, emotion.Training{}))
	file := saved(t, model)
	if file.Len() >= len(past)*4*4 {
		t.Errorf("the file has %d bytes, enough to hold the rows", file.Len())
	}
	loaded := must(registry.Load(file))

	for _, m := range []emotion.Model{model, loaded} {
		if metrics := must(emotion.Evaluate(ctx, must(exchange.Bind(m, todayRows)), today)); metrics.Accuracy < 0.97 {
			t.Errorf("accuracy on new rows is %v", metrics.Accuracy)
		}
	}
	doc := past[3].Document
	if want, got := must(model.Predict(ctx, doc)), must(must(exchange.Bind(loaded, pastRows)).Predict(ctx, doc)); !reflect.DeepEqual(got, want) {
		t.Errorf("after loading %v, before %v", got, want)
	}
	if _, err := loaded.Predict(ctx, doc); !errors.Is(err, exchange.ErrUnbound) {
		t.Errorf("without a lookup: %v", err)
	}
	_, err := model.PredictBatch(ctx, []emotion.Document{doc, today[0].Document})
	wantError(t, err, `document 1: source features: the matrix has no row for the ID "2-0"`)

	more := must(network(exchange.Features{}).Fit(ctx, today, emotion.Training{From: must(exchange.Bind(loaded, todayRows))}))
	if metrics := must(emotion.Evaluate(ctx, more, today)); metrics.Accuracy < 0.97 {
		t.Errorf("accuracy after more training is %v", metrics.Accuracy)
	}
}

func TestOddFeatures(t *testing.T) {
	examples, rows := orders(1, 200)
	model := must(network(exchange.Features{Lookup: rows}).Fit(t.Context(), examples, emotion.Training{}))
	predict := func(numbers ...float32) (emotion.Prediction, error) {
		return must(exchange.Bind(model, always(numbers...))).Predict(t.Context(), emotion.Document{})
	}
	if usual, odd := must(predict(0, 5e8, 0.1, 0)), must(predict(0, 5e8, 77, -3)); !reflect.DeepEqual(usual, odd) {
		t.Errorf("columns that never varied moved %v to %v", usual, odd)
	}
	if p := must(predict(math.MaxFloat32, 5e8, 0.1, 0)); p.Label != "joy" {
		t.Errorf("an outlier gave %v", p)
	}
	_, err := predict(1, 2)
	wantError(t, err, "2 features, where the model takes 4")
	_, err = predict(1, float32(math.Inf(1)), 0, 0)
	wantError(t, err, "feature 1 is infinite")

	examples[7].ID = ""
	_, err = network(exchange.Features{Lookup: rows}).Fit(t.Context(), examples, emotion.Training{AllRows: true})
	wantError(t, err, "document 7")
	_, err = exchange.ByID([]string{"a", ""}, mat.NewDense(2, 1, nil))
	wantError(t, err, "the ID of row 1 is empty")
}

func TestBindGivesEachSourceItsLookup(t *testing.T) {
	examples, rows := orders(1, 20)
	net := network(exchange.Features{Lookup: always(1)}, exchange.Features{Lookup: rows})
	loaded := must(registry.Load(saved(t, must(net.Fit(t.Context(), examples, emotion.Training{Epochs: 1})))))
	must(must(exchange.Bind(loaded, always(1), rows)).Predict(t.Context(), examples[0].Document))
	_, err := exchange.Bind(loaded, rows)
	wantError(t, err, "2 sources of features, and 1 lookups")
	_, err = exchange.Bind(nil, rows)
	wantError(t, err, "no features to bind")
}
