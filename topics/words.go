package topics

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/stopwords"
	"github.com/affect/affect/internal/wordfile"
)

// word is a word of a text, and the one directly before it.
type word struct{ id, after int32 }

// noWord stands before the first word of a sentence, and for any word left out.
const noWord = -1

// readStopFile moves the words of the file to StopWords, so that the model keeps them.
// Lists divide them by lines, spaces or commas, and have comments after # or, as Snowball's do, a bar.
func (l *Learner) readStopFile() error {
	if l.StopFile == "" {
		return nil
	}
	words := slices.Clone(l.StopWords)
	for row, err := range (wordfile.File{Path: l.StopFile, Encoding: l.Encoding, Separators: []string{"\t"}}).Rows() {
		if err != nil {
			return wordfile.Advise("stop_file", err)
		}
		line, _, _ := strings.Cut(" "+strings.Join(row.Cells, " "), " |")
		line, _, _ = strings.Cut(line, " #")
		words = slices.AppendSeq(words, strings.FieldsFuncSeq(line, func(r rune) bool {
			return unicode.IsSpace(r) || strings.ContainsRune(`,;"，、`, r)
		}))
	}
	words = slices.DeleteFunc(words, func(w string) bool { return !stopwords.Meaningful(w) })
	slices.Sort(words)
	if words = slices.Compact(words); len(words) > MaxStopWords || len(strings.Join(words, ", ")) > maxStopBytes {
		return fmt.Errorf("option stop_file: %s is over the limit of %d words or %d KiB", l.StopFile, MaxStopWords, maxStopBytes>>10)
	}
	l.StopWords, l.StopFile, l.Encoding = words, "", ""
	return nil
}

// Limits on a file of stop words, which must fit in a spec.
const (
	MaxStopWords = 50_000
	maxStopBytes = 512 << 10
)

// wordFilter returns a test for the words worth modelling.
func (l *Learner) wordFilter() (func(string) bool, error) {
	stop := map[string]bool{}
	if l.StopList != "none" {
		stop = stopwords.Set()
	}
	var tokens emotion.Tokens
	for _, w := range l.StopWords {
		stop[w] = true
		tokens.Reset()
		if err := l.Tokenizer.Tokenize(w, &tokens); err != nil {
			return nil, err
		}
		if tokens.Len() == 1 {
			stop[string(tokens.Word(0))] = true // its normal form
		}
	}
	return func(w string) bool {
		return !stop[strings.ToLower(w)] && !stop[w] && stopwords.Meaningful(w)
	}, nil
}

// appendKnown appends the words of tokens that are in the vocabulary, and their places among the tokens.
func appendKnown(words []word, places []int, tokens *emotion.Tokens, vocabulary *emotion.Vocabulary) ([]word, []int) {
	for first, last := range tokens.Sentences() {
		after := int32(noWord)
		for i := first; i < last; i++ {
			id, ok := vocabulary.Find(tokens.Word(i))
			if !ok {
				after = noWord
				continue
			}
			words, places, after = append(words, word{id, after}), append(places, i), id
		}
	}
	return words, places
}
