package emotion

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/affect/affect/internal/experience"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/internal/split"
)

const (
	defaultHoldout = 0.1
	minValidation  = 5 // fewer held-out rows mislead more than they tell
)

// holdOut fills Validation with rows that the model has not seen and will not
// learn from: those of Dev, or else a share of Train.
func (t *Task) holdOut(family Family) error {
	t.keys = t.keysOf(t.Train, t.Threads)
	if len(t.Dev) > 0 {
		if err := t.takeDev(); err != nil || len(t.Dev) > 0 {
			return err
		}
	}
	if t.AllRows {
		return nil
	}
	answered := t.Train.answered()
	unseen := slices.DeleteFunc(slices.Clone(answered), func(i int) bool { return t.before.MayHave(t.keys[i]) })
	share := cmp.Or(t.Holdout, defaultHoldout)
	wanted := share * float64(len(answered))
	if chooser, ok := family.(FieldChooser); ok {
		unseen, wanted = t.preferComplete(chooser, unseen, wanted)
	}
	share = min(wanted/float64(max(len(unseen), 1)), max(share, 0.5))
	plan := split.Plan{Labels: len(t.Labels), Shares: []float64{1 - share, share}, Training: true, Seed: t.Seed}
	held, kept := placesOf(plan.CutAmong(t.keys, unseen), 1)
	if len(held) < minValidation {
		t.Noticef("too few new rows to hold some out: training on all %d, with no early stopping", len(t.keys))
		return nil
	}
	t.Train, t.Validation, t.places = t.Train.Pick(kept), t.Train.Pick(held), kept
	return nil
}

// preferComplete narrows the places to hold out from, and how many are wanted, to the
// rows that have all the side fields that the model reads: on others, what it makes of those
// fields would go unjudged. It does not if such rows are few, or have labels of their own.
func (t *Task) preferComplete(family FieldChooser, places []int, wanted float64) ([]int, float64) {
	const mostHeld, fewest = 1.0 / 3, 100
	read := slices.DeleteFunc(sideFields(t.Train.Docs), func(field string) bool {
		return field == "aspect" || !family.Allows(field) // a row without an aspect lacks nothing
	})
	if len(read) == 0 {
		return places, wanted
	}
	lacks := func(i int) bool {
		has := sideFields(t.Train.Docs[i : i+1])
		return slices.ContainsFunc(read, func(field string) bool { return !slices.Contains(has, field) })
	}
	trained := map[uint64]bool{} // texts and articles, whose other rows must then train too
	for i, key := range t.keys {
		if lacks(i) {
			trained[key.Text], trained[key.Article] = true, true
		}
	}
	delete(trained, 0)
	complete := slices.DeleteFunc(slices.Clone(places), func(i int) bool { return lacks(i) || trained[t.keys[i].Text] || trained[t.keys[i].Article] })
	held := min(wanted, mostHeld*float64(len(complete)))
	if len(complete) == len(places) || held < max(wanted/2, fewest) {
		return places, wanted
	}
	rows := t.Train.Pick(complete)
	usual := experience.Mix(t.Train.Answers, t.Train.Weights)
	for label, share := range experience.Mix(rows.Answers, rows.Weights) {
		if share < usual[label]/2 {
			return places, wanted
		}
	}
	t.Noticef("validating on rows that have %s, as %d of %d do", strings.Join(read, " and "), len(complete), len(places))
	return complete, held
}

// takeDev validates on the rows of Dev that repeat no training row. If that
// leaves too few, it forgets Dev.
func (t *Task) takeDev() error {
	dev, err := t.rows(t.Dev)
	if err != nil {
		return &DevError{err}
	}
	answered := dev.answered()
	if len(answered) == 0 {
		return &DevError{errors.New("no example has votes")}
	}
	trained, keys := make(map[uint64]bool, len(t.keys)), t.keysOf(dev, t.Threads)
	for _, key := range t.keys {
		trained[key.Text] = key.Text != 0
	}
	repeats, unseen := 0, []int(nil)
	for _, i := range answered {
		if trained[keys[i].Text] {
			repeats++
		} else if !t.before.MayHave(keys[i]) {
			unseen = append(unseen, i)
		}
	}
	if len(unseen) < min(minValidation, len(answered)) {
		t.Noticef("the validation data repeats what the model learns from, so it is not used")
		t.Dev = nil
		return nil
	}
	if repeats > 0 {
		t.Noticef("%d of %d validation rows repeat a training text, and are left out", repeats, len(answered))
	}
	t.Validation = dev.Pick(unseen)
	return nil
}

// placesOf lists the rows inside and outside one part.
func placesOf(parts []int, part int) (inside, outside []int) {
	for i, p := range parts {
		if p == part {
			inside = append(inside, i)
		} else {
			outside = append(outside, i)
		}
	}
	return inside, outside
}

// keysOf hashes texts as tokenizers read them, so that copies that differ by a
// space or a capital are one. A row of votes counts for its top emotion.
func (t Target) keysOf(rows Rows, threads int) []split.Row {
	const block = 256
	keys := make([]split.Row, len(rows.Docs))
	_ = parallel.For(WithWorkers(context.Background(), threads), (len(keys)+block-1)/block, func(_, job int) error {
		for i := job * block; i < min((job+1)*block, len(keys)); i++ {
			doc, key := &rows.Docs[i], &keys[i]
			key.Text = fold.Fingerprint(doc.Text)
			if i%block > 0 && doc.Article == rows.Docs[i-1].Article {
				key.Article = keys[i-1].Article
			} else if doc.Article != "" {
				key.Article = fold.Fingerprint(doc.Article)
			}
			top := kernel.Argmax(rows.Answers[i])
			for label, share := range rows.Answers[i] {
				if label == top || t.Kind == MultiLabel && share >= 0.5 {
					key.Labels = append(key.Labels, label)
				}
			}
		}
		return nil
	})
	return keys
}
