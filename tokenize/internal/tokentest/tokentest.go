// Package tokentest has the checks that every tokenizer's tests share.
package tokentest

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize/internal/scan"
)

// Cut returns the words of text between spaces, with " | " between sentences.
// It fails the test if the tokens break a promise that holds for any text.
func Cut(t testing.TB, tokenizer emotion.Tokenizer, text string) string {
	t.Helper()
	var tokens emotion.Tokens
	if err := tokenizer.Tokenize(text, &tokens); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	words, passed := tokens.Words(), 0
	for i, word := range words {
		if word == "" || len(word) > scan.MaxWord || !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsSpace) {
			t.Fatalf("%q: bad word %q", text, word)
		}
		start, end := tokens.Span(i)
		if start < passed || end <= start || end > len(text) || !utf8.ValidString(text[start:end]) {
			t.Fatalf("%q: word %q has the span %d to %d, after %d", text, word, start, end, passed)
		}
		passed = end
	}
	var sentences []string
	for first, last := range tokens.Sentences() {
		sentences = append(sentences, strings.Join(words[first:last], " "))
	}
	return strings.Join(sentences, " | ")
}

// Expect checks what [Cut] returns for each text.
func Expect(t testing.TB, tokenizer emotion.Tokenizer, want map[string]string) {
	t.Helper()
	for text := range want {
		if got := Cut(t, tokenizer, text); got != want[text] {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want[text])
		}
	}
}
