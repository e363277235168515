// Package pretrained has models that need no training. It links all of them; a
// program that needs one can import just that subpackage.
package pretrained

import (
	"context"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/pretrained/enemotion"
	"github.com/affect/affect/pretrained/enpolarity"
	"github.com/affect/affect/pretrained/zhemotion"
	"github.com/affect/affect/pretrained/zhpolarity"
)

// Info describes a ready model.
type Info struct {
	Name, Description string
	Card              string // in Markdown: data, credits, accuracy and weak spots
	Load              func() (emotion.Model, error)
}

// Models lists the ready models.
func Models() []Info {
	return []Info{
		{
			"polarity", "zh-polarity or en-polarity, by the script of each text", zhpolarity.Card + "\n" + enpolarity.Card,
			func() (emotion.Model, error) { return Polarity{}, nil },
		},
		{"zh-polarity", "Positive, neutral or negative, for Chinese in either script", zhpolarity.Card, zhpolarity.Load},
		{"en-polarity", "Positive, neutral or negative, for English", enpolarity.Card, enpolarity.Load},
		{
			"emotion", "zh-emotion or en-emotion, by the script of each text", zhemotion.Card + "\n" + enemotion.Card,
			func() (emotion.Model, error) { return Emotion{}, nil },
		},
		{"zh-emotion", "Anger, disgust, fear, joy, sadness, surprise or neutral, for Chinese", zhemotion.Card, zhemotion.Load},
		{"en-emotion", "Anger, disgust, fear, joy, sadness, surprise or neutral, for English", enemotion.Card, enemotion.Load},
	}
}

// Find returns the ready model of a name, in any case.
func Find(name string) (_ Info, ok bool) {
	for _, info := range Models() {
		if strings.EqualFold(info.Name, name) {
			return info, true
		}
	}
	return Info{}, false
}

// Predict finds a Chinese or English text positive, neutral or negative.
func Predict(ctx context.Context, text string) (emotion.Prediction, error) {
	return Polarity{}.Predict(ctx, emotion.Document{Text: text})
}
