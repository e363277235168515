package main

import (
	"maps"
	"slices"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

type completionCmd struct{}

func (completionCmd) Run(command *kong.Context) error {
	return new(kongplete.InstallCompletions).BeforeApply(command)
}

// predictors complete the flags and arguments that name them in a tag.
func predictors() map[string]complete.Predictor {
	files := complete.PredictFiles("*")
	return map[string]complete.Predictor{
		"file": files,
		"model": complete.PredictFunc(func(args complete.Args) (names []string) {
			for _, preset := range registry.Presets() {
				names = append(names, preset.Name)
			}
			return append(names, files.Predict(args)...)
		}),
		"tokenizer": complete.PredictFunc(func(complete.Args) []string { return tokenizerNames() }),
	}
}

func tokenizerNames() []string {
	return slices.Sorted(maps.Keys(registry.Registered[emotion.Tokenizer]()))
}
