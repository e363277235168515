package main

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/stat"

	"context"
	"log"

	"github.com/affect/affect/distill"
	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/store"
)

var students = map[string]*question{
	"en-polarity": {name: "polarity", labels: polarities, shifts: scores{"neutral": -0.8}, epochs: 7},
	"zh-polarity": {name: "polarity", labels: polarities, epochs: 4},
	"en-emotion":  {name: "emotion", labels: emotions, several: true, epochs: 4},
	"zh-emotion":  {name: "emotion", labels: emotions, several: true, shifts: scores{"neutral": -0.4, "surprise": 0.3}, epochs: 4},
}

// train distils one student.
func (s *school) train(ctx context.Context, q *question, overrides []string) (emotion.Model, error) {
	const never = 1_000_000
	settings := []string{"precision=int8", "words.dropout=0.25", "optimizer.adversarial=0.02", "optimizer.batch=128", fmt.Sprint("optimizer.epochs=", q.epochs)}
	family, err := registry.Preset("student", append(settings, overrides...)...)
	if err != nil {
		return nil, err
	}
	network, t := family.(emotion.Network), training()
	usual := network.Words.(embeddings.Table)
	table := usual
	table.MinCount, table.MaxWords, table.Unseen = never, never, new(never) // the words with vectors, and no others
	if table.Vectors, err = s.wordVectors(ctx, table.Dim); err != nil {
		return nil, err
	}
	network.Tokenizer, network.Words = s.tokenizer, table
	for _, r := range s.held {
		if answer := q.given(r); answer != nil && (!q.several || r.source == "goemotions") {
			e := q.example(r.text, answer)
			if q.several {
				e.Labels = r.emotions
			}
			t.Dev = append(t.Dev, e)
		}
	}
	examples := s.lessons(q)
	if t.Dev == nil {
		t.Holdout = 0.02
	}
	log.Printf("%d words, %d rows", len(s.vocabulary), len(examples))
	student, err := network.Fit(ctx, examples, t)
	if err != nil {
		return nil, err
	}
	return withTable(student.(*emotion.Trained), usual)
}

// withTable gives the student's spec a table's usual limits, so that the spec also trains on its own.
func withTable(student *emotion.Trained, table embeddings.Table) (emotion.Model, error) {
	network, state := student.Scorer().Family().(emotion.Network), store.New()
	if err := student.Save(state); err != nil {
		return nil, err
	}
	network.Words = table
	return emotion.Restore(network, state)
}

// wordVectors puts the teachers' readings of the words side by side, with their first components equally large.
func (s *school) wordVectors(ctx context.Context, dim int) (*embeddings.Vectors, error) {
	const criticDim = 8
	if s.critic == nil {
		return distill.Vectors(ctx, s.notes, s.vocabulary, dim, training())
	}
	first, firstErr := distill.Vectors(ctx, s.notes, s.vocabulary, dim-criticDim, training())
	second, secondErr := distill.Vectors(ctx, s.critic, s.vocabulary, criticDim, training())
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return nil, err
	}
	both, scale := &embeddings.Vectors{Vocabulary: first.Vocabulary, Dim: dim}, float32(spread(first)/spread(second))
	for id := range first.Len() {
		both.Data = append(both.Data, first.Row(id)...)
		for _, x := range second.Row(id) {
			both.Data = append(both.Data, scale*x)
		}
	}
	return both, nil
}

func spread(v *embeddings.Vectors) float64 {
	column := make([]float64, v.Len())
	for id := range column {
		column[id] = float64(v.Row(id)[0])
	}
	return stat.StdDev(column, nil)
}
