package embeddings_test

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

func fitFromFile(t *testing.T, vectors string, unseen int) (emotion.Model, error) {
	path := filepath.Join(t.TempDir(), "vectors.txt")
	if err := os.WriteFile(path, []byte(vectors), 0o600); err != nil {
		t.Fatal(err)
	}
	return fitTable(t, embeddings.Table{File: path, Unseen: &unseen})
}

func fitTable(t *testing.T, table embeddings.Table) (emotion.Model, error) {
	net := emotion.Network{
		Tokenizer: tokenize.Unicode{}, Words: table,
		Sentence: encoders.Pool{}, Classifier: fusion.Softmax{}, Optimizer: emotion.Optimizer{Rate: 0.05},
	}
	return net.Fit(t.Context(), []emotion.Example{
		{Text: "good", Label: "+"}, {Text: "bad", Label: "-"},
	}, emotion.Training{})
}

func TestATableKnowsUnseenWordsFromItsFileUpToALimit(t *testing.T) {
	model, err := fitFromFile(t, "Superb 1 0.1\nawful -1 0.2\nlovely 1 0\nGood 1 0\nbad -1 0\n", 2)
	if err != nil {
		t.Fatal(err)
	}
	score := func(text string) float64 {
		p, err := model.Predict(t.Context(), emotion.Document{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		return p.Scores["+"]
	}
	if score("superb") < 0.6 || score("awful") > 0.4 || score("lovely") != score("zzz") {
		t.Errorf("superb %v, awful %v, lovely (past the limit) %v, unknown %v", score("superb"), score("awful"), score("lovely"), score("zzz"))
	}
}

func TestVectorsOfAnotherLanguageAreAnError(t *testing.T) {
	if _, err := fitFromFile(t, "好 1 0\n差 -1 0\n", 5); err == nil || !strings.Contains(err.Error(), "none of the training texts' words") {
		t.Errorf("got %v", err)
	}
}

func TestAModelOnTheWidestVectorsCanBeSaved(t *testing.T) {
	model, err := fitFromFile(t, "good"+strings.Repeat(" 1", 8192)+"\nbad"+strings.Repeat(" -1", 8192)+"\n", 0)
	if err == nil {
		err = registry.Save(io.Discard, model)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestGivenVectorsAreCheckedBeforeTraining(t *testing.T) {
	words := emotion.NewVocabulary([]string{"good", "bad"})
	for want, vectors := range map[string]*embeddings.Vectors{
		`vector of "bad" holds NaN`: {Vocabulary: words, Dim: 1, Data: []float32{1, float32(math.NaN())}},
		"the limit is 8192":         {Vocabulary: words, Dim: 8193, Data: make([]float32, 2*8193)},
	} {
		if _, err := fitTable(t, embeddings.Table{Vectors: vectors}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
