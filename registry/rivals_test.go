package registry_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/registry"
)

// reviews are rated as their words say, and as their users nearly always do.
func reviews(n int, seed uint64) (examples []emotion.Example) {
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		rating, words := i%3, make([]string, 40)
		for w := range words {
			words[w] = fmt.Sprintf("w%c%c", 'a'+max(r.IntN(6), 2)*r.IntN(2)*3+rating, 'a'+r.IntN(12))
		}
		examples = append(examples, emotion.Example{
			Text: strings.Join(words, " "), Label: fmt.Sprint(rating + 1),
			User: fmt.Sprint("user", (i+r.IntN(20)/19)%9), Product: fmt.Sprint("film", r.IntN(5)),
		})
	}
	return examples
}

func TestEveryRivalLearnsWhatTheMajorityCannot(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	rivals := 0
	for _, preset := range registry.Presets() {
		if !preset.Rival {
			continue
		}
		rivals++
		training := emotion.Training{Seed: 1, Epochs: 20, AllRows: true}
		model := check(check(registry.Preset(preset.Name)).Fit(t.Context(), reviews(150, 1), training))
		got := check(emotion.Evaluate(t.Context(), model, reviews(60, 2))).Accuracy
		if learned := got > 0.7; learned == (preset.Name == "majority") {
			t.Errorf("%s has an accuracy of %.2f", preset.Name, got)
		}
	}
	if rivals != 8 {
		t.Errorf("there are %d rivals", rivals)
	}
}

func TestSSWEPartsWordsThatOnlyTheLabelsTellApart(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	examples := reviews(300, 1)
	for i := range examples {
		examples[i].Text, examples[i].Label = examples[i].Text+[]string{" good", " bad", " fine", " poor"}[i%4], fmt.Sprint(i%2)
	}
	model := check(check(registry.Preset("sswe-svm")).Fit(t.Context(), examples, emotion.Training{Seed: 1, Epochs: 1, AllRows: true}))
	v := check(model.(emotion.Vectorizer).Vectors(t.Context(), []emotion.Document{{Text: "good"}, {Text: "fine"}, {Text: "bad"}}))
	if alike, opposite := nn.Distance(v[0], v[1]), nn.Distance(v[0], v[2]); opposite < 2*alike {
		t.Errorf("good is %v from fine, and %v from bad", alike, opposite)
	}
}

func TestUPNNReadsAWordByItsUser(t *testing.T) {
	var examples []emotion.Example
	for i := range 200 {
		examples = append(examples, emotion.Example{Text: []string{"spicy", "mild"}[i%2], User: fmt.Sprint(i / 2 % 2), Label: fmt.Sprint((i + i/2) % 2)})
	}
	family := check(registry.Preset("upnn", "sources=[{type: user, dim: 4}]", "words.start=random"))
	model := check(family.Fit(t.Context(), examples, emotion.Training{Seed: 1, Epochs: 40, AllRows: true}))
	if got := check(emotion.Evaluate(t.Context(), model, examples)).Accuracy; got < 1 {
		t.Errorf("its accuracy is %.2f", got)
	}
}

func TestEncodersThatNeedAVocabularyHaveAnEstimateOfWork(t *testing.T) {
	for _, name := range []string{"pmi-rae", "jmars"} {
		if work := check(check(registry.Preset(name)).(emotion.Estimator).Work(t.Context(), emotion.Workload{Rows: 100, Tokens: 1000})); work <= 0 {
			t.Errorf("%s takes %v seconds", name, work)
		}
	}
}
