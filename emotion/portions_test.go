package emotion_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/affect/affect/emotion"
)

func TestPortionsKeepTheOrderAndBlameTheRightDocument(t *testing.T) {
	docs, texts := make([]emotion.Document, 700), make([]string, 700)
	for i := range docs {
		texts[i] = strconv.Itoa(i)
		docs[i].Text = texts[i]
	}
	echo := func(_ context.Context, portion []emotion.Document) (said []string, _ error) {
		for i, doc := range portion {
			if doc.Text == "" {
				return nil, &emotion.DocumentError{Index: i, Err: errors.New("empty")}
			}
			said = append(said, doc.Text)
		}
		return said, nil
	}
	var steps []int
	got, err := emotion.InPortions(t.Context(), docs, echo, func(done int) { steps = append(steps, done) })
	if err != nil || !slices.Equal(got, texts) || len(steps) < 2 || !slices.IsSorted(steps) {
		t.Errorf("got %d answers, the steps %v and the error %v", len(got), steps, err)
	}
	docs[600].Text = ""
	_, err = emotion.InPortions(t.Context(), docs, echo, func(int) {})
	if bad, ok := errors.AsType[*emotion.DocumentError](err); !ok || bad.Index != 600 {
		t.Errorf("got %v, want an error about document 600", err)
	}
}

func TestAModelsOwnLabelUnknownIsNoAbstention(t *testing.T) {
	own := emotion.Prediction{Label: emotion.Unknown, Scores: map[string]float64{emotion.Unknown: 0.6, "joy": 0.4}}
	foreign := emotion.Prediction{Label: emotion.Unknown, Scores: map[string]float64{"anger": 0.4, "joy": 0.6}}
	if own.Abstains() || own.Likeliest() != emotion.Unknown || !foreign.Abstains() || foreign.Likeliest() != "joy" {
		t.Errorf("own: %v, %s; foreign: %v, %s", own.Abstains(), own.Likeliest(), foreign.Abstains(), foreign.Likeliest())
	}
}
