package linear

import (
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/internal/negation"
)

// Saved models depend on every number in this file.

// The length of a group of features, beside that of the text's n-grams.
const (
	termLength     = 1
	nearLength     = 2
	sidedLength    = 1.7
	frameLength    = 1
	crossingLength = 2.5
)

// A word next to a term has a nearness of 1, which falls from there outwards.
const (
	wordFade   = 0.8
	clauseFade = 0.3 // at a punctuation mark or a "but"
	faintest   = 0.05
)

const (
	frameWords  = 3 // on both sides of a term together
	maxMentions = 8
)

// mention is a place where the text names the aspect.
type mention struct {
	term   span
	window span // the term and the words near it
}

// aspectReader is the scratch memory for a document's aspect.
type aspectReader struct {
	aspect   passage
	wanted   []byte // the letters of the aspect's words
	mentions []mention
	near     []negation.Word // the text's words, with their nearness for stress
}

// addAspect adds what the text says around a term. An aspect that the text does
// not name is a category, which has its own weight for every word. The two share
// no features, so that a model that knows only terms falls back on the text alone.
func (e *extractor) addAspect(aspect string) error {
	if err := e.read(aspect, &e.aspect); err != nil || len(e.aspect.words) == 0 {
		return err
	}
	if e.findMentions(); len(e.mentions) > 0 {
		e.addTerm()
		return nil
	}
	category := pair(saltCategory, hash(e.wanted))
	e.addKey(keyOf(category)|phraseBit, 1, span{})
	e.endGroup(aspectField, termLength)
	e.addCrossed(category, e.text.words)
	e.endWordGroup(aspectField, crossingLength)
	return nil
}

func (e *extractor) addTerm() {
	e.addKey(keyOf(pair(pair(saltTerm, 0), hash(e.wanted)))|phraseBit, 1, span{})
	e.addNGrams(saltTerm, e.aspect.words, 0, 1)
	e.endGroup(aspectField, termLength)

	// These are the text's own features, which so count more where they are near.
	for _, m := range e.mentions {
		for _, side := range [...]span{{m.window.first, m.term.first}, {m.term.last, m.window.last}} {
			e.addNGrams(saltWords, e.near[:side.last], side.first, min(e.Words, 2))
			e.addLetters(e.near[:side.last], side.first)
		}
	}
	e.endWordGroup(aspectField, nearLength)

	for _, m := range e.mentions {
		e.addNGrams(saltBefore, e.near[:m.term.first], m.window.first, 1)
		e.addNGrams(saltAfter, e.near[:m.window.last], m.term.last, 1)
	}
	e.endWordGroup(aspectField, sidedLength)

	for _, m := range e.mentions {
		e.addFrames(m.term)
	}
	e.endWordGroup(aspectField, frameLength)
}

// addFrames adds the n-grams that have a blank for the term, such as "the _ was".
func (e *extractor) addFrames(term span) {
	words := e.text.words
	with := func(h uint64, i int) uint64 {
		if i < 0 || i >= len(words) {
			return pair(h, 0)
		}
		return pair(h, words[i].Hash)
	}
	left := pair(saltFrame, 0)
	for before := range frameWords + 1 {
		h := pair(left, saltFrame)
		for after := range frameWords + 1 - before {
			from := span{max(term.first-before, 0), min(term.last+after, len(words))}
			e.addKey(keyOf(h)|one(before+after > 1), ngramStrengths[max(before+after-1, 0)], from)
			h = with(h, term.last+after)
		}
		left = with(left, term.first-1-before)
	}
}

func (e *extractor) findMentions() {
	e.wanted = e.wanted[:0]
	for i := range e.aspect.words {
		e.wanted = append(e.wanted, e.aspect.tokens.Word(i)...)
	}
	e.mentions, e.near = e.mentions[:0], append(e.near[:0], e.text.words...)
	for i := range e.near {
		e.near[i].Stress = 0
	}
	for from := 0; len(e.mentions) < maxMentions; {
		first, last, ok := e.text.tokens.Find(&e.aspect.tokens, from)
		if !ok {
			return
		}
		e.mentions, from = append(e.mentions, mention{span{first, last}, span{e.fade(first-1, -1) + 1, e.fade(last, 1)}}), last
	}
}

// fade gives the words from i onwards their nearness, and returns the first that is too far.
func (e *extractor) fade(i, step int) int {
	words := e.text.words
	for nearness := float32(1); i >= 0 && i < len(words); i += step {
		if words[i].Stress != words[i-step].Stress { // a contrast lies between them
			nearness *= clauseFade
		}
		if nearness < faintest {
			break
		}
		e.near[i].Stress = max(e.near[i].Stress, nearness)
		nearness *= wordFade
		if r, _ := utf8.DecodeRune(e.text.tokens.Word(i)); unicode.IsPunct(r) {
			nearness *= clauseFade
		}
	}
	return i
}
