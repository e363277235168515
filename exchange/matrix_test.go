package exchange_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/exchange"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/tokenize"
)

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("want an error with %q, got %v", cause, err)
	}
}

func TestViewsReadInPlace(t *testing.T) {
	words := &embeddings.Vectors{Vocabulary: emotion.NewVocabulary([]string{"a", "b"}), Dim: 3, Data: []float32{1, 2, 3, 4, 5, 0}}
	views := []mat.Matrix{exchange.WordVectors(words), exchange.DocumentVectors([][]float32{words.Row(0), words.Row(1)})}
	words.Data[5] = 6
	want := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	for _, view := range views {
		if !mat.Equal(view, want) || !mat.Equal(view.T(), want.T()) {
			t.Errorf("%T is\n%v", view, mat.Formatted(view))
		}
	}
	_, err := exchange.Scores([]emotion.Prediction{{Scores: map[string]float64{"joy": 1}}}, []string{"Joy"})
	wantError(t, err, `no score for "Joy"`)
}

func TestNewVectors(t *testing.T) {
	words := []string{"a", "b"}
	for _, m := range []mat.Matrix{
		exchange.Float32{Rows: 2, Cols: 2, Stride: 2, Data: []float32{1, 2, 3, 4, 9}},
		exchange.Float32{Rows: 2, Cols: 2, Stride: 3, Data: []float32{1, 2, 9, 3, 4}},
		mat.NewDense(2, 2, []float64{1, 3, 2, 4}).T(),
	} {
		if v := must(exchange.NewVectors(words, m)); !slices.Equal(v.Data, []float32{1, 2, 3, 4}) {
			t.Errorf("%v gave %v", m, v.Data)
		}
	}
	for cause, m := range map[string]mat.Matrix{
		"nil":              nil,
		"3×2":              mat.NewDense(3, 2, nil),
		`"b" holds NaN`:    mat.NewDense(2, 1, []float64{1, math.NaN()}),
		`"a" holds 1e+300`: mat.NewDense(2, 1, []float64{1e300, 1}),
		"stride of 0":      exchange.Float32{Rows: 2, Cols: 1, Data: []float32{1, 2}},
		"1 numbers":        exchange.Float32{Rows: 2, Cols: 1, Stride: 1, Data: []float32{1}},
	} {
		_, err := exchange.NewVectors(words, m)
		wantError(t, err, cause)
	}
	_, err := exchange.NewVectors([]string{"a", "a"}, mat.NewDense(2, 1, nil))
	wantError(t, err, "rows 0 and 1 have the same word")
}

// Only the given vectors tell what the words outside the training texts mean.
func TestNetworkStartsFromAMatrix(t *testing.T) {
	numbers := []float32{1, 0, 1, 0.1, 0, 1, 0.1, 1}
	before := slices.Clone(numbers)
	vectors := must(exchange.NewVectors([]string{"good", "fine", "bad", "poor"}, exchange.Float32{Rows: 4, Cols: 2, Stride: 2, Data: numbers}))
	net := emotion.Network{Tokenizer: tokenize.Whitespace{}, Words: embeddings.Table{Vectors: vectors}, Sentence: encoders.Pool{}, Classifier: fusion.Softmax{}}
	model := must(net.Fit(t.Context(), slices.Repeat([]emotion.Example{
		{Text: "good", Label: "joy"}, {Text: "bad", Label: "anger"},
	}, 20), emotion.Training{Epochs: 300}))
	got := must(model.PredictBatch(t.Context(), []emotion.Document{{Text: "fine"}, {Text: "poor"}}))
	if got[0].Label != "joy" || got[1].Label != "anger" {
		t.Errorf("got %v", got)
	}
	if &vectors.Data[0] != &numbers[0] || !slices.Equal(numbers, before) {
		t.Errorf("the numbers were copied or changed: %v", numbers)
	}
}
