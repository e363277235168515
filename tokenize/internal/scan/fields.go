package scan

import (
	"bytes"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
)

// LongestWord is the most Han characters that count as one word of segmented text.
const LongestWord = 8

// Fields appends to into what stands between the spaces of text. A field with an
// emoji or an [emoticon] is cut as [Words] does it, and so is Chinese that is not
// segmented, if there is a cutter.
func Fields(text string, form fold.Form, into *emotion.Tokens, cutter Cutter) error {
	s, err := begin(text, form, into)
	if err != nil {
		return err
	}
	defer s.finish()
	cuts := cutter != nil
	if !cuts {
		cutter = uncut{}
	}
	for at, text := 1, s.Bytes; at < len(text)-len(fold.Padding) && err == nil; at++ {
		end, has := at, byte(0)
		for ; !fold.IsSpace(text[end]); end++ {
			has |= mayStart[text[end]]
		}
		switch {
		case end == at:
		case cuts && has&han != 0 && (end-at > 3*LongestWord || !s.segmented(at)),
			has&picture != 0 && form != fold.V1 && hasPicture(text[at:], end-at):
			space := text[end]
			text[end] = '\n' // which no word reads past
			err = s.words(at, end, cutter)
			text[end] = space
		case has&other == 0 && (text[at] != 0xE4 || text[at+1] != 0xB7): // a plain word, and no hexagram
			s.beginWord(at)
			s.add(clip(text[at:end]), at, end)
		default:
			s.field(at, end)
		}
		if at = end; text[at] == '\n' {
			s.endLine()
		}
	}
	return err
}

// What a byte may start.
const (
	han = 1 << iota
	picture
	other // than an ASCII letter, a digit or a common Han character
)

var mayStart = func() (table [256]byte) {
	for i := range table {
		switch b := byte(i); {
		case fold.CommonHan(b):
			table[b] = han
		case b == '[' || b == 0xE2 || b == 0xE3 || b == 0xF0:
			table[b] = picture | other
		case utf8.RuneStart(b) && !fold.IsAlphanumeric[b]:
			table[b] = other
		}
	}
	return table
}()

// hasPicture reports whether an emoji or an emoticon starts in text[:end].
func hasPicture(text []byte, end int) bool {
	for at := 0; at < end; {
		r, size := utf8.DecodeRune(text[at:])
		if fold.IsPicture(r) || r == '[' && sticker(text[at:]) > 0 {
			return true
		}
		at += size
	}
	return false
}

// uncut is a [Cutter] that leaves each run whole.
type uncut struct{}

func (uncut) Cut(run []byte, sizes []int) ([]int, error) { return append(sizes, len(run)), nil }

func (s *scanner) field(at, end int) {
	s.beginToken(at)
	// A full stop may cling to a word, and closing quotes to the full stop.
	bare := bytes.TrimRight(s.Bytes[at:end], `"')]」』`)
	if last, size := utf8.DecodeLastRune(bare); size < len(bare) {
		s.ending = open
		if isTerminal(last) && s.abbreviated(at, at+max(1, bytes.IndexByte(bare, '.'))) != at+len(bare) {
			s.ending = ended
		}
	}
	s.token(at, end)
}
