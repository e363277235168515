package emotion_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
)

// WordVotes is a whole family of models: each word votes for the labels that it was seen with.
type WordVotes struct{}

func (f WordVotes) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return emotion.Fit(ctx, f, examples, t)
}

func (WordVotes) Train(_ context.Context, task *emotion.Task) (emotion.Scorer, error) {
	seen := make(wordVotes, len(task.Labels))
	for label := range seen {
		seen[label] = map[string]float32{}
		for i, doc := range task.Train.Docs {
			for word := range strings.FieldsSeq(doc.Text) {
				seen[label][word] += task.Train.Answers[i][label] * task.Train.Weights[i]
			}
		}
	}
	return seen, nil
}

func (WordVotes) Restore(from store.Store, target emotion.Target) (emotion.Scorer, error) {
	var seen wordVotes
	if err := from.GetJSON("seen", &seen); err != nil {
		return nil, err
	}
	if len(seen) != len(target.Labels) {
		return nil, fmt.Errorf("counts for %d labels, not %d", len(seen), len(target.Labels))
	}
	return seen, nil
}

type wordVotes []map[string]float32 // by label

func (seen wordVotes) Score(docs []emotion.Document, logits []float32) error {
	for i, doc := range docs {
		for label, counts := range seen {
			for word := range strings.FieldsSeq(doc.Text) {
				logits[i*len(seen)+label] += counts[word]
			}
		}
	}
	return nil
}

func (wordVotes) Family() emotion.Family           { return WordVotes{} }
func (seen wordVotes) Save(into store.Store) error { return into.PutJSON("seen", seen) }

func ExampleFit() {
	ctx := context.Background()
	examples := []emotion.Example{
		{Text: "a lovely room", Label: "joy"},
		{Text: "a filthy room", Label: "disgust"},
		{Text: "lovely staff", Label: "joy"},
	}
	model, err := WordVotes{}.Fit(ctx, examples, emotion.Training{})
	if err != nil {
		log.Fatal(err)
	}
	p, err := model.Predict(ctx, emotion.Document{Text: "lovely view"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %.2f\n", p.Label, p.Scores[p.Label])

	metrics, err := emotion.Evaluate(ctx, model, examples)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("accuracy", metrics.Accuracy)
	// Output:
	// joy 0.88
	// accuracy 1
}
