package linear

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/parallel"
)

const (
	defaultEpochs = 12
	tolerance     = 0.08
	defaultTrust  = 0.1
	maxRatings    = 101
)

// trainer is one run of [NGram.Train]. It fills in the options as it decides them.
type trainer struct {
	NGram
	task      *emotion.Task
	start     *scorer  // or nil
	inherited []uint32 // the new id of each feature of start
	space     *space
	length    float64 // the mean number of words in a text
	bagBytes  float64
}

func (t *trainer) train(ctx context.Context) (*scorer, error) {
	t.task.Report(emotion.Progress{Stage: "features", Total: 1})
	if err := t.openSpace(ctx); err != nil {
		return nil, err
	}
	var err error
	if t.length, err = meanLength(ctx, t.Tokenizer, t.task.Train.Docs); err != nil {
		return nil, err
	}
	p, err := t.pose(ctx)
	if err != nil {
		return nil, err
	}
	t.task.Report(emotion.Progress{Stage: "features", Done: 1, Total: 1, Result: fmt.Sprint(t.space.index.len(), " kept")})

	t.task.Report(emotion.Progress{Stage: "weights", Total: 1})
	costs := t.costs()
	candidates := make([]*scorer, len(costs))
	err = parallel.For(ctx, len(costs), func(_, i int) error {
		weights, err := t.solve(ctx, p, costs[i]/t.bagLength())
		if err != nil {
			return err
		}
		family := t.NGram
		family.Cost = costs[i]
		candidates[i] = newScorer(family, t.space, t.task.Target, weights)
		return nil
	})
	if err != nil {
		return nil, err
	}
	best, err := t.choose(ctx, candidates)
	if err != nil {
		return nil, err
	}
	if err := t.fitFallback(ctx, p, candidates[best], costs[best]); err != nil {
		return nil, err
	}
	t.task.Report(emotion.Progress{Stage: "weights", Done: 1, Total: 1, Result: fmt.Sprintf("cost %.3g", costs[best])})
	return candidates[best], nil
}

// openSpace settles what is read. A model that goes on training reads what it always did.
func (t *trainer) openSpace(ctx context.Context) (err error) {
	if t.start != nil {
		t.Features, t.space = t.start.features, newSpace(t.start.features, t.start.rules)
		if before, ok := t.start.family.(NGram); ok {
			t.Weighting, t.Lexicon, t.Ordinal = before.Weighting, before.Lexicon, cmp.Or(t.Ordinal, before.Ordinal)
		}
		return nil
	}
	if t.Lexicon > 0 {
		t.Features = t.plainWords()
	}
	if t.Features, err = t.settle(ctx, t.task); err != nil {
		return err
	}
	t.space = newSpace(t.Features, defaultRules())
	return nil
}

// gather chooses the features, and gives p a numbered bag for each row.
func (t *trainer) gather(ctx context.Context, p *problem) error {
	if err := t.checkBags(ctx); err != nil {
		return err
	}
	origins, err := t.extract(ctx, p)
	if err != nil {
		return err
	}
	if err := t.number(ctx, p, origins); err != nil {
		return err
	}
	return t.checkWeights(ctx, p)
}

// pose finds the features and their scales, and turns the rows into a problem.
func (t *trainer) pose(ctx context.Context) (*problem, error) {
	p := &problem{width: columns(t.task.Target), epochs: cmp.Or(t.task.Epochs, defaultEpochs), tolerance: tolerance, seed: t.task.Seed}
	if t.task.AllRows && t.task.Epochs > 0 {
		p.tolerance = 0
	}
	err := t.gather(ctx, p)
	if err != nil {
		return nil, err
	}
	census := takeCensus(p.bags, p.answers, t.space.index.len(), p.width)
	switch {
	case t.Loss == "hinge":
		p.step = hingeStep
	case p.width == 1 || t.task.Kind == emotion.MultiLabel:
		p.step = sigmoidStep
	default:
		p.step = softmaxStep
		scale := t.task.Ratings() != nil && p.width <= maxRatings
		if scale && t.Ordinal == nil {
			t.Ordinal = new(census.ordered())
		}
		if scale && *t.Ordinal {
			p.kinship = ratingKinship(p.width)
		}
	}
	if t.Trust == nil {
		// Ratios by label are noisy, and a long text sums many of them.
		if t.Trust = new(defaultTrust); p.kinship != nil || p.width > 1 && t.length >= longText {
			t.Trust = new(0.0)
		}
	}
	if t.space.scales, err = census.weighting(ctx, t.Weighting, *t.Trust, p); err != nil {
		return nil, err
	}
	if t.start != nil {
		t.inherit(p)
	}
	return p, parallel.For(ctx, len(p.bags), func(_, i int) error {
		p.bags[i].weigh(t.space.scales)
		return nil
	})
}

// costs lists the costs to try, the likeliest first. All bags have one length,
// so each feature of a long text is small and needs a larger weight.
func (t *trainer) costs() []float64 {
	if t.Cost > 0 {
		return []float64{t.Cost}
	}
	cost := min(max(t.length/10, 1), 32)
	if t.Loss == "hinge" {
		cost /= 8
	}
	if len(t.task.Validation.Docs) == 0 {
		return []float64{cost}
	}
	return []float64{cost, cost / 3, cost * 3}
}

// bagLength is roughly how many times longer a bag is than that of the text alone.
func (t *trainer) bagLength() float64 {
	if slices.Contains(t.Fields, aspectField) {
		return 3
	}
	return 1
}

// choose returns the place of the candidate that does best on the validation rows.
func (t *trainer) choose(ctx context.Context, candidates []*scorer) (best int, err error) {
	if len(candidates) == 1 {
		return 0, nil
	}
	qualities := make([]float64, len(candidates))
	for i, candidate := range candidates {
		logits, err := t.task.Logits(ctx, candidate, t.task.Validation.Docs)
		if bad, ok := errors.AsType[*emotion.DocumentError](err); ok {
			// Callers would take the index for that of a training row.
			return 0, fmt.Errorf("scoring the validation text %.40q: %w", t.task.Validation.Docs[bad.Index].Text, bad.Err)
		} else if err != nil {
			return 0, err
		}
		qualities[i] = t.task.Quality(logits, t.task.Validation)
	}
	return slices.Index(qualities, slices.Max(qualities)), nil
}
