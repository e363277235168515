package emotion_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

func fitWords(t *testing.T, examples ...emotion.Example) *emotion.Trained {
	t.Helper()
	model, err := emotion.Network{
		Tokenizer: tokenize.Unicode{}, Words: embeddings.Table{Dim: 32, Start: "random", Compact: true},
		Sentence: encoders.GRU{Units: 8}, Classifier: fusion.Softmax{}, Optimizer: emotion.Optimizer{Rate: 0.02},
	}.Fit(t.Context(), examples, emotion.Training{AllRows: true, Epochs: 200})
	if err != nil {
		t.Fatal(err)
	}
	return model.(*emotion.Trained)
}

func TestATransferredNetworkKeepsWhatItsBaseKnew(t *testing.T) {
	var examples []emotion.Example
	for i, word := range strings.Fields("good bad fine poor nice grim") {
		examples = append(examples, emotion.Example{Text: word, Label: []string{"+", "-"}[i%2]})
	}
	base := fitWords(t, examples...)
	var before, after, file bytes.Buffer
	network, err := emotion.Transfer(base)
	if err != nil || registry.Save(&before, base) != nil {
		t.Fatal(err)
	}
	model, err := network.Fit(t.Context(), []emotion.Example{
		{Text: "good", Label: "keep"}, {Text: "bad", Label: "return"}, {Text: "", Label: "blank"},
	}, emotion.Training{AllRows: true, Epochs: 60})
	if err != nil || registry.Save(&file, model) != nil || registry.Save(&after, base) != nil || !bytes.Equal(before.Bytes(), after.Bytes()) {
		t.Fatalf("the base has changed, or training failed: %v", err)
	}
	if model, err = registry.Load(&file); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{"fine": "keep", "nice": "keep", "poor": "return", "grim": "return"} {
		if p, err := model.Predict(t.Context(), emotion.Document{Text: text}); p.Label != want {
			t.Errorf("%s is judged %v (%v)", text, p, err)
		}
	}
	if _, err := emotion.Transfer(nil); err == nil {
		t.Error("nothing was transferred with no error")
	}
}

func TestScoresAreLearnedInPlaceOfLabels(t *testing.T) {
	model := fitWords(t, emotion.Example{Text: "a", Label: "no", Scores: map[string]float64{"no": 0.3, "yes": 0.7}})
	if p, err := model.Predict(t.Context(), emotion.Document{Text: "a"}); math.Abs(p.Scores["yes"]-0.7) > 0.03 {
		t.Errorf("it predicts %v (%v)", p, err)
	}
	for _, scores := range []map[string]float64{{"no": 0.3, "yes": 0.3}, {"no": 2, "yes": -1}, {"no": math.NaN(), "yes": 1}} {
		if _, err := emotion.NewTask([]emotion.Example{{Label: "no", Scores: scores}}, emotion.Training{}); err == nil {
			t.Errorf("the scores %v pass", scores)
		}
	}
}

func TestAnUnknownTextKeepsItsScoresAndCountsAsAMiss(t *testing.T) {
	examples := []emotion.Example{{Text: "a", Label: "no"}, {Text: "b", Label: "yes"}, {Text: "a a", Label: "no"}}
	model := fitWords(t, examples...).Within(func(text string) bool { return text != "a" })
	e, err := model.Explain(t.Context(), examples[0].Document)
	if err != nil || e.Label != emotion.Unknown || e.Likeliest() != "no" || len(e.Scores) != 2 || e.Tokens[0].Weight <= 0 {
		t.Errorf("it is explained as %+v (%v)", e, err)
	}
	if m, err := emotion.Evaluate(t.Context(), model, examples); m.Accuracy != 2.0/3 || math.Abs(m.Macro.F1-5.0/6) > 1e-9 {
		t.Errorf("it scores %+v (%v)", m, err)
	}
	examples[0].Label = emotion.Unknown
	if m, err := emotion.Evaluate(t.Context(), model, examples); m.Accuracy != 2.0/3 {
		t.Errorf("where the data has such a label, it scores %+v (%v)", m, err)
	}
}
