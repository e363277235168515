package emotion

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/affect/affect/internal/experience"
	"github.com/affect/affect/internal/split"
)

// Rows are documents with their answers as numbers.
type Rows struct {
	Docs []Document
	// Answers has a row for each document and a column for each label: ones for
	// its labels, or its vote shares. A document without votes has zeros. Going on
	// from a model, training answers may lie anywhere from 0 to 1.
	Answers [][]float32
	Weights []float32 // each document's weight in the loss; zero if it has no answer
	Voters  []float32 // where votes are the answer, each document's total; else nil
	// Given are the answers as the data had them, where going on from a model
	// may have softened Answers; else nil.
	Given [][]float32
}

// Texts yields the Text of each document.
func (r Rows) Texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range r.Docs {
			if !yield(r.Docs[i].Text) {
				return
			}
		}
	}
}

// Concat returns the rows of r followed by those of other.
func (r Rows) Concat(other Rows) Rows {
	return Rows{
		slices.Concat(r.Docs, other.Docs), slices.Concat(r.Answers, other.Answers),
		slices.Concat(r.Weights, other.Weights), slices.Concat(r.Voters, other.Voters), slices.Concat(r.Given, other.Given),
	}
}

// Pick returns the rows at the given places.
func (r Rows) Pick(places []int) Rows {
	return Rows{pick(r.Docs, places), pick(r.Answers, places), pick(r.Weights, places), pick(r.Voters, places), pick(r.Given, places)}
}

func pick[T any](from []T, places []int) []T {
	if from == nil {
		return nil
	}
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = from[place]
	}
	return picked
}

// answered lists the places of the rows that have an answer.
func (r Rows) answered() []int {
	var places []int
	for i, weight := range r.Weights {
		if weight > 0 {
			places = append(places, i)
		}
	}
	return places
}

// Task is checked and split training data, as a [Family] receives it. Where the
// votes are the answer, they are removed from the documents.
type Task struct {
	Training
	Target
	Train, Validation Rows   // Validation may be empty
	Start             Scorer // the core of Training.From, or nil
	// Trust, from 0 to 1, is how far a model that goes on from Start should move
	// towards what these rows alone would make of it. Without Start it is 1.
	Trust float64

	places []int             // of Train among the examples, if some were held out
	keys   []split.Row       // of the examples
	before experience.Record // of Start
	taught bool              // some examples had Scores
	pace   float64           // a factor on every learning rate, or zero
}

// NewTask checks the settings and the examples, finds the target, and holds
// out the validation rows. An error about one example is a [*DocumentError].
func NewTask(examples []Example, t Training) (*Task, error) { return NewTaskFor(nil, examples, t) }

// NewTaskFor is [NewTask] for a family, which may be a [FieldChooser] or [Unsupervised].
func NewTaskFor(family Family, examples []Example, t Training) (*Task, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	target, err := findTarget(examples)
	unsupervised, ok := family.(Unsupervised)
	if ok && errors.Is(err, ErrNoAnswers) && (t.From == nil || len(t.From.Labels()) == 0) {
		t.Noticef("no row has a label or votes, so the model is %s, and will predict no emotion", unsupervised.LearnsWithoutAnswers())
		target, err = Target{Kind: NoAnswer}, nil
	}
	if err != nil {
		return nil, err
	}
	task := &Task{Training: t, Target: target, Trust: 1, before: experience.None()}
	if t.From != nil {
		from, ok := t.From.(*Trained)
		if !ok || from.ready() != nil {
			return nil, fmt.Errorf("training cannot go on from this %T: it is not the result of emotion.Fit", t.From)
		}
		task.Target, task.Start, task.before = from.Target(), from.scorer, from.experience
	}
	if task.Kind == NoAnswer && target.Kind != NoAnswer {
		return nil, errors.New("a model that learned without labels or votes cannot go on with them; train a new one")
	}
	if err := task.validateFor(family); err != nil {
		return nil, err
	}
	if task.Train, err = task.rows(examples); err != nil {
		return nil, err
	}
	if err := task.soften(task.Train, examples); err != nil {
		return nil, err
	}
	task.taught = slices.ContainsFunc(examples, func(e Example) bool { return e.Scores != nil })
	switch voteless := len(examples) - len(task.Train.answered()); {
	case voteless == len(examples):
		return nil, errors.New("the model predicts vote shares, and no example has votes")
	case voteless > 0:
		t.Noticef("%d of %d rows have no votes, so they teach no emotion", voteless, len(examples))
	}
	if err := task.holdOut(family); err != nil {
		return nil, err
	}
	task.dropTellingVotes()
	if t.Balance && task.Kind != NoAnswer {
		task.WeighRareLabels(1)
	}
	return task, nil
}

// DevError is an error about [Training.Dev], to which the index of a
// [*DocumentError] inside it refers.
type DevError struct{ Err error }

func (e *DevError) Error() string { return "validation data: " + e.Err.Error() }
func (e *DevError) Unwrap() error { return e.Err }

// WeighRareLabels weighs rows by a power of the inverse frequency of their labels, keeping
// the mean weight at one. The ratio is bounded so that a stray label cannot rule the loss.
func (t *Task) WeighRareLabels(power float64) {
	const maxRatio = 100
	counts := make([]float64, len(t.Labels))
	for _, answer := range t.Train.Answers {
		for label, share := range answer {
			counts[label] += float64(share)
		}
	}
	floor := slices.Max(counts) / maxRatio
	for _, rows := range []Rows{t.Train, t.Validation} {
		answered, total := rows.answered(), 0.0
		for _, i := range answered {
			var rarity, shares float64
			for label, share := range rows.Answers[i] {
				rarity += float64(share) / math.Pow(max(counts[label], floor), power)
				shares += float64(share)
			}
			rows.Weights[i] = float32(rarity / shares)
			total += rarity / shares
		}
		for _, i := range answered {
			rows.Weights[i] *= float32(float64(len(answered)) / total)
		}
	}
}

// AllTexts yields the training texts, and then the unlabelled ones.
func (t *Task) AllTexts() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for text := range t.Train.Texts() {
			if !yield(text, nil) {
				return
			}
		}
		if t.Unlabeled != nil {
			t.Unlabeled(yield)
		}
	}
}
