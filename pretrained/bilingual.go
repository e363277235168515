package pretrained

import (
	"context"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/pretrained/enemotion"
	"github.com/affect/affect/pretrained/enpolarity"
	"github.com/affect/affect/pretrained/zhemotion"
	"github.com/affect/affect/pretrained/zhpolarity"
)

// Polarity is an [emotion.Model] and [emotion.Explainer] that hands each text to
// zh-polarity or en-polarity by its script. It loads each when a text first needs it.
type Polarity struct{ byScript[Polarity] }

// Labels implements [emotion.Model].
func (Polarity) Labels() []string { return []string{"negative", "neutral", "positive"} }

// Fields implements [emotion.FieldReader].
func (Polarity) Fields() []string { return []string{"aspect", "text"} }

func (Polarity) load(chinese bool) (emotion.Model, error) {
	if chinese {
		return zhpolarity.Load()
	}
	return enpolarity.Load()
}

// Emotion is as [Polarity], for zh-emotion and en-emotion.
type Emotion struct{ byScript[Emotion] }

// Labels implements [emotion.Model].
func (Emotion) Labels() []string {
	return []string{"anger", "disgust", "fear", "joy", "neutral", "sadness", "surprise"}
}

// Fields implements [emotion.FieldReader].
func (Emotion) Fields() []string { return []string{"text"} }

func (Emotion) load(chinese bool) (emotion.Model, error) {
	if chinese {
		return zhemotion.Load()
	}
	return enemotion.Load()
}

type pair interface {
	load(chinese bool) (emotion.Model, error)
}

// byScript has the methods that the pairs share.
type byScript[P pair] struct{}

// For returns the model of Chinese, or else that of English.
func (byScript[P]) For(chinese bool) (emotion.Model, error) {
	var p P
	return p.load(chinese)
}

// Predict implements [emotion.Model].
func (b byScript[P]) Predict(ctx context.Context, doc emotion.Document) (emotion.Prediction, error) {
	model, err := b.For(fold.IsChinese(doc.Text))
	if err != nil {
		return emotion.Prediction{}, err
	}
	return model.Predict(ctx, doc)
}

// Explain implements [emotion.Explainer].
func (b byScript[P]) Explain(ctx context.Context, doc emotion.Document) (emotion.Explanation, error) {
	model, err := b.For(fold.IsChinese(doc.Text))
	if err != nil {
		return emotion.Explanation{}, err
	}
	return model.(emotion.Explainer).Explain(ctx, doc)
}

// PredictBatch implements [emotion.Model].
func (b byScript[P]) PredictBatch(ctx context.Context, docs []emotion.Document) ([]emotion.Prediction, error) {
	parts, places := map[bool][]emotion.Document{}, map[bool][]int{}
	for i, doc := range docs {
		if err := doc.Validate(); err != nil {
			return nil, &emotion.DocumentError{Index: i, Err: err}
		}
		chinese := fold.IsChinese(doc.Text)
		parts[chinese], places[chinese] = append(parts[chinese], doc), append(places[chinese], i)
	}
	predictions := make([]emotion.Prediction, len(docs))
	for chinese, part := range parts {
		model, err := b.For(chinese)
		if err != nil {
			return nil, err
		}
		answers, err := model.PredictBatch(ctx, part)
		if err != nil {
			return nil, emotion.Reindex(err, places[chinese])
		}
		for i, place := range places[chinese] {
			predictions[place] = answers[i]
		}
	}
	return predictions, ctx.Err()
}
