package scan

import (
	"bytes"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
)

// Fields appends to into what stands between the spaces of text.
func Fields(text string, form fold.Form, into *emotion.Tokens) error {
	s, err := begin(text, form, into)
	if err != nil {
		return err
	}
	defer s.finish()
	for at := 1; at < len(s.Bytes)-len(fold.Padding); at++ {
		if !fold.IsSpace(s.Bytes[at]) {
			at = s.field(at)
		}
		if s.Bytes[at] == '\n' {
			s.endLine()
		}
	}
	return nil
}

func (s *scanner) field(at int) int {
	end := at
	for !fold.IsSpace(s.Bytes[end]) {
		end++
	}
	s.beginToken(at)
	// A full stop may cling to a word, and closing quotes to the full stop.
	bare := bytes.TrimRight(s.Bytes[at:end], `"')]」』`)
	if last, size := utf8.DecodeLastRune(bare); size < len(bare) {
		s.ending = open
		if isTerminal(last) && s.abbreviated(at, at+max(1, bytes.IndexByte(bare, '.'))) != at+len(bare) {
			s.ending = ended
		}
	}
	return s.token(at, end)
}
