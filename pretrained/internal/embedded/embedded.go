// Package embedded loads the model files that are compiled into a program.
package embedded

import (
	"context"
	"strings"
	"sync"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

// Loader returns a model, and the same one each time.
type Loader func() (emotion.Model, error)

// New returns a loader that reads the file when it is first called. The model
// answers [emotion.Unknown] for a text that is not in the language.
func New(file string, language Language) Loader {
	return sync.OnceValues(func() (emotion.Model, error) {
		model, err := registry.Load(strings.NewReader(file))
		if err != nil {
			return nil, err
		}
		trained := model.(*emotion.Trained)
		words := trained.Vocabulary()
		return trained.Within(func(text string) bool { return language(text, words) }), nil
	})
}

// Predict judges one text with the model.
func (load Loader) Predict(ctx context.Context, text string) (emotion.Prediction, error) {
	model, err := load()
	if err != nil {
		return emotion.Prediction{}, err
	}
	return model.Predict(ctx, emotion.Document{Text: text})
}
