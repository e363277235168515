package negation

import (
	"math"

	"github.com/affect/affect/emotion"
)

// Word is a token as a model of features sees it.
type Word struct {
	Hash    uint64 // of its bytes, by package fnv
	Stress  float32
	Negated bool
}

// Stresses are the weights of the clauses on either side of a contrast.
type Stresses struct{ conceded, stressed float32 }

// NewStresses makes the clause after a "but" count so many times more than the one before it.
func NewStresses(ratio float64) Stresses {
	return Stresses{float32(math.Pow(ratio, -0.75)), float32(math.Pow(ratio, 0.25))}
}

// Mark sets Stress and Negated in the sentence words[first:], which has a word for
// each token. As any of them may be the opinion, a negator acts as far as it can
// reach, and the model learns what a second one does.
func (p *Phrases) Mark(words []Word, tokens *emotion.Tokens, first int, stresses Stresses) {
	pending, stress := closed, float32(1)
	for i := first; i < len(words); {
		if pending == closed && p.slot(words[i].Hash).hash == 0 { // as most words are
			words[i].Negated, words[i].Stress = false, stress
			i++
			continue
		}
		meaning, end := p.match(tokens, words[i].Hash, i, len(words))
		role, width := p.meanings[meaning].Role, wordWidth
		switch role {
		case None, Trailing:
		case Degree, Link:
			width = 0
		case Negator:
			pending = closed
		case Contrast:
			for i = end; first < end; first++ {
				words[first].Stress = stresses.conceded
			}
			pending, stress = closed, stresses.stressed
		case Concession:
			pending, stress = closed, stresses.conceded
		case Pause:
			pending, stress = closed, max(stress, 1)
		}
		for ; i < end; i++ {
			words[i].Negated, words[i].Stress = pending.factor < 0, stress
			pending = pending.past(width)
		}
		if role == Negator {
			pending = closed.with(p.meanings[meaning])
		}
	}
}
