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
	const several = 1
	seen := make([]uint32, features) // by id: zero, the mark of its one text, or several
	for i := range bags {
		for g, part := range bags[i].parts() {
			text := origins[i].of(g.field)
			if text == 0 {
				continue
			}
			// No branch here could be predicted. Two texts with the same mark count as one, which keeps less.
			mark := uint32(text>>33) | 1<<31
			for _, id := range part.features {
				first := seen[id] + mark*one(seen[id] == 0)
				seen[id] = first + (several-first)*one(first != mark)
			}
		}
	}
	shared := make([]bool, features)
	for id, mark := range seen {
		shared[id] = mark == several
	}
	return shared
}
