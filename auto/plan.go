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

// Budgets in minutes.
const usualBudget, encoderBudget = 4, 120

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
	budget, forEncoder := cmp.Or(l.Budget, usualBudget), 0.0
	if l.Encoder != "" {
		budget = cmp.Or(l.Budget, encoderBudget)
		forEncoder = max(budget/2, budget-usualBudget)
	}
	p := planner{Learner: l, survey: s, task: task, left: 60 * (budget - forEncoder)}
	if err := p.plan(ctx); err != nil {
		return blend.Blend{}, err
	}
	plan := blend.Blend{Members: p.members, Refit: true, Folds: p.folds()}
	if p.left += 60 * forEncoder; l.Encoder != "" {
		if plan, err = p.withEncoder(ctx, plan); err != nil {
			return blend.Blend{}, err
		}
	}
	return options.Resolve(plan)
}

type planner struct {
	Learner
	*survey
	task    *emotion.Task
	members []emotion.Family
	left    float64 // seconds of the budget
}

func (p *planner) plan(ctx context.Context) error {
	first := linear.NGram{Tokenizer: p.Tokenizer, Fields: p.Fields}
	ngramWork, err := cost(ctx, first, p.Workload)
	if err != nil {
		return err
	}
	p.add(first, "a linear model on n-grams", ngramWork)
	if p.Tokens == 0 || !first.Allows("text") {
		p.task.Noticef("no network is trained, as there is no text to read")
		return nil
	}
	topical := false
	if p.long() && p.left > 0 && !few(p.task) {
		if topical, err = p.wordsSuffice(ctx, p.task, p.survey); err != nil {
			return err
		}
	}
	if !topical { // the ready models know feeling, not subjects
		if err := p.addKnowledge(ctx); err != nil {
			return err
		}
	}
	if topical && p.left >= ngramWork { // the two cost about as much as the first
		p.add(p.plainNGram(p.wordTokenizer(), 1, "both"), "a linear model on single words", ngramWork/3)
		p.add(p.plainNGram(tokenize.Unicode{}, 2, "tfidf"), "a linear model on pairs, weighed by rarity", ngramWork*2/3)
	}
	switch helped := p.Words.given() || p.task.Unlabeled != nil; {
	case !helped && p.Rows < networkRows:
		p.task.Noticef("no network is trained from scratch: that takes %d training rows, word vectors or unlabelled text", networkRows)
	case !helped && len(p.task.Validation.Docs) == 0 && p.Tokens < unweighedTokens:
		p.task.Noticef("no network is trained from scratch: on so little text, it takes validation rows to weigh one")
	default:
		for _, d := range p.designs(topical) {
			if err := p.addNetwork(ctx, d); err != nil {
				return err
			}
		}
	}
	return nil
}

// addNetwork cuts the design down until it fits in what is left of the budget.
func (p *planner) addNetwork(ctx context.Context, d design) error {
	for {
		network := d.network(p.Learner, p.survey)
		seconds, err := cost(ctx, network, d.workload(p.survey))
		if err != nil {
			return err
		}
		if seconds *= p.fits(); seconds <= p.left {
			p.add(network, d.describe(p.Learner), seconds)
			return nil
		}
		var ok bool
		if d, ok = d.cheaper(); !ok {
			p.task.Noticef("no %s is trained: that takes a budget of %s more", d.name, minutes(seconds-p.left))
			return nil
		}
	}
}

func (p *planner) add(family emotion.Family, about string, seconds float64) {
	p.members, p.left = append(p.members, family), p.left-seconds
	p.task.Noticef("member %d: %s", len(p.members), about)
}

func cost[F emotion.Estimator](ctx context.Context, family F, work emotion.Workload) (seconds float64, err error) {
	if family, err = options.Resolve(family); err != nil {
		return 0, err
	}
	return family.Work(ctx, work)
}

// plainNGram returns a model that counts n-grams and heeds no syntax.
func (l Learner) plainNGram(tokenizer emotion.Tokenizer, longest int, weighting string) linear.NGram {
	return linear.NGram{Weighting: weighting,
		Tokenizer: cmp.Or(l.Tokenizer, tokenizer), Fields: l.Fields, Words: longest, Ending: new(0), Negation: "off", Contrast: 1}
}

func minutes(seconds float64) string { return fmt.Sprint(math.Ceil(seconds/6) / 10) }
