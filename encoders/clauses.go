package encoders

import (
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/nn"
)

// grammar has each word's part in the shape of a tree. Saved models depend on the numbers.
type grammar []uint8

const (
	plain uint8 = iota
	negator
	leadingAdverb
	trailingAdverb
	opensClause
	endsClause
)

func newGrammar(b *emotion.Builder) (grammar, error) {
	words := b.Words.Vocabulary.Words()
	if b.Corpus != nil {
		rules, parts := lexicon.DefaultRules(), make([]uint8, len(words))
		byRole := map[lexicon.Role]uint8{
			lexicon.Negator: negator, lexicon.Degree: leadingAdverb, lexicon.Trailing: trailingAdverb,
			lexicon.Contrast: opensClause, lexicon.Concession: opensClause, lexicon.Pause: endsClause,
		}
		for id, word := range words {
			parts[id] = byRole[rules[word].Role]
		}
		b.Store.Put("grammar", parts)
	}
	return b.Store.Get[uint8]("grammar", len(words))
}

// breaks returns how firmly each word stands apart from the one before, or nil with no
// grammar. As with operators, the weaker breaks close first: an adverb takes its word, and a
// negator the rest of its clause, which then joins what came before it. Clauses join last.
func (parts grammar) breaks(g *nn.Graph, words []int32) []float32 {
	if parts == nil {
		return nil
	}
	const step = 100 // more than errors of reconstruction differ by
	breaks, last := g.Floats(len(words)), plain
	for i, id := range words {
		part := plain
		if id != nn.None {
			part = parts[id]
		}
		switch {
		case part == opensClause, last == endsClause:
			breaks[i] = 4 * step
		case part == trailingAdverb, last == leadingAdverb:
			breaks[i] = 0
		case part == negator:
			breaks[i] = 3 * step
		case last == negator:
			breaks[i] = 2 * step
		default:
			breaks[i] = step
		}
		last = part
	}
	return breaks
}
