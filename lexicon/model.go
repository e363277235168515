package lexicon

import (
	"context"

	"github.com/affect/affect/emotion"
)

// Labels returns negative, neutral and positive.
func (s *Scorer) Labels() []string { return []string{"negative", "neutral", "positive"} }

// Fields implements [emotion.FieldReader].
func (s *Scorer) Fields() []string { return []string{"text"} }

// Predict labels a document's Text by the sign of its polarity, which is the
// prediction's Rating. The scores restate that polarity, and are not calibrated.
func (s *Scorer) Predict(ctx context.Context, doc emotion.Document) (emotion.Prediction, error) {
	return s.predict(ctx, doc.Text, nil)
}

// PredictBatch implements [emotion.Model].
func (s *Scorer) PredictBatch(ctx context.Context, docs []emotion.Document) ([]emotion.Prediction, error) {
	predictions := make([]emotion.Prediction, len(docs))
	err := eachText(ctx, len(docs), 0, func(_, i int) (err error) {
		predictions[i], err = s.predict(ctx, docs[i].Text, nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	return predictions, nil
}

// Explain gives each token its part of the mean opinion. The weight of a
// negator or an adverb shows in the word that it acts on.
func (s *Scorer) Explain(ctx context.Context, doc emotion.Document) (e emotion.Explanation, err error) {
	e.Prediction, err = s.predict(ctx, doc.Text, &e.Evidence)
	return e, err
}

func (s *Scorer) predict(ctx context.Context, text string, evidence *emotion.Evidence) (emotion.Prediction, error) {
	if err := ctx.Err(); err != nil {
		return emotion.Prediction{}, err
	}
	score, err := s.score(text, evidence)
	if err != nil {
		return emotion.Prediction{}, err
	}
	polarity := score.Polarity
	p := emotion.Prediction{
		Label:  "positive",
		Scores: map[string]float64{"negative": (1 - polarity) / 2, "neutral": 0, "positive": (1 + polarity) / 2},
		Rating: &polarity,
	}
	if polarity < 0 {
		p.Label = "negative"
	} else if polarity == 0 {
		p.Label, p.Scores = "neutral", map[string]float64{"negative": 0, "neutral": 1, "positive": 0}
	}
	return p, nil
}
