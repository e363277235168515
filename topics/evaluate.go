package topics

import (
	"context"
	"math"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/calendar"
)

// Evaluation measures a topic model on unseen examples.
type Evaluation struct {
	Text        emotion.Metrics `json:"text"`          // of emotions predicted from the text alone
	TextAndTime emotion.Metrics `json:"text_and_time"` // and from the time too
	Perplexity  float64         `json:"perplexity"`
	// DaysOff is the mean distance of the predicted time from the true one. It
	// is nil unless both the model and the examples have times.
	DaysOff *float64 `json:"days_off,omitempty"`
}

// Evaluate measures all that a topic model predicts.
func Evaluate(ctx context.Context, model emotion.Model, examples []emotion.Example) (e Evaluation, err error) {
	m, err := Of(model)
	if err != nil {
		return e, err
	}
	for i, metrics := range []*emotion.Metrics{&e.Text, &e.TextAndTime} {
		if model, err = WithTime(model, i == 1); err != nil {
			return e, err
		}
		if *metrics, err = emotion.Evaluate(ctx, model, examples); err != nil {
			return e, err
		}
	}
	docs := make([]emotion.Document, len(examples))
	for i := range examples {
		docs[i] = examples[i].Document
	}
	if e.Perplexity, err = m.Perplexity(ctx, docs); err != nil {
		return e, err
	}
	readings, err := m.Read(ctx, docs)
	var seconds, dated float64
	usual := clock{}.widened(docs, NoSlice, 0)
	for i, r := range readings {
		if !r.Time.IsZero() && usual.holds(docs[i].Time, NoSlice) {
			seconds, dated = seconds+math.Abs(float64(r.Time.Unix())-float64(docs[i].Time.Unix())), dated+1
		}
	}
	if dated > 0 {
		e.DaysOff = new(seconds / dated / calendar.SecondsPerDay)
	}
	return e, err
}
