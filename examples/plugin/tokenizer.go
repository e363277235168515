package main

import (
	"regexp"
	"strings"

	"github.com/affect/affect/emotion"
)

// Stems cuts text at all but letters and digits, and keeps the start of each word.
type Stems struct {
	Length int `yaml:"length" default:"5" min:"1" max:"64" help:"letters to keep"`
}

var word = regexp.MustCompile(`[\pL\pN]+`)

// Tokenize implements emotion.Tokenizer. The whole text is one sentence.
func (s Stems) Tokenize(text string, into *emotion.Tokens) error {
	for _, span := range word.FindAllStringIndex(text, -1) {
		letters := []rune(strings.ToLower(text[span[0]:span[1]]))
		into.Add(string(letters[:min(len(letters), s.Length)]), span[0], span[1])
	}
	into.EndSentence()
	return nil
}
