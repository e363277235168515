package transformer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/checkpoint/tokenizer"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/tokenize"
)

// groupWords numbers the words that the tokens at these spans make up, so that an
// explanation weighs "unbearable" and not its pieces. A token for a space is in no word.
func groupWords(text string, spans []tokenizer.Span) []int32 {
	words, word, end := make([]int32, len(spans)), int32(-1), -1
	for i, span := range spans {
		if span.Start == span.End {
			words[i] = nn.None
			continue
		}
		if span.Start > end || span.Start == end && !insideWord(text, end) {
			word++
		}
		words[i], end = word, max(end, span.End)
	}
	return words
}

// insideWord reports whether there are letters or digits on both sides of an offset, in a script that has spaces.
func insideWord(text string, at int) bool {
	joins := func(r rune, _ int) bool {
		return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) &&
			!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	return joins(utf8.DecodeLastRuneInString(text[:at])) && joins(utf8.DecodeRuneInString(text[at:]))
}

// naming reports of each token whether it is part of a mention of the document's aspect. It is nil if there is no aspect.
func naming(doc *emotion.Document, spans []tokenizer.Span) []bool {
	if doc.Aspect == "" {
		return nil
	}
	var text, term emotion.Tokens
	named, at := make([]bool, len(spans)), 0
	if cmp.Or(tokenize.Unicode{}.Tokenize(doc.Text, &text), tokenize.Unicode{}.Tokenize(doc.Aspect, &term)) != nil {
		return named
	}
	for first, last, ok := text.Find(&term, 0); ok; first, last, ok = text.Find(&term, last) {
		start, _ := text.Span(first)
		_, end := text.Span(last - 1)
		for ; at < len(spans) && spans[at].Start < end; at++ {
			named[at] = spans[at].End > start
		}
	}
	return named
}

// wholeWords lists the tokens that are words of their own, without the mark of a space.
func (m *model) wholeWords() (words []string) {
	var tokens tokenizer.Tokens
	for id := range int32(m.tokenizer.Size()) {
		word := strings.TrimLeft(m.tokenizer.Piece(id), "▁Ġ")
		if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
			continue
		}
		tokens.Reset()
		if m.tokenizer.Append(&tokens, " "+word); slices.Contains(tokens.IDs, id) {
			words = append(words, word)
		}
	}
	return words
}

// Tokenize implements [emotion.Tokenizer], with the words of [groupWords] in the
// sentences that other models find.
func (m *model) Tokenize(text string, into *emotion.Tokens) error {
	var usual emotion.Tokens
	if err := (tokenize.Unicode{}).Tokenize(text, &usual); err != nil {
		return err
	}
	var sentenceStarts []int
	for first := range usual.Sentences() {
		if start, _ := usual.Span(first); first > 0 {
			sentenceStarts = append(sentenceStarts, start)
		}
	}
	for _, word := range m.wordSpans(text) {
		for ; len(sentenceStarts) > 0 && sentenceStarts[0] <= word.Start; sentenceStarts = sentenceStarts[1:] {
			into.EndSentence()
		}
		into.Add(text[word.Start:word.End], word.Start, word.End)
	}
	into.EndSentence()
	return nil
}

func (m *model) wordSpans(text string) (spans []tokenizer.Span) {
	var tokens tokenizer.Tokens
	m.tokenizer.Append(&tokens, text)
	for i, word := range groupWords(text, tokens.Spans) {
		if int(word) == len(spans) {
			spans = append(spans, tokens.Spans[i])
		} else if word != nn.None {
			spans[word].End = max(spans[word].End, tokens.Spans[i].End)
		}
	}
	return spans
}
