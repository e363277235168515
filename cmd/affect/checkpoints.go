package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/transformer"
)

// isCheckpoint leaves a ready model or a preset its name, even beside a folder of that name.
func isCheckpoint(name string) bool {
	_, isReady := findReady(name)
	_, isPreset := findPreset(name)
	return !isReady && !isPreset && checkpoint.Is(name)
}

// exactFlag is for verbs that run a checkpoint. It converts to [transformer.Options].
type exactFlag struct {
	Exact bool `help:"Run a checkpoint in float32, as Transformers does, and not in 8 bits."`
}

// open is [loadModel], or else a checkpoint's published classifier.
func (f exactFlag) open(ctx context.Context, name string) (emotion.Model, error) {
	if !isCheckpoint(name) {
		if f.Exact {
			return nil, usagef("--exact is for a checkpoint; a trained model keeps the precision that it was saved with")
		}
		return loadModel(name)
	}
	model, err := transformer.OpenClassifier(ctx, name, transformer.Options(f))
	if errors.Is(err, transformer.ErrNotClassifier) {
		err = fmt.Errorf("%w; see `affect embed texts` and `affect train --model transformer --encoder %s`", err, name)
	}
	return model, err
}
