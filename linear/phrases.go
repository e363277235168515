package linear

import (
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/internal/fnv"
)

// A hash can be matched by guessing, and overlapping n-grams chain into the
// sentence that they came from. So a model keeps a phrase, which is any feature
// made of several words, of letters, or of a word and a category, only if two
// different texts have it.

// phraseBit is set in the key of a phrase while it is in a bag. An index ignores it.
const phraseBit = 1

// origin tells a row's texts from those of other rows. Copies have the same one.
type origin struct{ text, article uint64 }

// of returns the text that a field's phrases come from. A context gives zero and
// vouches for none, since its sentences return in other rows and other windows.
func (o origin) of(field string) uint64 {
	switch field {
	case contextField:
		return 0
	case articleField:
		return o.article
	}
	return o.text
}

// fingerprint hashes the words, leaving out punctuation and symbols.
func (p *passage) fingerprint() uint64 {
	h := fnv.Empty
	for i, w := range p.words {
		if r, _ := utf8.DecodeRune(p.tokens.Word(i)); unicode.IsLetter(r) || unicode.IsDigit(r) {
			h = pair(h, w.Hash)
		}
	}
	return h
}

// sharedFeatures reports, by id, which features occur in two different texts.
func sharedFeatures(bags []bag, origins []origin, features int) []bool {
	shared, first := make([]bool, features), make([]uint64, features)
	for i := range bags {
		for g, part := range bags[i].parts() {
			text := origins[i].of(g.field)
			if text == 0 {
				continue
			}
			for _, id := range part.features {
				switch {
				case shared[id]:
				case first[id] == 0:
					first[id] = text
				default:
					shared[id] = first[id] != text
				}
			}
		}
	}
	return shared
}
