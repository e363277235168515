// Package scan is what all the tokenizers share. It cuts a text that package
// fold has put in normal form into words and sentences.
package scan

import (
	"fmt"
	"math"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
	"golang.org/x/text/unicode/norm"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
)

// MaxWord is the most bytes in the normal form of a word; its span is never cut.
const MaxWord = 96

// maxText keeps offsets, and a text that grows when folded, within 32 bits.
const maxText = math.MaxInt32 / 2

type scanner struct {
	fold.Text
	into    *emotion.Tokens
	ending  ending
	spacing spacing

	boundaries *words.Iterator[[]byte]
	composer   norm.Iter
	composed   []byte
	run        []byte
	sizes      []int
}

var scanners = sync.Pool{New: func() any { return &scanner{boundaries: words.FromBytes(nil)} }}

func begin(text string, form fold.Form, into *emotion.Tokens) (*scanner, error) {
	if len(text) > maxText {
		return nil, fmt.Errorf("text has %d bytes; the limit is %d", len(text), maxText)
	}
	s := scanners.Get().(*scanner)
	if s.into, s.spacing = into, undecided; form == fold.V1 {
		s.spacing = betweenClauses
	}
	s.Fold(text, form)
	return s, nil
}

func (s *scanner) finish() {
	s.endLine()
	s.into = nil
	s.Release()
	scanners.Put(s)
}

// Words appends the words of text to into. Without a cutter, each Han
// character is a word.
func Words(text string, form fold.Form, into *emotion.Tokens, cutter Cutter) error {
	return Whole{}.Words(text, form, into, cutter)
}

// words adds the tokens of text[at:end], which a line break follows.
func (s *scanner) words(at, end int, cutter Cutter) (err error) {
	for text, into := s.Bytes, s.into; at < end && err == nil; {
		switch b := text[at]; {
		case fold.IsAlphanumeric[b]:
			at = s.word(at)
		case fold.CommonHan(b) && cutter == nil:
			s.beginWord(at)
			for ; fold.CommonHan(text[at]); at += 3 {
				into.AddBytes(text[at:at+3], s.Origin(at), s.Origin(at+3))
			}
		case b == ' ':
			at++
		case b == '\n':
			s.endLine()
			at++
		case cutter != nil && fold.HanSize(text[at:]) > 0:
			at, err = s.hanRun(at, cutter)
		default:
			at = s.mark(at)
		}
	}
	return err
}

// The methods below add the tokens that start at text[at], and return their end.

// word starts at an ASCII letter or digit.
func (s *scanner) word(at int) int {
	text := s.Bytes
	for s.ending == open { // most of English: short words with one space between
		size := letters(text[at:])
		if text[at+size] != ' ' || size == 0 {
			break
		}
		s.into.AddBytes(text[at:at+size], s.Origin(at), s.Origin(at+size))
		if at += size + 1; !fold.IsLetter(text[at]) {
			return at
		}
	}
	end := at + max(1, letters(text[at:]))
	for {
		for fold.IsAlphanumeric[text[end]] {
			end++
		}
		if text[end] == ' ' {
			s.beginWord(at)
			s.add(clip(text[at:end]), at, end)
			return end + 1
		}
		if !joins(text, end) || text[end+1] >= utf8.RuneSelf {
			break
		}
		end++
	}
	switch next := text[end]; {
	case next >= utf8.RuneSelf && !fold.CommonHan(next) || joins(text, end):
		return s.segments(at)
	case next != '.' && next != ':' && next != '_': // which the shapes below need
		s.beginWord(at)
		s.add(clip(text[at:end]), at, end)
		return end
	}
	if end == at+1 {
		if size := uprightFace(text[at:]); size > 0 {
			return s.token(at, at+size)
		}
	}
	s.beginWord(at)
	if size := fold.Link(text[at:]); size > 0 && s.Form == fold.V1 {
		s.add([]byte("<url>"), at, at+size)
		return at + size
	}
	end = max(end, s.abbreviated(at, end))
	s.add(clip(text[at:end]), at, end)
	return end
}

