// Package distill teaches a small, fast network what a large model knows:
//
//	student, err := distill.Fit(ctx, teacher, examples, emotion.Training{Unlabeled: texts})
//
// The student learns the teacher's probabilities for labelled and unlabelled texts
// (Hinton et al., 2015). Its word vectors start as the teacher's reading of each word,
// so it also knows words that the texts lack. Importing the package registers the
// preset "student"; loading its models takes only package registry.
package distill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

const studentSpec = `# A small network that learns from a teacher, by affect distill
type: network
tokenizer: learned
words: {type: table, dim: 96, dropout: 0.1, rate: 0.5, unseen: 30000, compact: true, open: true}
sentence: {type: gru, units: 64, bidirectional: true, pool: max}
document: {type: pool, pool: attention}
classifier: softmax
optimizer: {rate: 0.004, batch: 64, epochs: 8, average: true}
`

func init() { registry.RegisterPreset("student", studentSpec) }

// Learner is an [emotion.Learner] whose models have the teacher's labels.
type Learner struct {
	Teacher emotion.Model
	// Student is any family; nil is the preset "student". A network whose table of
	// words is given no vectors gets them from the teacher, if that has vectors.
	Student emotion.Family
}

// Fit distils the teacher into the preset "student".
func Fit(ctx context.Context, teacher emotion.Model, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return Learner{Teacher: teacher}.Fit(ctx, examples, t)
}

// Fit implements [emotion.Learner]. Examples may lack labels, and the texts of
// t.Unlabeled are learned too. A label counts as much as the teacher's opinion.
func (l Learner) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (_ emotion.Model, err error) {
	if l.Teacher == nil {
		return nil, errors.New("distilling takes a teacher")
	}
	if err := t.Validate(); err != nil {
		return nil, err
	}
	if l.Student == nil {
		if l.Student, err = registry.Preset("student"); err != nil {
			return nil, err
		}
	}
	ctx = emotion.WithWorkers(ctx, t.Threads)
	if examples, err = withUnlabeled(examples, t); err != nil {
		return nil, err
	}
	taught, places, err := l.teach(ctx, examples, t)
	if err != nil {
		return nil, err
	}
	model, err := l.learn(ctx, taught, t)
	return model, emotion.Reindex(err, places)
}

func (l Learner) learn(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	student, err := l.withWords(ctx, examples, t)
	if err != nil {
		return nil, err
	}
	const enoughHeldOut = 3000
	if t.Unlabeled = nil; !t.AllRows {
		t.Holdout = cmp.Or(t.Holdout, min(0.1, enoughHeldOut/float64(len(examples))))
	}
	return student.Fit(ctx, examples, t)
}

// withUnlabeled returns a copy of the examples, and after them the unlabelled texts that are new.
func withUnlabeled(examples []emotion.Example, t emotion.Training) ([]emotion.Example, error) {
	all, seen := slices.Clone(examples), map[string]bool{"": true}
	for i := range examples {
		seen[examples[i].Text] = true
	}
	if t.Unlabeled != nil {
		for text, err := range t.Unlabeled {
			e := emotion.Example{Text: text}
			if err := cmp.Or(err, e.Validate()); err != nil {
				return nil, fmt.Errorf("unlabelled text: %w", err)
			}
			if !seen[text] {
				all, seen[text] = append(all, e), true
			}
		}
	}
	if len(all) == 0 {
		return nil, errors.New("there are no texts to learn from")
	}
	return all, nil
}
