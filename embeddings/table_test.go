package embeddings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/tokenize"
)

func fitFromFile(t *testing.T, vectors string, unseen int) (emotion.Model, error) {
	path := filepath.Join(t.TempDir(), "vectors.txt")
	if err := os.WriteFile(path, []byte(vectors), 0o600); err != nil {
		t.Fatal(err)
	}
	net := emotion.Network{
		Tokenizer: tokenize.Unicode{}, Words: embeddings.Table{File: path, Unseen: &unseen},
		Sentence: encoders.Pool{}, Classifier: fusion.Softmax{}, Optimizer: emotion.Optimizer{Rate: 0.05},
	}
	return net.Fit(t.Context(), []emotion.Example{
		{Document: emotion.Document{Text: "good"}, Label: "+"}, {Document: emotion.Document{Text: "bad"}, Label: "-"},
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
