package registry

import (
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
)

// The built-in parts, by kind and name.
func init() {
	Register[emotion.Tokenizer]("unicode", tokenize.Unicode{})
	Register[emotion.Tokenizer]("whitespace", tokenize.Whitespace{})
	Register[emotion.Tokenizer]("words", tokenize.Words{})
}
