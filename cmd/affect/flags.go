package main

import (
	"context"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

var flagGroups = []kong.Group{
	{Key: "lexicon", Title: "A lexicon, in place of a model:"},
	{Key: "training", Title: "Training:"},
	{Key: "reading", Title: "Reading data:"},
	{Key: "columns", Title: `Columns, where the usual names do not find them ("-" for none):`},
}

// tokenizerFlag is for verbs that cut text without a model.
type tokenizerFlag struct {
	Tokenizer string `default:"words" placeholder:"NAME" predictor:"tokenizer" help:"How to cut text: words (the default), unicode, whitespace, jieba or gse."`
}

// tokenizer may return an [emotion.Chooser].
func (f tokenizerFlag) tokenizer() (emotion.Tokenizer, error) {
	tokenizer, ok := registry.Registered[emotion.Tokenizer]()[f.Tokenizer]
	if !ok {
		return nil, usagef("unknown tokenizer %q; there are %s", f.Tokenizer, strings.Join(tokenizerNames(), ", "))
	}
	return tokenizer, nil
}

// threadsFlag caps the cores that a verb uses.
type threadsFlag struct {
	Threads uint16 `placeholder:"N" help:"The most cores to use; the result does not depend on it."`
}

func (f threadsFlag) limit(ctx context.Context) context.Context {
	return emotion.WithWorkers(ctx, int(f.Threads))
}
