package blend

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
)

// trainer is one run of [Blend.Train].
type trainer struct {
	Blend
	task    *emotion.Task
	start   *scorer // or nil
	members []*member
	said    []string
	folds   []fold // if the members are cross-validated

	// Each label's logit is shifted by baseWeight times its base.
	base       []float32
	baseWeight float64
}

// member is a trained member.
type member struct {
	emotion.Scorer
	family   emotion.Family // as its first training settled it
	place    int            // among the Members
	scale    float64        // its best weight if it were alone
	weight   float64
	logits   []float32 // of the validation rows, before it learned from them
	refitted bool      // it has learned from them of its own accord
}

// describe names a member in messages, as "member 2 (network)".
func describe(place int, family emotion.Family) string {
	name := reflect.Indirect(reflect.ValueOf(family)).Type().Name()
	return fmt.Sprintf("member %d (%s)", place+1, strings.ToLower(name))
}

func (m *member) String() string { return describe(m.place, m.family) }

// begin checks the blend that training goes on from.
func (t *trainer) begin() error {
	if t.task.Start == nil {
		t.base = logRates(t.task.Train, len(t.task.Labels))
		return nil
	}
	start, ok := t.task.Start.(*scorer)
	sameFamily := func(s emotion.Scorer, f emotion.Family) bool { return reflect.TypeOf(s.Family()) == reflect.TypeOf(f) }
	if !ok || !slices.EqualFunc(start.members, t.Members, sameFamily) {
		return errors.New("the members are not those of the model that training goes on from; use that model's own spec")
	}
	t.start, t.base = start, start.shifts
	return nil
}

// failed reports whether err leaves no model to return.
func (t *trainer) failed(ctx context.Context, err error) bool {
	return err != nil && (len(t.members) == 0 || !errors.Is(err, ctx.Err()))
}

// train trains the members until ctx ends.
func (t *trainer) train(ctx context.Context) (stopped error) {
	for place, family := range t.Members {
		task := t.taskFor(place, fmt.Sprintf("member %d/%d", place+1, len(t.Members)))
		var trained emotion.Scorer
		if stopped = ctx.Err(); stopped == nil {
			trained, stopped = family.Train(ctx, task)
		}
		m := &member{place: place}
		if trained != nil && t.folds != nil {
			if m.logits, stopped = t.crossValidate(ctx, family, place); stopped != nil {
				trained = nil
			}
		}
		switch {
		case stopped != nil && !errors.Is(stopped, ctx.Err()):
			return fmt.Errorf("%s: %w", describe(place, family), stopped)
		case trained == nil && stopped == nil:
			return fmt.Errorf("%s trained no scorer", describe(place, family))
		case trained == nil && t.start == nil:
			return stopped
		case trained == nil:
			trained = task.Start // what it knew before is the best so far
		}
		m.Scorer, m.family = trained, trained.Family()
		if err := t.admit(context.WithoutCancel(ctx), m); err != nil {
			return fmt.Errorf("%s: %w", describe(place, family), err)
		}
	}
	return stopped
}

// taskFor returns a member's own copy of the task. Its seed is its own too, so
// that two members of one spec differ.
func (t *trainer) taskFor(place int, stage string) *emotion.Task {
	task := *t.task
	task.Seed += uint64(place)
	task.Progress = func(p emotion.Progress) {
		p.Stage = stage + ", " + p.Stage
		t.task.Report(p)
	}
	task.Notice = func(message string) {
		if !slices.Contains(t.said, message) {
			t.said = append(t.said, message)
			t.task.Noticef("%s", message)
		}
	}
	if t.folds != nil {
		task.Validation = emotion.Rows{}
	}
	if t.start != nil {
		task.Start = t.start.members[place]
	}
	return &task
}

// admit adds a member, with its logits for the validation rows.
func (t *trainer) admit(ctx context.Context, m *member) (err error) {
	docs := t.task.Validation.Docs
	if refitted, ok := m.Scorer.(emotion.Refitted); ok && m.logits == nil {
		logits, rows := refitted.HeldOut()
		if m.logits = logits; len(rows.Docs) == len(t.task.Train.Docs)+len(docs) { // it was cross-validated
			m.logits = logits[len(t.task.Train.Docs)*len(t.task.Labels):]
		}
	}
	switch m.refitted = len(m.logits) > 0; {
	case !m.refitted, len(docs) == 0:
		m.logits, err = t.task.Logits(ctx, m.Scorer, docs)
	case len(m.logits) != len(docs)*len(t.task.Labels):
		err = errors.New("it has learned from the validation rows, so it cannot be weighed on them")
	}
	t.members = append(t.members, m)
	return err
}

func (t *trainer) shifts() []float32 {
	shifts := make([]float32, len(t.base))
	for label, base := range t.base {
		shifts[label] = min(max(float32(t.baseWeight)*base, -maxWeight), maxWeight)
	}
	return shifts
}

// heldOut returns the blend's logits for the validation rows.
func (t *trainer) heldOut() []float32 {
	logits := slices.Repeat(t.shifts(), len(t.task.Validation.Docs))
	for _, m := range t.members {
		for i, logit := range m.logits {
			logits[i] += float32(m.weight) * logit
		}
	}
	return logits
}
