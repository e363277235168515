package negation

import (
	"math"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fnv"
)

// opinionated is the polarity from which a word uses up a negator or adverb.
// Learned lexicons give nearly every word a little.
const opinionated = 0.5

// Term is a token, or a listed phrase of several, as its sentence modifies it.
type Term struct {
	Meaning
	First, Last int     // its tokens
	Factor      float64 // from negators and degree adverbs
	Focus       float64 // from contrast and concession
}

// Terms appends those of the sentence tokens[first:last] to terms. Negators and
// adverbs act up to the next opinion word.
func (p *Phrases) Terms(terms []Term, tokens *emotion.Tokens, first, last int) []Term {
	start := len(terms)
	for first < last {
		word := tokens.Word(first)
		meaning, end := p.match(tokens, fnv.Extend(fnv.Empty, word), first, last)
		t := Term{Meaning: p.meanings[meaning], First: first, Last: end, Factor: 1}
		if meaning == 0 {
			t.Meaning, _ = p.compound(word)
		}
		terms, first = append(terms, t), end
	}
	modify(terms[start:], tokens)
	focus(terms[start:])
	return terms
}

// Polarity is that of the term in its sentence.
func (t *Term) Polarity() float64 {
	if t.Role != None {
		return 0
	}
	return t.Factor * t.Value
}

// Strength is how much the term counts in its text.
func (t *Term) Strength() float64 {
	if t.Role != None {
		return 0
	}
	return t.Focus * min(math.Abs(t.Value), 1)
}

// Append appends the term's spelling to an empty buffer.
func (t *Term) Append(buffer []byte, tokens *emotion.Tokens) []byte {
	for i := t.First; i < t.Last; i++ {
		buffer = Join(buffer, tokens.Word(i))
	}
	return buffer
}

func (t *Term) width(tokens *emotion.Tokens) int {
	if !startsWithHan(tokens.Word(t.First)) {
		return wordWidth
	}
	var buffer [32]byte
	return utf8.RuneCount(t.Append(buffer[:0], tokens))
}

// modify gives each term of a sentence the factor of the words that act on it.
func modify(sentence []Term, tokens *emotion.Tokens) {
	pending := closed
	var opinion *Term // the latest in this clause
	for i := range sentence {
		switch t := &sentence[i]; {
		case t.Role == None:
			t.Factor = pending.factor
			if math.Abs(t.Value) >= opinionated {
				pending, opinion = closed, t
			} else if pending != closed {
				pending = pending.past(t.width(tokens))
			}
		case t.Role.endsClause():
			pending, opinion = closed, nil
		case t.Role == Negator, t.Role == Degree:
			pending = pending.with(t.Meaning)
		case t.Role == Trailing && opinion != nil:
			opinion.Factor, opinion = opinion.Factor*t.Value, nil
		case t.Role == Link && i > 0 && sentence[i-1].Factor < 0:
			pending = scope{sentence[i-1].Factor, reach}
		}
	}
}

// focus weighs the clauses of a sentence by contrast and concession.
func focus(sentence []Term) {
	stress, conceded, turn := 1.0, 1.0, 0
	for i := range sentence {
		switch t := &sentence[i]; t.Role {
		case Contrast:
			for j := turn; j < i; j++ {
				sentence[j].Focus /= stress * t.Value
			}
			stress, conceded, turn = t.Value, 1, i
		case Concession:
			conceded = t.Value
		case Pause:
			conceded = 1
		}
		sentence[i].Focus = stress * conceded
	}
}
