package lexicon

import (
	"math"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
)

const (
	// reach is how much text a negator or adverb looks across for its opinion
	// word: three words, or six Han characters.
	reach     = 6
	wordWidth = 2
	// opinionated is the polarity from which a word uses up a negator or adverb.
	// Learned lexicons give nearly every word a little.
	opinionated = 0.5
	maxFactor   = 4
)

// term is a token, or a listed phrase of several, as its sentence modifies it.
type term struct {
	meaning
	first, last int     // its tokens
	factor      factor  // from negators and degree adverbs
	focus       float64 // from contrast and concession
}

// factor is the product of the negators and degree adverbs before a word.
type factor float64

const unmodified factor = 1

// with adds a negator or an adverb. Inside a negation any adverb softens:
// "not very good" is milder than "not good".
func (f factor) with(m meaning) factor {
	switch {
	case m.role == Negator:
		f *= factor(-m.value)
	case f < 0:
		f *= factor(min(m.value, 1/m.value))
	default:
		f *= factor(m.value)
	}
	return max(-maxFactor, min(f, maxFactor))
}

// reader cuts texts into terms and applies the rules, for one goroutine.
type reader struct {
	phrases   phrases
	tokenizer emotion.Tokenizer

	tokens emotion.Tokens
	terms  []term
	ends   []int // of each sentence, in terms
	key    []byte
}

func (r *reader) read(text string) error {
	if err := (&emotion.Document{Text: text}).Validate(); err != nil {
		return err
	}
	r.tokens.Reset()
	r.terms, r.ends = r.terms[:0], r.ends[:0]
	if err := r.tokenizer.Tokenize(text, &r.tokens); err != nil {
		return err
	}
	for first, last := range r.tokens.Sentences() {
		start := len(r.terms)
		for first < last {
			t := r.match(first, last)
			r.terms, first = append(r.terms, t), t.last
		}
		r.modify(r.terms[start:])
		focus(r.terms[start:])
		r.ends = append(r.ends, len(r.terms))
	}
	return nil
}

// match returns the longest listed phrase that starts at token first and ends
// by limit, or else that token alone.
func (r *reader) match(first, limit int) term {
	word := r.tokens.Word(first)
	m := r.phrases[string(word)]
	t := term{meaning: m, first: first, last: first + 1, factor: unmodified}
	if m.opens {
		r.key = append(r.key[:0], word...)
	}
	for next := first + 1; m.opens && next < limit; next++ {
		r.key = join(r.key, r.tokens.Word(next))
		if m = r.phrases[string(r.key)]; m.known {
			t.meaning, t.last = m, next+1
		}
	}
	if !t.known {
		t.meaning = r.phrases.compound(word)
	}
	return t
}

// word spells a term. The result is valid until the reader is next used.
func (r *reader) word(t *term) []byte {
	if t.last-t.first == 1 {
		return r.tokens.Word(t.first)
	}
	r.key = r.key[:0]
	for i := t.first; i < t.last; i++ {
		r.key = join(r.key, r.tokens.Word(i))
	}
	return r.key
}

// modify gives each term of a sentence the factor of the words that act on it.
func (r *reader) modify(sentence []term) {
	var (
		pending = unmodified
		left    int   // how much further pending reaches
		opinion *term // the latest in this clause
	)
	for i := range sentence {
		switch t := &sentence[i]; t.role {
		case Negator, Degree:
			pending, left = pending.with(t.meaning), reach
		case Trailing:
			if opinion != nil {
				opinion.factor, opinion = opinion.factor*factor(t.value), nil
			}
		case Link:
			if i > 0 && sentence[i-1].factor < 0 {
				pending, left = sentence[i-1].factor, reach
			}
		case Contrast, Concession, Pause:
			pending, opinion = unmodified, nil
		default:
			t.factor = pending
			if math.Abs(t.value) >= opinionated {
				pending, opinion = unmodified, t
			} else if pending != unmodified {
				if left -= width(r.word(t)); left < 0 {
					pending = unmodified
				}
			}
		}
	}
}

func width(word []byte) int {
	if first, _ := utf8.DecodeRune(word); isHan(first) {
		return utf8.RuneCount(word)
	}
	return wordWidth
}

// focus weighs the clauses of a sentence by contrast and concession.
func focus(sentence []term) {
	stress, conceded, turn := 1.0, 1.0, 0
	for i := range sentence {
		switch t := &sentence[i]; t.role {
		case Contrast:
			for j := turn; j < i; j++ {
				sentence[j].focus /= stress * t.value
			}
			stress, conceded, turn = t.value, 1, i
		case Concession:
			conceded = t.value
		case Pause:
			conceded = 1
		}
		sentence[i].focus = stress * conceded
	}
}
