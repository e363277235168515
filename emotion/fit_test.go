package emotion

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/store"
)

// echo is a family and a scorer whose logits are the numbers in the text.
type echo struct {
	train func(context.Context, *Task) (Scorer, error)
}

func (e echo) Fit(ctx context.Context, examples []Example, t Training) (Model, error) {
	return Fit(ctx, e, examples, t)
}

func (e echo) Train(ctx context.Context, task *Task) (Scorer, error) {
	if e.train != nil {
		return e.train(ctx, task)
	}
	return e, nil
}

func (e echo) Restore(store.Store, Target) (Scorer, error) { return e, nil }
func (e echo) Family() Family                              { return e }
func (echo) Save(store.Store) error                        { return nil }

func (echo) Score(docs []Document, logits []float32) error {
	width := len(logits) / len(docs)
	for i, doc := range docs {
		if doc.Text == "refuse" || doc.Votes != nil && doc.ID == "no peeking" {
			return &DocumentError{i, errors.New("refused")}
		}
		label := 0
		for word := range strings.FieldsSeq(doc.Text) {
			if x, err := strconv.ParseFloat(word, 32); err == nil && label < width {
				logits[i*width+label] = float32(x)
				label++
			}
		}
	}
	return nil
}

// labelled returns one example for each label, with different texts.
func labelled(labels ...string) []Example {
	examples := make([]Example, len(labels))
	for i, label := range labels {
		examples[i] = Example{Text: fmt.Sprint("row", i), Label: label}
	}
	return examples
}

func repeated(n int, labels ...string) []Example { return labelled(slices.Repeat(labels, n)...) }

