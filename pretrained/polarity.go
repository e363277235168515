package pretrained

import (
	"cmp"
	"context"
	"unicode"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/pretrained/enpolarity"
	"github.com/affect/affect/pretrained/zhpolarity"
)

// Polarity is an [emotion.Model] and [emotion.Explainer] that hands each text to
// zh-polarity or en-polarity by its script. It loads each when a text first needs it.
type Polarity struct{}

// Labels implements [emotion.Model].
func (Polarity) Labels() []string { return []string{"negative", "neutral", "positive"} }

// Predict implements [emotion.Model].
func (Polarity) Predict(ctx context.Context, doc emotion.Document) (emotion.Prediction, error) {
	model, err := polarityModel(isChinese(doc.Text))
	if err != nil {
		return emotion.Prediction{}, err
	}
	return model.Predict(ctx, doc)
}

// Explain implements [emotion.Explainer].
func (Polarity) Explain(ctx context.Context, doc emotion.Document) (emotion.Explanation, error) {
	model, err := polarityModel(isChinese(doc.Text))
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

// isChinese reports whether a text has more than one Chinese character for every two
// other words. Chinese reviews often name products in Latin letters, while
// English ones seldom quote much Chinese.
func isChinese(text string) bool {
	han, words, inWord := 0, 0, false
	for _, r := range text {
		switch {
		case r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r):
			han, inWord = han+1, false
		case unicode.IsSpace(r):
			inWord = false
		case !inWord && unicode.IsLetter(r):
			words, inWord = words+1, true
		}
	}
	return 2*han > words
}
