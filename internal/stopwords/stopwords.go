// Package stopwords lists the English and Chinese words that say nothing of a
// text's subject. It leaves out negators, which carry sentiment.
package stopwords

import (
	_ "embed" // the lists
	"strings"
	"unicode"
)

var (
	//go:embed en.txt
	english string
	//go:embed zh.txt
	chinese string
)

// Set returns a new copy of the words.
func Set() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(english + chinese) {
		set[word] = true
	}
	return set
}

// Meaningful reports whether a word has a letter or an emoji, and not just digits and punctuation.
func Meaningful(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.Is(unicode.So, r) && r != unicode.ReplacementChar
	})
}
