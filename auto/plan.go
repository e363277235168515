package auto

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/affect/affect/blend"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/tokenize"
)

// What networks need, unless they have word vectors or more text to learn from.
const (
	networkRows = 500
	// With no validation rows all members get one weight, and on less text a network does not deserve it.
	unweighedTokens = 500_000
)

// Plan returns the blend that [Learner.Train] trains, and tells the task's
// Notice what it chose. The plan depends on the data and the options alone.
func (l Learner) Plan(ctx context.Context, task *emotion.Task) (blend.Blend, error) {
	l, err := options.Resolve(l)
	if err != nil {
		return blend.Blend{}, err
	}
	s, err := takeSurvey(ctx, task, l.Fields)
	if err != nil {
		return blend.Blend{}, err
	}
	task.Noticef("auto sees %v", s)
	plan, left := blend.Blend{Refit: true}, l.Budget*60
	add := func(family emotion.Family, about string, seconds float64) {
		plan.Members, left = append(plan.Members, family), left-seconds
		task.Noticef("member %d: %s", len(plan.Members), about)
	}
	add(linear.NGram{Tokenizer: l.Tokenizer, Fields: l.Fields}, "a linear model on n-grams", s.ngramWork())
	if s.topical() && left >= s.ngramWork() { // the two cost about as much as the first
		add(l.plainNGram(s.wordTokenizer(), 1, "both"), "a linear model on single words", s.ngramWork()/3)
		add(l.plainNGram(tokenize.Unicode{}, 2, "tfidf"), "a linear model on pairs, weighed by rarity", s.ngramWork()*2/3)
	}

	switch helped := l.Words.given() || task.Unlabeled != nil; {
	case s.tokens == 0 || !linear.Features{Fields: l.Fields}.Allows("text"):
		task.Noticef("no network is trained, as there is no text to read")
	case !helped && s.rows < networkRows:
		task.Noticef("no network is trained: that takes %d training rows, word vectors or unlabelled text", networkRows)
	case !helped && len(task.Validation.Docs) == 0 && s.tokens < unweighedTokens:
		task.Noticef("no network is trained: on so little text, it takes validation rows to weigh one")
	default:
		for _, d := range s.designs() {
			d.pretrained = l.Words.given()
			if fitted, ok := d.within(left, s); ok {
				add(fitted.network(l, s), fitted.describe(l), fitted.work(s))
			} else {
				task.Noticef("no %s is trained: that takes a budget of %s more", d.name, minutes(fitted.work(s)-left))
			}
		}
	}
	return options.Resolve(plan)
}

// plainNGram returns a model that counts n-grams and heeds no syntax.
func (l Learner) plainNGram(tokenizer emotion.Tokenizer, longest int, weighting string) linear.NGram {
	return linear.NGram{Weighting: weighting,
		Tokenizer: cmp.Or(l.Tokenizer, tokenizer), Fields: l.Fields, Words: longest, Ending: new(0), Negation: "off", Contrast: 1}
}

func minutes(seconds float64) string { return fmt.Sprint(math.Ceil(seconds/6) / 10) }
