package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/internal/trie"
)

// addedToken is a string that is one token wherever it stands in a text.
type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word,omitzero"` // not as part of a word
	StripLeft  bool   `json:"lstrip,omitzero"`      // it swallows the spaces before it
	StripRight bool   `json:"rstrip,omitzero"`
	Normalized bool   `json:"normalized,omitzero"` // it is looked for in the normalised text
}

type addedTokens struct {
	tokens []addedToken
	trie   *trie.Trie // gives indices of tokens
	starts [256]bool
}

func newAddedTokens(tokens []addedToken) addedTokens {
	a, contents := addedTokens{tokens: tokens}, make([]string, len(tokens))
	for i, token := range tokens {
		if contents[i] = token.Content; token.Content != "" {
			a.starts[token.Content[0]] = true
		}
	}
	a.trie = trie.New(contents)
	return a
}

func (a *addedTokens) empty() bool { return len(a.tokens) == 0 }

// split goes through text, and reports each added token and each stretch between.
func (a *addedTokens) split(text string, between func(start, end int), found func(id int32, start, end int)) {
	done := 0
	for i := 0; i < len(text); i++ {
		if !a.starts[text[i]] {
			continue
		}
		index, length := a.trie.Longest(0, text[i:])
		if index == none {
			continue
		}
		token, start, end := a.tokens[index], i, i+length
		i = end - 1
		if token.SingleWord && touchesWord(text, start, end) {
			continue
		}
		before := text[done:start]
		if token.StripLeft {
			before = strings.TrimRightFunc(before, unicode.IsSpace)
		}
		if before != "" {
			between(done, done+len(before))
		}
		found(token.ID, start, end)
		if token.StripRight {
			end = len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
		}
		done, i = end, end-1
	}
	if done < len(text) {
		between(done, len(text))
	}
}

func touchesWord(text string, start, end int) bool {
	inWord := func(r rune, _ int) bool { return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Pc) }
	return inWord(utf8.DecodeLastRuneInString(text[:start])) || inWord(utf8.DecodeRuneInString(text[end:]))
}
