package emotion

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/store"
)

// Tokenizer cuts text into words and sentences. It is safe for concurrent use.
type Tokenizer interface {
	// Tokenize appends the words of text to into, and ends the last sentence.
	Tokenize(text string, into *Tokens) error
}

// Chooser is a Tokenizer that stands for another, picked by looking at the
// training texts. The model keeps the one picked.
type Chooser interface {
	Choose(texts iter.Seq[string]) (Tokenizer, error)
}

// Splitter is a Tokenizer that takes the training texts' words as they are
// given, and learns from them only how to cut other texts alike.
type Splitter interface {
	// AsGiven returns the tokenizer without what it has learned.
	AsGiven() Tokenizer
}

// Packer is a Tokenizer with data, such as a dictionary, that models carry.
type Packer interface {
	Pack(into store.Store) error
	Unpack(from store.Store) (Tokenizer, error)
}

// ChooseTokenizer returns the tokenizer that t stands for on these texts.
func ChooseTokenizer(t Tokenizer, texts iter.Seq[string]) (Tokenizer, error) {
	if chooser, ok := t.(Chooser); ok {
		return chooser.Choose(texts)
	}
	return t, nil
}

// ChooseStreamTokenizer is [ChooseTokenizer] for texts that are still to be read.
// A [Splitter] can cut them without a first look, and gets none.
func ChooseStreamTokenizer(t Tokenizer, texts iter.Seq2[string, error]) (Tokenizer, error) {
	if _, ok := t.(Splitter); ok {
		return t, nil
	}
	var readErr error
	chosen, err := ChooseTokenizer(t, func(yield func(string) bool) {
		for text, err := range texts {
			if readErr = err; err != nil || !yield(text) {
				return
			}
		}
	})
	return chosen, cmp.Or(readErr, err)
}

// PackTokenizer saves the data of t, if it has any.
func PackTokenizer(t Tokenizer, into store.Store) error {
	if packer, ok := t.(Packer); ok {
		return packer.Pack(into.Sub("tokenizer"))
	}
	return nil
}

// UnpackTokenizer returns t with the data that [PackTokenizer] saved.
func UnpackTokenizer(t Tokenizer, from store.Store) (Tokenizer, error) {
	if packer, ok := t.(Packer); ok {
		return packer.Unpack(from.Sub("tokenizer"))
	}
	return t, nil
}

// Tokens is a reusable list of words grouped into sentences. The zero value is
// empty, and once it has grown, filling it again allocates nothing.
type Tokens struct {
	letters []byte
	tokens  []token
	ends    []int
}

type token struct{ from, to, start, end int32 }

// Reset empties the list.
func (t *Tokens) Reset() { t.letters, t.tokens, t.ends = t.letters[:0], t.tokens[:0], t.ends[:0] }

// Add appends a word, in its normal form, that stands at text[start:end].
func (t *Tokens) Add(word string, start, end int) { addToken(t, word, start, end) }

// AddBytes is Add for a word in a buffer, which it copies.
func (t *Tokens) AddBytes(word []byte, start, end int) { addToken(t, word, start, end) }

func addToken[S string | []byte](t *Tokens, word S, start, end int) {
	from := len(t.letters)
	t.letters = append(t.letters, word...)
	t.tokens = append(t.tokens, token{int32(from), int32(len(t.letters)), int32(start), int32(end)})
}

// EndSentence closes the current sentence, unless it is empty.
func (t *Tokens) EndSentence() {
	if n := len(t.tokens); n > 0 && (len(t.ends) == 0 || t.ends[len(t.ends)-1] < n) {
		t.ends = append(t.ends, n)
	}
}

// Len is the number of words.
func (t *Tokens) Len() int { return len(t.tokens) }

// Word returns the normal form of word i, valid until the next Reset.
func (t *Tokens) Word(i int) []byte { return t.letters[t.tokens[i].from:t.tokens[i].to] }

// Span returns the byte offsets of word i in the original text.
func (t *Tokens) Span(i int) (start, end int) { return int(t.tokens[i].start), int(t.tokens[i].end) }

// Sentences yields the words [first, last) of each sentence.
func (t *Tokens) Sentences() iter.Seq2[int, int] {
	return func(yield func(first, last int) bool) {
		first := 0
		for _, last := range t.ends {
			if !yield(first, last) {
				return
			}
			first = last
		}
		if first < len(t.tokens) {
			yield(first, len(t.tokens))
		}
	}
}

// Find returns the words [first, last) that next spell term, from word from on. It compares
// letters, since a tokenizer may cut Chinese otherwise within a text; other words match whole.
func (t *Tokens) Find(term *Tokens, from int) (first, last int, ok bool) {
	if from >= t.Len() || len(term.letters) == 0 {
		return 0, 0, false
	}
	// edge returns the first word that starts at or after a letter, and whether a term may start or end there.
	edge := func(at int) (word int, starts, allowed bool) {
		word, starts = slices.BinarySearchFunc(t.tokens, at, func(w token, at int) int { return int(w.from) - at })
		before, _ := utf8.DecodeLastRune(t.letters[:at])
		after, _ := utf8.DecodeRune(t.letters[at:])
		return word, starts, starts || at == len(t.letters) || unicode.Is(unicode.Han, before) || unicode.Is(unicode.Han, after)
	}
	for end := int(t.tokens[from].from); ; {
		gap := bytes.Index(t.letters[end:], term.letters)
		if gap < 0 {
			return 0, 0, false
		}
		first, starts, opens := edge(end + gap)
		end += gap + len(term.letters)
		if last, _, closes := edge(end); opens && closes {
			if !starts {
				first--
			}
			return first, last, true
		}
	}
}

// Words returns a copy of all the words.
func (t *Tokens) Words() []string {
	words := make([]string, t.Len())
	for i := range words {
		words[i] = string(t.Word(i))
	}
	return words
}
