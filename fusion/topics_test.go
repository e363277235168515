package fusion_test

import (
	"fmt"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/fusion"
)

func TestTopicsCarryLabelsToWordsSeenOnlyInUnlabelledText(t *testing.T) {
	var examples []emotion.Example
	for i := range 200 {
		text, label := []string{"storm flood rain", "match goal team"}[i%2], []string{"weather", "sport"}[i%2]
		examples = append(examples, emotion.Example{Text: fmt.Sprint(text, " ", i), Label: label})
	}
	unlabeled := func(yield func(string, error) bool) {
		for i := range 100 {
			if !yield([]string{"storm gale rain flood", "match referee team goal"}[i%2], nil) {
				return
			}
		}
	}
	network := emotion.Network{Sources: []emotion.SideSource{fusion.Topics{Topics: 2, Sweeps: 50}}, Classifier: fusion.Softmax{}}
	model, err := network.Fit(t.Context(), examples, emotion.Training{AllRows: true, Epochs: 60, Unlabeled: unlabeled})
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{"gale": "weather", "referee": "sport"} {
		if got, err := model.Predict(t.Context(), emotion.Document{Text: text}); err != nil || got.Label != want {
			t.Errorf("%s: got %+v, %v; want %s", text, got, err, want)
		}
	}
}
