package encoders_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/tokenize"
)

// fitPMIRAE keeps the word vectors random and small, so that all is learned through the lexicon.
func fitPMIRAE(t *testing.T, examples []emotion.Example) *emotion.Trained {
	model, err := emotion.Network{
		Tokenizer: tokenize.Unicode{}, Words: embeddings.Table{Dim: 8, Start: "random", Scale: 0.001},
		Sentence: encoders.PMIRAE{Labels: true, Clauses: true}, Document: encoders.Pool{}, Classifier: fusion.Softmax{},
		Optimizer: emotion.Optimizer{Rate: 0.02, Groups: []emotion.ParamGroup{{Name: "words", Frozen: true}}},
	}.Fit(t.Context(), examples, emotion.Training{Seed: 1, Epochs: 20, AllRows: true})
	if err != nil {
		t.Fatal(err)
	}
	return model.(*emotion.Trained)
}

func TestTreesFollowClausesAndLabelsTeachTheLexicon(t *testing.T) {
	var examples []emotion.Example
	for i := range 60 { // the labels' names and order say nothing, and "plot" and "cast" are in both
		examples = append(examples,
			emotion.Example{Text: fmt.Sprint("the plot is zesty , cast good ", i), Label: "a"},
			emotion.Example{Text: fmt.Sprint("the plot is soggy , cast bad ", i), Label: "b"})
	}
	examples = append(examples, emotion.Example{Text: "not very but", Label: "a"})
	model := fitPMIRAE(t, examples)
	explain := func(text string) emotion.Explanation {
		e, err := model.Explain(t.Context(), emotion.Document{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		return e
	}

	const text = "plot not very zesty cast , but the cast"
	var draw func(*emotion.Tree) string
	draw = func(node *emotion.Tree) string {
		if node.Left == nil {
			return text[node.Start:node.End]
		}
		return "(" + draw(node.Left) + " " + draw(node.Right) + ")"
	}
	tree := explain(text).Trees[0]
	if got := draw(tree); !strings.HasPrefix(got, "((plot (not (") || !strings.Contains(got, "(very zesty)") || text[tree.Right.Start:] != "but the cast" {
		t.Errorf("the tree is %s", got)
	}

	for text, sign := range map[string]float64{"plot zesty": 1, "plot soggy": -1} {
		e := explain(text)
		if e.Trees[0].Polarity*sign <= 0 || (e.Label == "a") != (sign > 0) || e.Tokens[1].Weight <= 5*max(e.Tokens[0].Weight, 0) {
			t.Errorf("%s: %s, with the polarity %.2f and the words %+v", text, e.Label, e.Trees[0].Polarity, e.Tokens)
		}
	}
}

func TestLabelsTeachTheLexiconWithNoSeedWordOrBesideARareLabel(t *testing.T) {
	for name, c := range map[string]struct {
		good, bad string
		more      []emotion.Example
	}{
		"no seed word": {"bueno", "malo", nil},
		"a rare label": {"good", "bad", slices.Repeat([]emotion.Example{{Text: "excellent", Label: "spam"}}, 2)},
	} {
		examples := c.more
		for i := range 60 {
			examples = append(examples,
				emotion.Example{Text: fmt.Sprint("la trama es zesty y el reparto ", c.good, " ", i), Label: "positive"},
				emotion.Example{Text: fmt.Sprint("la trama es soggy y el reparto ", c.bad, " ", i), Label: "negative"})
		}
		model := fitPMIRAE(t, examples)
		for word, sign := range map[string]float64{"zesty": 1, "soggy": -1} {
			if e, err := model.Explain(t.Context(), emotion.Document{Text: word}); err != nil || e.Trees[0].Polarity*sign < 0.8 {
				t.Errorf("with %s, %s has the polarity %.2f (%v)", name, word, e.Trees[0].Polarity, err)
			}
		}
	}
}

func TestAnOpenVocabularyGrowsUnderTheLexicon(t *testing.T) {
	net := emotion.Network{
		Tokenizer: tokenize.Unicode{}, Words: embeddings.Table{Dim: 8, Start: "random", Open: true},
		Sentence: encoders.PMIRAE{Labels: true, Clauses: true}, Classifier: fusion.Softmax{},
	}
	training := emotion.Training{Epochs: 1, AllRows: true}
	for _, word := range []string{"plot", "cast"} {
		examples := slices.Repeat([]emotion.Example{{Text: "good " + word, Label: "a"}, {Text: "bad " + word, Label: "b"}}, 10)
		model, err := net.Fit(t.Context(), examples, training)
		if err != nil {
			t.Fatal(err)
		}
		if _, ok := model.(*emotion.Trained).Vocabulary().ID(word); !ok {
			t.Errorf("it lacks %q", word)
		}
		training.From = model
	}
}

func TestARowsOwnLabelDoesNotReachItsLexicon(t *testing.T) {
	var examples []emotion.Example
	for i := range 200 { // each row has words of its own, which only give its label away
		word := fmt.Sprintf("x%c%c", 'a'+i%20, 'a'+i/20)
		examples = append(examples, emotion.Example{Text: word + "a " + word + "b " + word + "c", Label: fmt.Sprint(i % 2)})
	}
	examples[0].Text += " good"
	p, err := fitPMIRAE(t, examples).Predict(t.Context(), examples[2].Document)
	if err != nil || p.Scores["0"] > 0.9 {
		t.Errorf("the network trusts words seen once: %v (%v)", p.Scores, err)
	}
}
