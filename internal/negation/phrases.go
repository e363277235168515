package negation

import (
	"maps"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fnv"
	"github.com/affect/affect/internal/fold"
)

// Join appends a token to a phrase. Han needs no spaces, so a Chinese phrase
// is the same whether it was cut into words or characters.
func Join(phrase, token []byte) []byte {
	if len(phrase) > 0 && spaced(phrase, token) {
		phrase = append(phrase, ' ')
	}
	return append(phrase, token...)
}

func spaced(before, after []byte) bool {
	if startsWithHan(after) {
		return false
	}
	last, _ := utf8.DecodeLastRune(before)
	return !fold.IsHan(last)
}

func startsWithHan(word []byte) bool { return len(word) > 0 && fold.HanSize(word) > 0 }

// Spaces says whether the spaces in a phrase tell it from another.
type Spaces bool

// A lexicon must tell "no table" from "notable", while rules alone can take
// "noone" for "no one".
const (
	HeedSpaces   Spaces = true
	IgnoreSpaces Spaces = false
)

// Phrases is a table of meanings, looked up by the hash of their phrases.
type Phrases struct {
	slots    []slot
	shift    int
	meanings []Meaning // the first stands for none
	spaces   Spaces
}

type slot struct {
	hash    uint64
	meaning uint32 // zero for the mere start of a phrase
	opens   bool   // a longer phrase starts so
}

// New returns the table of phrases that are spelled as [Join] spells them.
func New(meanings map[string]Meaning, spaces Spaces) *Phrases {
	p := &Phrases{meanings: make([]Meaning, 1, 1+len(meanings)), spaces: spaces}
	found := make(map[uint64]slot, len(meanings))
	for _, phrase := range slices.Sorted(maps.Keys(meanings)) {
		h, afterHan := fnv.Empty, false
		for i, r := range phrase {
			if i > 0 && (r == ' ' || afterHan || fold.IsHan(r)) { // where a token may end
				found[h] = slot{h, found[h].meaning, true}
			}
			if afterHan = fold.IsHan(r); r != ' ' || spaces == HeedSpaces {
				h = fnv.Extend(h, string(r))
			}
		}
		found[h] = slot{h, uint32(len(p.meanings)), found[h].opens}
		p.meanings = append(p.meanings, meanings[phrase])
	}
	// A small table is made sparse, so that most words meet an empty slot at once.
	const sparseBits = 13
	size := bits.Len(uint(len(found)))
	size = max(size+1, min(size+3, sparseBits))
	p.slots, p.shift = make([]slot, 1<<size), 64-size
	for h, entry := range found {
		*p.slot(h) = entry
	}
	return p
}

func (p *Phrases) slot(h uint64) *slot {
	const golden = 0x9e3779b97f4a7c15
	i := h * golden >> (p.shift & 63)
	for p.slots[i].hash != h && p.slots[i].hash != 0 {
		i = (i + 1) & uint64(len(p.slots)-1)
	}
	return &p.slots[i]
}

// match finds the longest phrase of tokens[first:limit] that starts with the
// first, whose hash is h. It returns its place in meanings, and its end.
func (p *Phrases) match(tokens *emotion.Tokens, h uint64, first, limit int) (meaning uint32, end int) {
	end = first + 1
	for next := end; ; next++ {
		entry := p.slot(h)
		if entry.meaning != 0 {
			meaning, end = entry.meaning, next
		}
		if !entry.opens || next == limit {
			return meaning, end
		}
		if p.spaces == HeedSpaces && spaced(tokens.Word(next-1), tokens.Word(next)) {
			h = fnv.Extend(h, " ")
		}
		h = fnv.Extend(h, tokens.Word(next))
	}
}

func (p *Phrases) find(word []byte) (_ Meaning, ok bool) {
	i := p.slot(fnv.Extend(fnv.Empty, word)).meaning
	return p.meanings[i], i != 0
}

// compound reads a word that is not listed as negators and degree adverbs
// before one that is, since word tokenizers keep the likes of 不太好 whole.
func (p *Phrases) compound(word []byte) (_ Meaning, ok bool) {
	const hanBytes, longest = 3, 6
	if len(word) < 2*hanBytes || len(word) > longest*hanBytes || !startsWithHan(word) {
		return Meaning{}, false
	}
	for cut := len(word) - hanBytes; cut > 0; cut -= hanBytes {
		head, _ := p.find(word[:cut])
		if head.Role != Negator && head.Role != Degree {
			continue
		}
		rest, ok := p.find(word[cut:])
		if !ok {
			rest, ok = p.compound(word[cut:])
		}
		switch s := closed.with(head); {
		case !ok:
		case rest.Role == None:
			return Meaning{Value: s.factor * rest.Value}, true
		case rest.Role == Negator || rest.Role == Degree:
			if s = s.with(rest); s.factor < 0 {
				return Meaning{Negator, -s.factor}, true
			}
			return Meaning{Degree, s.factor}, true
		}
	}
	return Meaning{}, false
}
