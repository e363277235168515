package aspects

import (
	"iter"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/negation"
	"github.com/affect/affect/tokenize"
)

// phrases is a table of words and phrases in their normal form. Chinese is read
// by character, so finding them needs no dictionary.
type phrases[T any] map[string]entry[T]

type entry[T any] struct {
	value  T
	listed bool // or else it only starts a longer phrase
}

// spell returns the normal form of a phrase, or nothing if it has no tokens, and makes room for it.
func (p phrases[T]) spell(phrase string) (string, error) {
	var tokens emotion.Tokens
	if err := (tokenize.Unicode{}).Tokenize(phrase, &tokens); err != nil {
		return "", err
	}
	var key []byte
	for i := range tokens.Len() {
		key = negation.Join(key, tokens.Word(i))
		p[string(key)] = p[string(key)]
	}
	return string(key), nil
}

// span is the tokens [first, last).
type span struct{ first, last int }

// find yields the longest phrases among some tokens, from left to right.
func (p phrases[T]) find(tokens *emotion.Tokens, within span) iter.Seq2[span, T] {
	return func(yield func(span, T) bool) {
		key := make([]byte, 0, 64)
		for first := within.first; first < within.last; {
			var longest entry[T]
			end := first + 1
			key = key[:0]
			for i := first; i < within.last; i++ {
				key = negation.Join(key, tokens.Word(i))
				e, starts := p[string(key)]
				if !starts {
					break
				} else if e.listed {
					longest, end = e, i+1
				}
			}
			if longest.listed && !yield(span{first, end}, longest.value) {
				return
			}
			first = end
		}
	}
}

// inflections returns the plural and possessive of an English noun.
func inflections(word string) []string {
	stem, last := word[:len(word)-1], word[len(word)-1]
	switch {
	case last < 'a' || last > 'z' || len(word) < 3:
		return nil
	case last == 'y' && !strings.ContainsAny(stem[len(stem)-1:], "aeiou"):
		return []string{stem + "ies", word + "'s"}
	case last == 's' || last == 'x' || strings.HasSuffix(word, "ch") || strings.HasSuffix(word, "sh"):
		return []string{word + "es", word + "'s"}
	case last == 'o':
		return []string{word + "s", word + "es", word + "'s"}
	}
	return []string{word + "s", word + "'s"}
}
