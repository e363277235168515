package pretrained

import (
	"cmp"
	"context"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/pretrained/enpolarity"
	"github.com/affect/affect/pretrained/zhpolarity"
)

// Polarity is an [emotion.Model] and [emotion.Explainer] that hands each text to
// zh-polarity or en-polarity by its script. It loads each when a text first needs it.
type Polarity struct{}

// Labels implements [emotion.Model].
func (Polarity) Labels() []string { return []string{"negative", "neutral", "positive"} }

// Fields implements [emotion.FieldReader].
func (Polarity) Fields() []string { return []string{"text"} }

// Predict implements [emotion.Model].
func (Polarity) Predict(ctx context.Context, doc emotion.Document) (emotion.Prediction, error) {
	model, err := polarityModel(fold.IsChinese(doc.Text))
	if err != nil {
		return emotion.Prediction{}, err
	}
	return model.Predict(ctx, doc)
}

// Explain implements [emotion.Explainer].
func (Polarity) Explain(ctx context.Context, doc emotion.Document) (emotion.Explanation, error) {
	model, err := polarityModel(fold.IsChinese(doc.Text))
	if err != nil {
		return emotion.Explanation{}, err
	}
	return model.(emotion.Explainer).Explain(ctx, doc)
}

// PredictBatch implements [emotion.Model].
func (p Polarity) PredictBatch(ctx context.Context, docs []emotion.Document) ([]emotion.Prediction, error) {
	const chunk = 64
	predictions := make([]emotion.Prediction, len(docs))
	err := parallel.For(ctx, (len(docs)+chunk-1)/chunk, func(_, job int) (err error) {
		for i := job * chunk; i < min((job+1)*chunk, len(docs)); i++ {
			if predictions[i], err = p.Predict(ctx, docs[i]); err != nil {
				return cmp.Or[error](ctx.Err(), &emotion.DocumentError{Index: i, Err: err})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return predictions, nil
}

func polarityModel(chinese bool) (emotion.Model, error) {
	if chinese {
		return zhpolarity.Load()
	}
	return enpolarity.Load()
}
