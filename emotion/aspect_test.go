package emotion_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

func TestFindMatchesWholeWordsButAnyChineseLetters(t *testing.T) {
	cut := func(text string) (tokens emotion.Tokens) {
		for word := range strings.FieldsSeq(text) {
			tokens.Add(word, 0, 0)
		}
		return tokens
	}
	for _, c := range []struct{ text, term, want string }{
		{"nice price , ice cream and ice", "ice", "[3 4 6 7]"},
		{"the ice cream", "icecream", "[1 3]"},
		{"电池 续航力 差", "池 续航", "[0 2]"},
		{"prices", "price", "[]"},
		{"price", "", "[]"},
	} {
		text, term, found := cut(c.text), cut(c.term), []int{}
		for first, last, ok := text.Find(&term, 0); ok; first, last, ok = text.Find(&term, last) {
			found = append(found, first, last)
		}
		if fmt.Sprint(found) != c.want {
			t.Errorf("%q is in %q at %v, want %s", c.term, c.text, found, c.want)
		}
	}
}

// disagreeing returns texts that praise one thing and blame another, with a row for each.
// Its aspect is the thing's word, or a category that the text does not name.
func disagreeing(n int, seed uint64, category string) (examples []emotion.Example) {
	r, things, verdicts := rand.New(rand.NewPCG(seed, 0)), []string{"food", "staff", "wine"}, []string{"good", "bad"}
	for range n {
		order, flip := r.Perm(3), r.IntN(2)
		text := fmt.Sprintf("%s%s %s%s but %s %s", strings.Repeat("well ", r.IntN(4)), verdicts[flip], things[order[0]],
			strings.Repeat(" indeed", 2+r.IntN(4)), verdicts[1-flip], things[order[1]])
		for i := range 2 {
			examples = append(examples, emotion.Example{Text: text, Aspect: category + things[order[i]], Label: verdicts[(flip+i)%2]})
		}
	}
	return examples
}

func TestAnyNetworkLearnsAspects(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	for _, category := range []string{"", "about"} {
		net := smallNetwork()
		net.Tokenizer, net.Document = tokenize.Unicode{}, nil
		trained := fitNetwork(t, net, disagreeing(300, 1, category), emotion.Training{AllRows: true, Epochs: 20})
		model, err := registry.Load(bytes.NewReader(savedBytes(t, trained)))
		if err != nil {
			t.Fatal(err)
		}
		if got := shareRight(t, model, disagreeing(100, 2, category)); got < 0.95 {
			t.Errorf("with categories %q: accuracy %v", category, got)
		}
		odd := []emotion.Document{{Aspect: "food"}, {Text: "good food"}, {Text: strings.Repeat("good food . ", 6000), Aspect: "food"}}
		if _, err := model.PredictBatch(t.Context(), odd); err != nil || !slices.Contains(emotion.FieldsOf(model), "aspect") {
			t.Errorf("it reads %v: %v", emotion.FieldsOf(model), err)
		}
	}
}

func TestGoingOnTellsOfAspectsThatTheModelCannotRead(t *testing.T) {
	asked, plain := disagreeing(20, 1, ""), disagreeing(20, 2, "")
	for i := range plain {
		plain[i].Aspect = ""
	}
	for blind, first := range map[bool][]emotion.Example{true: plain, false: asked} {
		said, training := "", emotion.Training{AllRows: true, Epochs: 1}
		training.From = fitNetwork(t, smallNetwork(), first, training)
		training.Notice = func(s string) { said += s + "\n" }
		if fitNetwork(t, smallNetwork(), asked, training); strings.Contains(said, "does not read") != blind {
			t.Errorf("from a model that learned no aspects (%v), it said:\n%s", blind, said)
		}
	}
}

func TestRowsWithAndWithoutAspectsScoreAsTheyDoAlone(t *testing.T) {
	net := smallNetwork()
	net.Tokenizer, net.Words, net.Precision = tokenize.Unicode{}, embeddings.Table{Dim: 48, Start: "random", Compact: true}, "int8"
	net.Sentence, net.Document = encoders.GRU{Units: 32}, nil
	examples := disagreeing(20, 1, "")
	scorer := fitNetwork(t, net, examples, emotion.Training{AllRows: true, Epochs: 1}).(*emotion.Trained).Scorer()
	docs := []emotion.Document{examples[0].Document, {Text: examples[0].Text}, {Text: "bad wine"}, examples[3].Document}
	together, alone := make([]float32, 2*len(docs)), make([]float32, 2*len(docs))
	err := scorer.Score(docs, together)
	for i := range docs {
		err = errors.Join(err, scorer.Score(docs[i:i+1], alone[2*i:][:2]))
	}
	if err != nil || !slices.Equal(together, alone) || together[0] == together[2] {
		t.Errorf("together %v, alone %v: %v", together, alone, err)
	}
}
