// Package zhemotion is the ready model zh-emotion, which finds anger, disgust, fear,
// joy, sadness, surprise or none of them in Chinese text.
// Its card, README.md, gives its data, accuracy and weak spots.
package zhemotion

import (
	"context"
	_ "embed"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/pretrained/internal/embedded"
)

// Card says what the model was trained on, whose work that is, and how well it does.
//
//go:embed README.md
var Card string

//go:embed model.affect
var file string

var model = embedded.New(file, embedded.Chinese)

// Load returns the model, which is read only once.
func Load() (emotion.Model, error) { return model() }

// Predict judges one text.
func Predict(ctx context.Context, text string) (emotion.Prediction, error) {
	return model.Predict(ctx, text)
}
