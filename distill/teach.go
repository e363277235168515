package distill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
)

// teach gives each example the teacher's scores, mixed with its own answer if it has one.
// Of the texts in a language that the teacher does not know, only those with an answer stay;
// places has the index of each that does.
func (l Learner) teach(ctx context.Context, examples []emotion.Example, t emotion.Training) (taught []emotion.Example, places []int, _ error) {
	if err := l.check(ctx, examples); err != nil {
		return nil, nil, err
	}
	labels, docs := l.Teacher.Labels(), make([]emotion.Document, len(examples))
	for i, e := range examples {
		docs[i] = e.Document
	}
	predictions, err := consult(ctx, docs, t, "the teacher reads the texts", l.Teacher.PredictBatch)
	if err != nil {
		return nil, nil, err
	}
	votes := l.predictsVotes()
	for i, p := range predictions {
		e, shares := &examples[i], make([]float32, len(labels))
		answered := votes && e.VoteShares(labels, shares)
		for _, label := range given(*e) {
			shares[slices.Index(labels, label)], answered = 1, true
		}
		understood := !p.Abstains()
		if !understood && !answered {
			continue
		}
		if e.Scores = p.Scores; answered {
			for column, label := range labels {
				if own := float64(shares[column]); understood {
					e.Scores[label] = (e.Scores[label] + own) / 2
				} else {
					e.Scores[label] = own
				}
			}
		}
		// The form of the answer tells the student what kind of model it is.
		switch {
		case votes:
			e.Label, e.Labels, e.Votes = "", nil, e.Scores
		case p.Labels != nil:
			e.Label, e.Labels = "", []string{p.Likeliest()}
		default:
			e.Label, e.Labels = p.Likeliest(), nil
		}
		taught, places = append(taught, *e), append(places, i)
	}
	if len(taught) == 0 {
		return nil, nil, errors.New("the teacher does not know the language of the texts")
	}
	if left := len(examples) - len(taught); left > 0 {
		t.Noticef("%d texts are in a language that the teacher does not know, and are left out", left)
	}
	t.Noticef("the student learns %d texts", len(taught))
	return taught, places, nil
}

// check finds labels that the teacher could not give, before its long work.
func (l Learner) check(ctx context.Context, examples []emotion.Example) error {
	labels := l.Teacher.Labels()
	sample, err := l.Teacher.PredictBatch(ctx, []emotion.Document{examples[0].Document})
	if err != nil {
		return err
	}
	for i, e := range examples {
		for _, label := range given(e) {
			if !slices.Contains(labels, label) {
				return &emotion.DocumentError{Index: i, Err: fmt.Errorf("label %q is not one of the teacher's: %s", label, strings.Join(labels, ", "))}
			}
		}
		if len(given(e)) > 1 && sample[0].Labels == nil && !l.predictsVotes() {
			return &emotion.DocumentError{Index: i, Err: errors.New("it has several labels, and the teacher predicts one")}
		}
	}
	return nil
}

func (l Learner) predictsVotes() bool {
	trained, _ := l.Teacher.(*emotion.Trained)
	return trained != nil && trained.Target().Kind == emotion.VoteShares
}

func given(e emotion.Example) []string {
	if e.Label == "" {
		return e.Labels
	}
	return append([]string{e.Label}, e.Labels...)
}

// consult applies a method of the teacher to all the documents, and reports its progress.
func consult[T any](ctx context.Context, docs []emotion.Document, t emotion.Training, stage string,
	ask func(context.Context, []emotion.Document) ([]T, error),
) ([]T, error) {
	answers, err := emotion.InPortions(ctx, docs, ask, func(done int) {
		t.Report(emotion.Progress{Stage: stage, Done: done, Total: len(docs)})
	})
	if err == nil {
		t.Report(emotion.Progress{Stage: stage, Done: len(docs), Total: len(docs), Result: "done"})
	}
	return answers, err
}
