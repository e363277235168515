package tokenize

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/trie"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/scan"
)

// Whitespace cuts text at spaces, and around emoji and [emoticons]. A sentence
// ends at a line break, or with a word that ends in a full stop or a like mark.
//
// Trained on segmented Chinese, it keeps the words that it saw, and cuts
// unsegmented Chinese into them.
type Whitespace struct {
	Form string `yaml:"form" oneof:"v1" help:"v1 normalises text as models in version 1 files do"`

	words *wordList // nil until chosen or unpacked
}

// Tokenize implements [emotion.Tokenizer].
func (w Whitespace) Tokenize(text string, into *emotion.Tokens) error {
	var cutter scan.Cutter
	if w.knowsWords() {
		cutter = seenWords{w.words}
	}
	return scan.Fields(text, fold.Form(w.Form), into, cutter)
}

func (w Whitespace) knowsWords() bool { return w.words != nil && len(w.words.costs) > 0 }

// AsGiven implements [emotion.Splitter].
func (w Whitespace) AsGiven() emotion.Tokenizer { return Whitespace{Form: w.Form} }

// Choose returns a tokenizer with the Chinese words at the start of texts, if
// those are segmented and w is not trained already.
func (w Whitespace) Choose(texts iter.Seq[string]) (emotion.Tokenizer, error) {
	const maxTexts, maxBytes, maxBytesEach, maxWords = 200_000, 16 << 20, 64 << 10, 100_000
	// A word of one text would give that text away to whoever has the model.
	const fewestTexts = 2
	if w.words != nil || fold.Form(w.Form) == fold.V1 {
		return w, nil
	}
	var (
		census  fold.Census
		tokens  emotion.Tokens
		counter emotion.Counter // of the texts that have each word
		seen    = map[string]bool{}
	)
	for text := range sample(texts, maxTexts, maxBytes, maxBytesEach) {
		if !strings.ContainsFunc(text, fold.IsHan) {
			continue
		}
		census.Count(text)
		tokens.Reset()
		if err := w.Tokenize(text, &tokens); err != nil {
			return nil, err
		}
		clear(seen)
		for i := range tokens.Len() {
			if word := tokens.Word(i); !seen[string(word)] && isChineseWord(string(word)) {
				seen[string(word)] = true
				counter.Count(word, 1)
			}
		}
	}
	if w.words = newWordList(nil, nil); census.Segmented() {
		w.words = newWordList(counter.Frequent(fewestTexts, maxWords))
	}
	return w, nil
}

func isChineseWord(word string) bool {
	return strings.TrimLeftFunc(word, fold.IsHan) == "" && utf8.RuneCountInString(word) <= scan.LongestWord
}

// Pack saves the words, if there are any, in a model.
func (w Whitespace) Pack(into store.Store) error {
	if w.knowsWords() {
		w.words.save(into)
	}
	return nil
}

// Unpack returns a tokenizer with the words that Pack saved.
func (w Whitespace) Unpack(from store.Store) (_ emotion.Tokenizer, err error) {
	if w.words = newWordList(nil, nil); from.Has("costs") {
		if w.words, err = restoreWordList(from); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// seenWords leaves a listed word whole, even if its parts are likelier.
type seenWords struct{ *wordList }

func (s seenWords) Cut(run []byte, sizes []int) ([]int, error) {
	if s.trie.ID(run) != trie.None {
		return append(sizes, len(run)), nil
	}
	return s.wordList.Cut(run, sizes)
}
