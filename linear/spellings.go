package linear

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/affect/affect/store"
)

// spellings maps characters to those that a model reads them as. Only models of
// format 1 have any, since their tokenizers do not fold traditional characters.
type spellings map[rune]rune

// apply keeps every byte where it is, so that evidence points at the right words.
func (s spellings) apply(text string) string {
	if len(s) == 0 {
		return text
	}
	letters := []byte(text)
	for i, from := range text {
		if to, ok := s[from]; ok {
			utf8.EncodeRune(letters[i:], to)
		}
	}
	return string(letters)
}

func (s spellings) save(into store.Store) {
	var pairs []rune
	for _, from := range slices.Sorted(maps.Keys(s)) {
		pairs = append(pairs, from, s[from])
	}
	into.Put("spellings", pairs)
}

func restoreSpellings(saved store.Store) (spellings, error) {
	pairs, err := saved.Get[rune]("spellings")
	if err != nil || len(pairs) == 0 {
		return nil, err
	}
	s := spellings{}
	for i := 1; i < len(pairs); i += 2 {
		from, to := pairs[i-1], pairs[i]
		if size := utf8.RuneLen(from); size < 0 || size != utf8.RuneLen(to) || from == utf8.RuneError {
			return nil, fmt.Errorf("%q cannot be read as %q: they must be characters of one length in UTF-8", from, to)
		}
		s[from] = to
	}
	return s, nil
}
