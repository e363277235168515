package scan

import (
	"bytes"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
)

// Fields appends to into what stands between the spaces of text.
func Fields(text string, into *emotion.Tokens) error {
	s, err := begin(text, into)
	if err != nil {
		return err
	}
	defer s.finish()
	for at := 1; at < len(s.text)-len(padding); at++ {
		if !isSpace(s.text[at]) {
			at = s.field(at)
		}
		if s.text[at] == '\n' {
			s.endLine()
		}
	}
	return nil
}

func (s *scanner) field(at int) int {
	end := at
	for !isSpace(s.text[end]) {
		end++
	}
	s.beginToken(at)
	// A full stop may cling to a word, and closing quotes to the full stop.
	bare := bytes.TrimRight(s.text[at:end], `"')]」』`)
	if last, size := utf8.DecodeLastRune(bare); size < len(bare) {
		s.ending = open
		if isTerminal(last) && s.abbreviated(at, at+max(1, bytes.IndexByte(bare, '.'))) != at+len(bare) {
			s.ending = ended
		}
	}
	return s.token(at, end)
}