func voted(text string, votes map[string]float64) Example {
	return Example{ID: "no peeking", Text: text, Votes: votes}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fitted(examples []Example, t Training) *Trained {
	return must(echo{}.Fit(context.Background(), examples, t)).(*Trained)
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func indexOf(err error) int {
	if bad, ok := errors.AsType[*DocumentError](err); ok {
		return bad.Index
	}
	return -1
}

func TestFitRefusesBadInput(t *testing.T) {
	good := labelled("a", "b")
	var many []string
	for i := range MaxLabels + 5 {
		many = append(many, fmt.Sprint(i))
	}
	long := append(labelled("a", "b"), Example{Text: strings.Repeat("x", MaxTextBytes+1), Label: "a"})
	votes := []Example{voted("", map[string]float64{"a": 1, "b": 1})}
	for _, c := range []struct {
		want     string
		index    int
		examples []Example
		training Training
	}{
		{"no examples", -1, nil, Training{}},
		{"no example has a label", -1, labelled("", ""), Training{}},
		{`only "a"`, -1, labelled("a", "a"), Training{}},
		{"no label", 1, labelled("a", "", "b"), Training{}},
		{"not UTF-8", 1, labelled("a", "\xff"), Training{}},
		{"more than 1000", MaxLabels, labelled(many...), Training{}},
		{"the limit is", 2, long, Training{}},
		{"zero or more", 1, append(votes, voted("", map[string]float64{"a": math.NaN()})), Training{}},
		{`validation data: document 1: label "c"`, 1, good, Training{Dev: labelled("a", "c")}},
		{"validation data: no example has votes", -1, votes, Training{Dev: good}},
		{`label "c" is not one of the model's`, 0, labelled("c"), Training{From: fitted(good, Training{})}},
		{"several labels", 0, []Example{{Labels: []string{"a", "b"}}}, Training{From: fitted(good, Training{})}},
		{"no example has votes", -1, good, Training{From: fitted(votes, Training{})}},
		{"cannot go on", -1, good, Training{From: new(Trained)}},
		{"epochs", -1, good, Training{Epochs: -1}},
		{"threads", -1, good, Training{Threads: -1}},
		{"holdout", -1, good, Training{Holdout: 1}},
		{"holdout", -1, good, Training{Holdout: math.NaN()}},
		{"exclude", -1, good, Training{Holdout: 0.2, AllRows: true}},
	} {
		model, err := echo{}.Fit(t.Context(), c.examples, c.training)
		if model != nil || err == nil || !strings.Contains(err.Error(), c.want) || indexOf(err) != c.index {
			t.Errorf("got %v at index %d, want %q at %d", err, indexOf(err), c.want, c.index)
		}
	}
}

func TestTarget(t *testing.T) {
	for _, c := range []struct {
		examples []Example
		kind     Kind
		labels   []string
		ratings  []float64
	}{
		{labelled("joy", "anger", "joy"), SingleLabel, []string{"anger", "joy"}, nil},
		{labelled("10", "9", "-1.5"), SingleLabel, []string{"-1.5", "9", "10"}, []float64{-1.5, 9, 10}},
		{labelled("10", "9", "NaN"), SingleLabel, []string{"10", "9", "NaN"}, nil},
		{[]Example{{Label: "10"}, {Labels: []string{"2", "2"}}}, MultiLabel, []string{"2", "10"}, nil},
		{[]Example{voted("", map[string]float64{"b": 1, "a": 3, "never": 0})}, VoteShares, []string{"a", "b"}, nil},
	} {
		got := must(NewTask(c.examples, Training{})).Target
		if got.Kind != c.kind || !slices.Equal(got.Labels, c.labels) || !slices.Equal(got.Ratings(), c.ratings) {
			t.Errorf("got %v with ratings %v, want %v", got, got.Ratings(), c)
		}
	}
}

func TestVotesAreTheAnswerAndNeverAnInput(t *testing.T) {
	examples := []Example{voted("1 0", map[string]float64{"a": 3, "b": 1}), voted("0 1", nil)}
	rows := must(NewTask(examples, Training{})).Train
	if got := fmt.Sprint(rows.Answers, rows.Weights, rows.Voters); got != "[[0.75 0.25] [0 0]] [1 0] [4 0]" {
		t.Errorf("answers, weights and voters are %s", got)
	}
	if rows.Docs[0].Votes != nil || examples[0].Votes == nil {
		t.Error("the votes must leave the task's documents and stay in the caller's")
	}
	model := fitted(examples, Training{}) // its scorer refuses these documents if it sees their votes
	must(model.Predict(t.Context(), examples[0].Document))
	must(model.PredictBatch(t.Context(), []Document{examples[0].Document}))
}

func TestBalanceGivesLabelsEqualWeight(t *testing.T) {
	task := must(NewTask(repeated(50, "a", "a", "a", "b"), Training{Balance: true}))
	for _, rows := range []Rows{task.Train, task.Validation} {
		weight := 0.0
		for i, answer := range rows.Answers {
			weight += float64(answer[1] * rows.Weights[i])
		}
		near(t, "the rare label's share", weight/float64(len(rows.Docs)), 0.5, 1e-5)
	}
}

func TestFitPassesOnStartAndThreads(t *testing.T) {
	first := fitted(labelled("a", "b", "c"), Training{})
	family := echo{func(ctx context.Context, task *Task) (Scorer, error) {
		if task.Start == nil || parallel.Workers(ctx) != 1 {
			t.Errorf("start %v, %d workers", task.Start, parallel.Workers(ctx))
		}
		return echo{}, nil
	}}
	model := must(family.Fit(t.Context(), labelled("b"), Training{From: first, Threads: 1}))
	if !slices.Equal(model.Labels(), first.Labels()) {
		t.Errorf("labels became %v", model.Labels())
	}
	type other struct{ echo }
	if _, err := Fit(t.Context(), other{}, labelled("b"), Training{From: first}); err == nil {
		t.Error("another family went on training the model")
	}
}

func TestInterruptedFit(t *testing.T) {
	for _, best := range []Scorer{echo{}, nil} {
		ctx, cancel := context.WithCancel(t.Context())
		model, err := echo{func(ctx context.Context, _ *Task) (Scorer, error) {
			cancel()
			return best, ctx.Err()
		}}.Fit(ctx, repeated(50, "a", "b"), Training{})
		if !errors.Is(err, context.Canceled) || (model == nil) != (best == nil) {
			t.Errorf("with scorer %v: model %v, error %v", best, model, err)
		}
	}
}

func TestFamilysErrorCountsTheExamples(t *testing.T) {
	examples := repeated(50, "a", "b")
	var blamed string
	model, err := echo{func(_ context.Context, task *Task) (Scorer, error) {
		blamed = task.Train.Docs[80].Text
		return echo{}, &DocumentError{80, errors.New("bad")}
	}}.Fit(t.Context(), examples, Training{})
	if model != nil || examples[indexOf(err)].Text != blamed {
		t.Errorf("%v does not point at %s", err, blamed)
	}
}

// angerMeter is a scorer whose first logit is the votes for anger.
type angerMeter struct{ echo }

func (angerMeter) Score(docs []Document, logits []float32) error {
	for i, doc := range docs {
		logits[2*i] = float32(doc.Votes["anger"])
	}
	return nil
}

func TestInputVotesMatchInAnyLetterCase(t *testing.T) {
	examples := repeated(2, "a", "b")
	examples[0].Votes = map[string]float64{"Anger": 2, "ANGER": 1}
	model := must(echo{func(_ context.Context, task *Task) (Scorer, error) {
		if votes := task.Train.Docs[0].Votes; len(votes) != 1 || votes["anger"] != 3 {
			t.Errorf("training saw %v", votes)
		}
		return angerMeter{}, nil
	}}.Fit(t.Context(), examples, Training{}))
	docs := []Document{{Votes: map[string]float64{"anger": 3}}, examples[0].Document}
	batch := must(model.PredictBatch(t.Context(), docs))
	for _, p := range append(batch, must(model.Predict(t.Context(), docs[1]))) {
		if math.Abs(p.Scores["a"]-kernel.Sigmoid(3)) > 1e-6 {
			t.Errorf("scores %v", p.Scores)
		}
	}
	if len(examples[0].Votes) != 2 {
		t.Error("the caller's votes were changed")
	}
}
