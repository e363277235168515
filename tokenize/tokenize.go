// Package tokenize cuts Chinese and English text into words and sentences.
//
// [Unicode] is the default and needs no dictionary. [Whitespace] is for text
// that is already segmented. [Words] picks between these and the tokenizers of
// Chinese words in the packages jieba and gse below this one.
//
// All of them read one normal form. They fold case, width and traditional
// characters, skip invisible characters, HTML tags, links and @names, split
// hashtags, decode HTML entities, read invalid UTF-8 as a space, and give each
// word's byte offsets in the original text.
package tokenize

import (
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/tokenize/internal/scan"
)

// Unicode cuts text into Unicode words, single Han characters and punctuation
// marks. Emoji, emoticons such as :-) and [嘻嘻], numbers and abbreviations stay
// whole.
type Unicode struct {
	Form string `yaml:"form" oneof:"v1" help:"v1 normalises text as models in version 1 files do"`
}

// Tokenize implements [emotion.Tokenizer].
func (u Unicode) Tokenize(text string, into *emotion.Tokens) error {
	return scan.Words(text, fold.Form(u.Form), into, nil)
}
