package main

import (
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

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
