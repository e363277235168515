package linear_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/tokenize"
)

// review praises one term and blames another, so that the text alone tells nothing.
func review(form string, terms []string, opinions [2]string) func(*rand.Rand, string) emotion.Example {
	return func(r *rand.Rand, _ string) emotion.Example {
		two, first, asked := r.Perm(len(terms)), r.IntN(2), r.IntN(2)
		text := fmt.Sprintf(form, terms[two[0]], opinions[first], terms[two[1]], opinions[1-first], r.IntN(1000))
		return emotion.Example{Text: text, Aspect: terms[two[asked]], Label: []string{"+", "-"}[first^asked]}
	}
}

var (
	dishes  = []string{"soup", "ice cream", "wine", "bread", "fish", "salad"}
	dinners = review("The %s was very %s, and the %s was %s. Table %d", dishes, [2]string{"tasty", "awful"})
)

func TestATermTakesTheOpinionNearIt(t *testing.T) {
	model := reloaded(t, fit(t, linear.NGram{}, generate(400, dinners), emotion.Training{}))
	if !slices.Equal(model.Fields(), []string{"aspect", "text"}) {
		t.Errorf("the model reads %v", model.Fields())
	}
	// New terms in a new order of words, one of which hides inside another word.
	unseen := review("Nice day. %s: %s but %s truly %s %d", []string{"ICE", "rice", "pot pie"}, [2]string{"tasty", "awful"})
	wantAccuracy(t, model, generate(100, unseen), 1)
}

func TestATermIsFoundInsideAChineseWord(t *testing.T) {
	lessons := review("这个%s啊 %s ， 那个%s啊 %s %d", []string{"老师", "内容", "作业", "视频"}, [2]string{"很好", "太差"})
	for _, tokenizer := range []emotion.Tokenizer{tokenize.Unicode{}, tokenize.Whitespace{}} {
		model := fit(t, linear.NGram{Tokenizer: tokenizer}, generate(400, lessons), emotion.Training{})
		unseen := review("这个%s啊 %s ， 那个%s啊 %s %d", []string{"字幕", "考试"}, [2]string{"很好", "太差"})
		wantAccuracy(t, model, generate(100, unseen), 1)
	}
}

func TestACategoryHasItsOwnWords(t *testing.T) {
	visits := func(r *rand.Rand, _ string) emotion.Example {
		said, asked := [2]int{r.IntN(2), r.IntN(2)}, r.IntN(2)
		text := sentence(r) + []string{" tasty", " bland"}[said[0]] + []string{" polite", " rude"}[said[1]]
		return emotion.Example{Text: text, Aspect: []string{"food", "service"}[asked], Label: []string{"+", "-"}[said[asked]]}
	}
	wantAccuracy(t, fit(t, linear.NGram{}, generate(400, visits), emotion.Training{}), generate(100, visits), 1)
}

func TestAnAspectThatTellsNothingCountsAsNone(t *testing.T) {
	model := fit(t, linear.NGram{}, generate(400, dinners), emotion.Training{})
	const text = "The soup was very tasty"
	for _, aspect := range []string{" ", "wine", "parking"} {
		p, err := model.Predict(t.Context(), emotion.Document{Text: text, Aspect: aspect})
		if want := predict(t, model, text); err != nil || p.Scores["+"] != want.Scores["+"] {
			t.Errorf("with the aspect %q: %v, want %v; error %v", aspect, p.Scores, want.Scores, err)
		}
	}
}

func TestEvidenceFollowsTheAspect(t *testing.T) {
	scorer := fit(t, linear.NGram{}, generate(400, dinners), emotion.Training{}).Scorer()
	const text = "The soup was very tasty, and the wine was awful."
	var biases [2]float64
	for label, c := range []struct{ aspect, opinion string }{{"soup", "tasty"}, {"wine", "awful"}} {
		doc, logits := emotion.Document{Text: text, Aspect: c.aspect}, make([]float32, 2)
		evidence, err := scorer.(emotion.EvidenceScorer).Evidence(doc, label)
		if err != nil || scorer.Score([]emotion.Document{doc}, logits) != nil || len(evidence.Sources) != 1 {
			t.Fatalf("evidence %v, error %v", evidence, err)
		}
		sum, top := evidence.Sources[0].Weight, evidence.Tokens[0]
		for _, token := range evidence.Tokens {
			if sum += token.Weight; token.Weight > top.Weight {
				top = token
			}
		}
		if got := text[top.Start:top.End]; got != c.opinion {
			t.Errorf("the top word for %s is %q, want %q", c.aspect, got, c.opinion)
		}
		biases[label] = float64(logits[label]) - sum
	}
	if math.Abs(biases[0]+biases[1]) > 1e-4 {
		t.Errorf("the evidence leaves %v of the logits unexplained, want one bias and its opposite", biases)
	}
}
