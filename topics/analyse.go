package topics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/options"
)

// eachText calls do on all cores, with a reader that has read the document.
func (m *Model) eachText(ctx context.Context, docs []emotion.Document, do func(d int, r *reader)) error {
	return forBlocks(ctx, len(docs), func(_, first, last int) error {
		r := readers.Get().(*reader)
		defer readers.Put(r)
		for d := first; d < last; d++ {
			err := docs[d].Validate()
			if err == nil {
				err = r.read(m, docs[d].Text)
			}
			if err != nil {
				return &emotion.DocumentError{Index: d, Err: err}
			}
			do(d, r)
		}
		return nil
	})
}

// Reading is what a model finds in a text.
type Reading struct {
	Mix   []float32 `json:"mix"` // each topic's share of the words
	Dates           // when a text with this mix was likely written
}

// Read infers each document's topics and time from its text alone.
func (m *Model) Read(ctx context.Context, docs []emotion.Document) ([]Reading, error) {
	readings, before := make([]Reading, len(docs)), m.timeTable()
	err := m.eachText(ctx, docs, func(d int, r *reader) {
		mix := slices.Clone(r.infer(m, r.words, nil, nil))
		readings[d] = Reading{mix, m.dates(before, mix)}
	})
	if err != nil {
		return nil, err
	}
	return readings, nil
}

// Perplexity measures how well the model predicts unseen text; lower is better.
// It infers each document's topics from the first half of its known words, and
// scores the second half. Only models with the same vocabulary compare.
func (m *Model) Perplexity(ctx context.Context, docs []emotion.Document) (float64, error) {
	losses, counts := make([]float64, len(docs)), make([]int, len(docs))
	err := m.eachText(ctx, docs, func(d int, r *reader) {
		half := len(r.words) / 2
		mix, row := r.infer(m, r.words[:half], nil, nil), make([]float32, m.options.Topics)
		// The mix of the next word has the prior of training, not the narrow one of prediction.
		kernel.Scale(mix, float32(half), mix)
		kernel.Axpy(mix, float32(m.options.Alpha*float64(m.options.Topics)), m.shares)
		normalize(mix)
		for _, w := range r.words[half:] {
			m.likelihood(row, w)
			losses[d] -= math.Log(max(float64(kernel.Dot(row, mix)), tiny))
			counts[d]++
		}
	})
	if err != nil {
		return 0, err
	}
	loss, count := 0.0, 0
	for d := range docs {
		loss, count = loss+losses[d], count+counts[d]
	}
	if count == 0 {
		return 0, errors.New("the documents have no word that the model knows")
	}
	return math.Exp(loss / float64(count)), nil
}

// Trial is the held-out perplexity of a number of topics.
type Trial struct {
	Topics     int     `json:"topics"`
	Perplexity float64 `json:"perplexity"`
}

// ChooseTopics trains a model for each number of topics, and returns the number
// with the least perplexity on the validation rows, and all the trials.
func (l Learner) ChooseTopics(ctx context.Context, examples []emotion.Example, numbers []int, t emotion.Training) (int, []Trial, error) {
	if len(numbers) == 0 {
		return 0, nil, errors.New("no numbers of topics to choose from")
	}
	learners := make([]Learner, len(numbers))
	for i, number := range numbers {
		if number == 0 {
			return 0, nil, errors.New("a model needs at least one topic")
		}
		l.Topics = number
		var err error
		if learners[i], err = options.Resolve(l); err != nil {
			return 0, nil, err
		}
	}
	task, err := emotion.NewTaskFor(learners[0], examples, t)
	if err != nil {
		return 0, nil, err
	}
	unseen := task.Validation.Docs
	if len(unseen) == 0 {
		return 0, nil, errors.New("choosing the number of topics needs validation rows, and none are held out")
	}
	task.Validation, ctx = emotion.Rows{}, emotion.WithWorkers(ctx, t.Threads)
	trials := make([]Trial, len(learners))
	for i, learner := range learners {
		task.Progress = func(p emotion.Progress) {
			p.Stage = fmt.Sprintf("%d topics", learner.Topics)
			t.Report(p)
		}
		scorer, err := learner.Train(ctx, task)
		if err != nil {
			return 0, nil, err
		}
		trials[i].Topics = learner.Topics
		if trials[i].Perplexity, err = scorer.(*Model).Perplexity(ctx, unseen); err != nil {
			return 0, nil, err
		}
	}
	best := slices.MinFunc(trials, func(a, b Trial) int { return cmp.Compare(a.Perplexity, b.Perplexity) })
	return best.Topics, trials, nil
}
