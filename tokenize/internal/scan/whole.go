package scan

import (
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
)

// Whole is a set of words in normal form, such as t恤 and c++, that the usual
// rules would divide before any [Cutter] saw them. The zero value is empty.
type Whole struct{ starts map[string]bool } // each start of a word, and whether it is one

// Add adds a word, which has no spaces.
func (w *Whole) Add(word string) {
	if w.starts == nil {
		w.starts = map[string]bool{}
	}
	for size := 1; size <= len(word); size++ {
		w.starts[word[:size]] = w.starts[word[:size]] || size == len(word)
	}
}

// Words is the function [Words], but keeps these words whole.
func (w Whole) Words(text string, form fold.Form, into *emotion.Tokens, cutter Cutter) error {
	s, err := begin(text, form, into)
	if err != nil {
		return err
	}
	defer s.finish()
	done, end := 1, len(s.Bytes)-len(fold.Padding)
	for at := done; at < end && w.starts != nil; at++ {
		size := w.longest(s.Bytes, at)
		if size == 0 {
			continue
		}
		first := s.Bytes[at]
		s.Bytes[at] = '\n' // which no word reads past
		if err := s.words(done, at, cutter); err != nil {
			return err
		}
		s.Bytes[at] = first
		s.beginToken(at)
		done = s.token(at, at+size)
		at = done - 1
	}
	return s.words(done, end, cutter)
}

// longest is the size of the longest word at text[at] that divides no Latin word or number.
func (w Whole) longest(text []byte, at int) (size int) {
	within := func(at int) bool { return fold.IsAlphanumeric[text[at-1]] && fold.IsAlphanumeric[text[at]] }
	for end := at + 1; !within(at); end++ {
		isWord, starts := w.starts[string(text[at:end])]
		if !starts {
			break
		}
		if isWord && !within(end) {
			size = end - at
		}
	}
	return size
}
