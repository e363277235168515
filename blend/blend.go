// Package blend joins several models into one. Models of different kinds, such
// as n-grams and a network, err on different texts, so the weighted sum of their
// logits is usually more accurate than the best of them.
package blend

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
)

// Limits on a blend.
const (
	MaxMembers = 32
	maxWeight  = 1000
)

// Blend is the family of weighted sums of other families' models. It trains the
// members one after another, learns their weights on the validation rows, and
// leaves out those that do not help.
type Blend struct {
	Members []emotion.Family `yaml:"members" help:"the models to train and join"`
	Refit   bool             `yaml:"refit" help:"once weighed, let the members learn the held-out rows too; never those given as validation data"`
	Cascade bool             `yaml:"cascade" help:"the first member answers alone where it is sure, which saves running the others"`
	Folds   int              `yaml:"folds" min:"0" max:"20" help:"from 2 on: members learn all rows, and are weighed by cross-validation, which suits few rows"`
}

// Validate reports whether the number of members is in range.
func (b Blend) Validate() error {
	if len(b.Members) == 0 || len(b.Members) > MaxMembers {
		return fmt.Errorf("a blend has 1 to %d members, not %d", MaxMembers, len(b.Members))
	}
	return nil
}

// Allows implements [emotion.FieldChooser].
func (b Blend) Allows(field string) bool {
	return slices.ContainsFunc(b.Members, func(member emotion.Family) bool {
		chooser, ok := member.(emotion.FieldChooser)
		return ok && chooser.Allows(field)
	})
}

// Fit implements [emotion.Learner].
func (b Blend) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return emotion.Fit(ctx, b, examples, t)
}

// Train implements [emotion.Family]. Going on from a blend trains each of its
// members further and keeps them all, so Members must be of their families.
func (b Blend) Train(ctx context.Context, task *emotion.Task) (emotion.Scorer, error) {
	t := trainer{Blend: b, task: task}
	if err := t.begin(); err != nil {
		return nil, err
	}
	t.cutFolds()
	err := t.train(ctx)
	if t.failed(ctx, err) {
		return nil, err
	}
	t.weigh()
	heldOut := t.heldOut()
	gate := t.fitGate(heldOut)
	gate.apply(heldOut, t.members[0].logits, len(task.Labels))
	if err == nil && b.Refit && len(task.Dev) == 0 && len(task.Validation.Docs) > 0 {
		if err = t.refit(ctx); t.failed(ctx, err) {
			return nil, err
		}
	}
	s := &scorer{options: Blend{Refit: b.Refit, Cascade: b.Cascade}, gate: gate, shifts: t.shifts(), heldOut: heldOut, heldOutRows: t.task.Validation}
	for _, m := range t.members {
		s.add(m.Scorer, m.family, float32(m.weight))
	}
	return s, err
}

// Restore implements [emotion.Family].
func (b Blend) Restore(from store.Store, target emotion.Target) (emotion.Scorer, error) {
	weights, err := from.Get[float32]("weights", len(b.Members))
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(weights, func(w float32) bool { return !(w > 0 && w <= maxWeight) }) {
		return nil, errors.New("a member's weight is out of range")
	}
	shifts, err := from.Get[float32]("shifts", len(target.Labels))
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(shifts, func(x float32) bool { return !(max(x, -x) <= maxWeight) }) {
		return nil, errors.New("a label's shift is out of range")
	}
	s := &scorer{options: Blend{Refit: b.Refit, Cascade: b.Cascade}, shifts: shifts}
	if b.Cascade {
		if s.gate, err = restoreGate(from, target.Kind); err != nil {
			return nil, err
		}
	}
	for i, family := range b.Members {
		member, err := family.Restore(memberStore(from, i), target)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", describe(i, family), err)
		}
		s.add(member, member.Family(), weights[i])
	}
	return s, nil
}

func memberStore(s store.Store, i int) store.Store { return s.Sub(fmt.Sprint("members.", i)) }