// abbreviated is the end of the abbreviation or initial that starts with the
// word text[at:end], or else at.
func (s *scanner) abbreviated(at, end int) int {
	text := s.Bytes
	if size := abbreviation(text[at:], end-at); size > 0 {
		if string(text[at:end]) == "etc" {
			s.ending = unlessLower
		}
		return at + size
	}
	if end == at+1 && text[at] != 'i' && fold.IsSpace(text[at-1]) && string(text[end:end+2]) == ". " &&
		unicode.IsUpper(s.Written(at)) && fold.IsLetter(text[end+2]) {
		return end + 1
	}
	return at
}

// mark starts at punctuation, a symbol or a letter beyond ASCII.
func (s *scanner) mark(at int) int {
	text := s.Bytes[at:]
	r, size := utf8.DecodeRune(text)
	if r != ',' && r != '。' && !fold.IsSpace(text[size]) { // the commonest cases start no shape
		if size, form := sidewaysFace(text); size > 0 {
			s.add(text[:form], at, at+size)
			return at + size
		}
		if size := max(sticker(text), uprightFace(text)); size > 0 {
			return s.token(at, at+size)
		}
	}
	switch next := text[size]; {
	case r == '.' && next == '.':
		end := skip(s.Bytes, at, '.')
		s.beginMark(r, at)
		s.add([]byte("..."), at, end)
		return end
	case r == '.' && fold.IsDigit(next) && fold.IsSpace(s.Bytes[at-1]):
		return s.word(at)
	case r >= utf8.RuneSelf && r != '。' && r != '、', (r == '#' || r == '*') && string(text[1:4]) == keycap:
		return s.segments(at)
	}
	s.beginMark(r, at)
	s.add(text[:size], at, at+size)
	return at + size
}

const keycap = "\u20e3"

// segments leaves a stretch with no ASCII punctuation between its words, and
// no Han, to the rules of Unicode's annex 29.
func (s *scanner) segments(at int) int {
	text := s.Bytes
	_, size := utf8.DecodeRune(text[at:])
	end := at + size
	for fold.IsAlphanumeric[text[end]] || text[end] >= utf8.RuneSelf && fold.HanSize(text[end:]) == 0 || joins(text, end) {
		end++
	}
	s.boundaries.SetText(text[at:end])
	for s.boundaries.Next() {
		from, to := at+s.boundaries.Start(), at+s.boundaries.End()
		if from > at && to == end && !fold.IsSpace(text[end]) {
			return from // it may start a face, an abbreviation or a link
		}
		s.beginToken(from)
		s.token(from, to)
	}
	return end
}

// beginToken is beginWord or beginMark, whichever suits text[at].
func (s *scanner) beginToken(at int) {
	if r, _ := utf8.DecodeRune(s.Bytes[at:]); unicode.IsLetter(r) || unicode.IsNumber(r) {
		s.beginWord(at)
	} else {
		s.beginMark(r, at)
	}
}

// token adds text[at:end], with its accents composed.
func (s *scanner) token(at, end int) int {
	word := s.Bytes[at:end]
	if norm.NFC.QuickSpan(word) < len(word) {
		s.composed = s.composed[:0]
		for s.composer.Init(norm.NFC, word); !s.composer.Done() && len(s.composed) < MaxWord; {
			s.composed = append(s.composed, s.composer.Next()...)
		}
		word = s.composed
	}
	s.add(clip(word), at, end)
	return end
}

func (s *scanner) add(word []byte, at, end int) {
	s.into.AddBytes(word, s.Origin(at), s.Origin(end))
}

// clip cuts a word to MaxWord, between characters.
func clip(word []byte) []byte {
	if len(word) <= MaxWord {
		return word
	}
	end := MaxWord
	for !utf8.RuneStart(word[end]) {
		end--
	}
	return word[:end]
}
