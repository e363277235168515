// Package linked is where the tokenizers of Chinese words make themselves
// known to tokenize.Words, which must not import them.
package linked

import "github.com/affect/affect/emotion"

// Jieba and GSE are set when their packages are imported. Each returns its
// tokenizer with default options, or the reason why that cannot work here.
var (
	Jieba func() (emotion.Tokenizer, error)
	GSE   func() (emotion.Tokenizer, error)
)
