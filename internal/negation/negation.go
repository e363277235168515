// Package negation finds negators, degree adverbs and contrasts among the words
// of a sentence, and the words that they act on.
//
// [Phrases] finds them, however a tokenizer has cut them. A model that knows its
// opinion words then calls [Phrases.Terms], and one that is still to learn them
// calls [Phrases.Mark]. Saved models depend on every rule and number here.
package negation

import "slices"

// Role is the way in which a phrase acts on its neighbours.
type Role uint8

// The roles, which package lexicon describes.
const (
	None Role = iota
	Negator
	Degree
	Trailing
	Link
	Contrast
	Concession
	Pause
)

var roleNames = []string{Negator: "negator", "degree", "trailing", "link", "contrast", "concession", "pause"}

// Rule returns the meaning of a role, by its name in a lexicon's rules. A plain phrase has none.
func Rule(role string, weight float64) Meaning {
	if i := slices.Index(roleNames, role); i > 0 {
		return Meaning{Role(i), weight}
	}
	return Meaning{}
}

// Meaning is what a phrase does: it has a role or a polarity, or neither.
type Meaning struct {
	Role  Role
	Value float64 // the weight of the role, or else the polarity
}

const (
	// reach is how much text a negator or adverb looks across: three words, or
	// six Han characters.
	reach     = 6
	wordWidth = 2
	maxFactor = 4
)

// scope is what the negators and degree adverbs so far do to the next word.
type scope struct {
	factor float64 // below zero if they negate it
	left   int     // how much further they reach
}

var closed = scope{factor: 1}

// with adds a negator or an adverb. Inside a negation any adverb softens:
// "not very good" is milder than "not good".
func (s scope) with(m Meaning) scope {
	switch {
	case m.Role == Negator:
		s.factor *= -m.Value
	case s.factor < 0:
		s.factor *= min(m.Value, 1/m.Value)
	default:
		s.factor *= m.Value
	}
	return scope{max(-maxFactor, min(s.factor, maxFactor)), reach}
}

// past moves on by a width of text.
func (s scope) past(width int) scope {
	if s.left < width {
		return closed
	}
	return scope{s.factor, s.left - width}
}

func (r Role) endsClause() bool { return r == Contrast || r == Concession || r == Pause }
