package scan

import (
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/internal/fold"
)

// ending says whether the sentence ends before the next word. It is put off
// until then so that closing quotes, further marks and emoji stay in it.
type ending uint8

const (
	open        ending = iota
	unlessLower        // as after "..." or `"Wow!"`, where a sentence may go on
	ended
)

// beginWord settles a pending end before the word at text[at].
func (s *scanner) beginWord(at int) {
	if s.ending != open {
		s.settle(at)
	}
}

func (s *scanner) settle(at int) {
	if s.ending == ended || !unicode.IsLower(s.Written(at)) {
		s.into.EndSentence()
	}
	s.ending = open
}

func (s *scanner) endLine() {
	s.into.EndSentence()
	s.ending = open
}

// beginMark notes what the punctuation or symbol r at text[at] does to the sentence.
func (s *scanner) beginMark(r rune, at int) {
	switch {
	case r == ',' || r == ';' || r == '、':
		s.ending = open
	case r == '.' && (fold.IsLetter(s.Bytes[at+1]) || s.Bytes[at+1] == '.'):
		s.ending = max(s.ending, unlessLower)
	case isTerminal(r):
		s.ending = ended
	case s.ending == open || r == '~' || fold.IsPicture(r):
	case s.closes(r, at):
		s.ending = unlessLower
	default:
		s.settle(at)
	}
}

func isTerminal(r rune) bool {
	return r == '.' || r == '!' || r == '?' || r == '。' || r >= utf8.RuneSelf && unicode.Is(unicode.Sentence_Terminal, r)
}

// closes reports whether r at text[at] is a closing quote or bracket.
func (s *scanner) closes(r rune, at int) bool {
	if r != '"' && r != '\'' {
		return unicode.In(r, unicode.Pe, unicode.Pf)
	}
	written := s.Written(at)
	return unicode.Is(unicode.Pf, written) || !unicode.Is(unicode.Pi, written) && !fold.IsSpace(s.Bytes[at-1])
}
