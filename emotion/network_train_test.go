package emotion_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/store"
)

func weightsOf(t *testing.T, model emotion.Model, name string) []float32 {
	t.Helper()
	state := store.New()
	if err := model.(*emotion.Trained).Scorer().Save(state); err != nil {
		t.Fatal(err)
	}
	weights, err := state.Get[float32](name)
	if err != nil {
		t.Fatal(err)
	}
	return weights
}

func TestGroupsFreezeParametersOrChangeTheirRate(t *testing.T) {
	after := func(rate float64, groups ...emotion.ParamGroup) []float32 {
		net := smallNetwork()
		net.Optimizer = emotion.Optimizer{Method: "sgd", Rate: rate, Batch: 64, Groups: groups}
		return weightsOf(t, fitNetwork(t, net, reviews(64, 1), emotion.Training{Epochs: 1, AllRows: true}), "words.vectors")
	}
	frozen := emotion.ParamGroup{Name: "words", Frozen: true}
	start, usual, tripled := after(1, frozen), after(1), after(1, frozen, emotion.ParamGroup{Name: "words.vectors", Rate: 3})
	if !slices.Equal(start, after(5, frozen)) || slices.Equal(start, usual) {
		t.Fatal("exactly the frozen vectors should stay")
	}
	for i := range start {
		if got, want := tripled[i]-start[i], 3*(usual[i]-start[i]); math.Abs(float64(got-want)) > 1e-6 {
			t.Fatalf("number %d moved by %v, want %v", i, got, want)
		}
	}
	net := smallNetwork()
	net.Optimizer.Groups = []emotion.ParamGroup{{Name: "word"}}
	if _, err := net.Fit(t.Context(), reviews(20, 1), emotion.Training{}); err == nil || !strings.Contains(err.Error(), `"words.vectors"`) {
		t.Errorf("a group of nothing gave %v", err)
	}
}

func TestAutoencodersTrainOnWordsThatOccurOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	examples := reviews(64, 1)
	for i := range 32 {
		examples[i].Text = fmt.Sprintf("once%da once%db once%dc once%dd once%de once%df once%dg once%dh once%di", slices.Repeat([]any{i}, 9)...)
		examples[i].Text = examples[i].Text + " " + strings.ReplaceAll(examples[i].Text, "once", "only")
	}
	for _, name := range []string{"rae", "pmi-rae"} {
		family, err := registry.Preset(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := shareRight(t, fitNetwork(t, family, examples, emotion.Training{Epochs: 40, AllRows: true}), examples[32:]); got < 0.8 {
			t.Errorf("%s: accuracy %v", name, got)
		}
	}
}

func TestANetworkTooLargeForMemoryIsRefusedFirst(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 30))
	net := smallNetwork()
	net.Sentence, net.Document = encoders.LSTM{Units: 4096, Bidirectional: true}, encoders.LSTM{Units: 4096}
	if _, err := net.Fit(t.Context(), reviews(20, 1), emotion.Training{}); err == nil || !strings.Contains(err.Error(), "GB of memory") {
		t.Error(err)
	}
}

// noisy returns texts of three labels, whose words each favour one of them.
func noisy(n int, seed uint64) []emotion.Example {
	r := rand.New(rand.NewPCG(seed, 1))
	examples := make([]emotion.Example, n)
	for i := range examples {
		label := r.IntN(3)
		for range 8 {
			word := r.IntN(300)
			if r.IntN(3) == 0 {
				word += label - word%3
			}
			examples[i].Text += fmt.Sprint("w", word, " ")
		}
		examples[i].Label = fmt.Sprint("label ", label)
	}
	return examples
}

func measure(t *testing.T, model emotion.Model, examples []emotion.Example) emotion.Metrics {
	t.Helper()
	metrics, err := emotion.Evaluate(t.Context(), model, examples)
	if err != nil {
		t.Fatal(err)
	}
	return metrics
}

func TestANetworkWithoutItsFieldsIsAsGoodAsOneThatNeverHadThem(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	examples, test := noisy(3000, 1), noisy(8000, 2)
	net := smallNetwork(fusion.Context{Sentence: encoders.Pool{}}, fusion.User{Dim: 4, Join: emotion.Concat})
	net.Sentence, net.Document, net.Optimizer.Average = encoders.Pool{}, nil, true
	alone := measure(t, fitNetwork(t, net, examples, emotion.Training{}), test).Accuracy
	for i := range examples {
		told := examples[i-i%4/3].Label // right in four of five rows
		examples[i].Context, examples[i].User = []string{told}, told
	}
	if got := measure(t, fitNetwork(t, net, examples, emotion.Training{}), test).Accuracy; got < alone-0.01 {
		t.Errorf("accuracy %v, and %v on text alone", got, alone)
	}
}

func TestGoingOnKeepsWhatWasLearned(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	old, test := noisy(1000, 1), noisy(4000, 2)
	oneSided := slices.DeleteFunc(noisy(3000, 3), func(e emotion.Example) bool { return e.Label != "label 0" })
	net := smallNetwork()
	net.Sentence, net.Document = encoders.Pool{}, nil
	ngram, err := registry.Preset("ngram")
	if err != nil {
		t.Fatal(err)
	}
	for _, family := range []emotion.Family{net, ngram} {
		from, err := registry.Load(strings.NewReader(string(savedBytes(t, fitNetwork(t, family, old, emotion.Training{})))))
		if err != nil {
			t.Fatal(err)
		}
		before := measure(t, from, test)
		for name, c := range map[string]struct {
			rows, dev []emotion.Example
			gain      float64
		}{
			"a few rows":            {noisy(20, 4), nil, -0.01},
			"a few of one label":    {oneSided[:60], nil, -0.01},
			"many of one label":     {oneSided, nil, -0.01},
			"the same rows":         {old, nil, -0.01},
			"validated on old rows": {noisy(300, 5), old, -0.01},
			"many rows":             {noisy(4000, 6), nil, 0.02},
		} {
			after := measure(t, fitNetwork(t, family, c.rows, emotion.Training{From: from, Dev: c.dev}), test)
			if after.Accuracy < before.Accuracy+c.gain || after.CalibrationError > max(before.CalibrationError+0.02, 0.06) {
				t.Errorf("%T, %s: accuracy %v to %v, calibration error %v to %v", family, name, before.Accuracy, after.Accuracy, before.CalibrationError, after.CalibrationError)
			}
		}
	}
}
