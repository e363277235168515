package embedded

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/tokenize"
)

// Language reports whether a model with these words can read a text. A text with
// too few letters to tell, such as a number or an emoji, is in every language.
type Language func(text string, words *emotion.Vocabulary) bool

// Chinese goes by the script. Words in Latin letters may be brands, or slang that it knows.
func Chinese(text string, words *emotion.Vocabulary) bool {
	w := read(text, words)
	japanese := w.kana > 1 && 5*w.kana > w.han
	return !japanese && w.other <= max(w.han, 2) && (fold.IsChinese(text) || w.words <= 1 && w.strangeWords == 0)
}

// English tells other languages in Latin letters by how few of their words the model knows.
func English(text string, words *emotion.Vocabulary) bool {
	w := read(text, words)
	foreign := w.strangeWords > 1 && w.strange > (1+2*w.telling)*w.known
	return !foreign && w.kana+w.other <= max(w.known, 2) && !fold.IsChinese(text)
}

// writing counts the letters in the start of a text, outside links and @names.
type writing struct {
	han, kana, other    int
	known, strange      int // Latin letters, by whether the model has their word; names are neither
	words, strangeWords int // in Latin letters
	telling             int // words that only English has, beside which strange ones are slang
}

var telling = emotion.NewVocabulary(strings.Fields("the and that this you your my with are it it's i'm not have they what just lol"))

var buffers = sync.Pool{New: func() any { return new(emotion.Tokens) }}

func read(text string, words *emotion.Vocabulary) (w writing) {
	const sample = 600 // bytes
	tokens := buffers.Get().(*emotion.Tokens)
	defer buffers.Put(tokens)
	tokens.Reset()
	_ = tokenize.Unicode{}.Tokenize(text[:min(len(text), sample)], tokens) // it fails on no text
	for i := range tokens.Len() {
		word := tokens.Word(i)
		letters := utf8.RuneCount(word)
		switch first, _ := utf8.DecodeRune(word); {
		case fold.IsHan(first):
			w.han++
		case !unicode.IsLetter(first):
		case unicode.Is(unicode.Latin, first):
			start, end := tokens.Span(i)
			w.addWord(word, text[start:end], words)
		case unicode.Is(unicode.Hiragana, first):
			w.kana += letters
		case letters == 1: // as in the face ヽ(ಠ益ಠ)ノ
		case unicode.Is(unicode.Katakana, first):
			w.kana += letters
		default:
			w.other += letters
		}
	}
	return w
}

func (w *writing) addWord(word []byte, spelled string, words *emotion.Vocabulary) {
	first, _ := utf8.DecodeRuneInString(spelled)
	last, _ := utf8.DecodeLastRuneInString(spelled)
	w.words++
	if _, known := words.FindStretched(word); known {
		w.known += len(word)
		if _, ok := telling.Find(word); ok {
			w.telling++
		}
	} else if name := unicode.IsUpper(first) && !unicode.IsUpper(last) && utf8.RuneCount(word) == len(word); !name {
		w.strange, w.strangeWords = w.strange+len(word), w.strangeWords+1
	}
}
