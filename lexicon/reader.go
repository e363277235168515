package lexicon

import (
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/negation"
)

// reader cuts texts into terms and applies the rules, for one goroutine.
type reader struct {
	phrases   *negation.Phrases
	tokenizer emotion.Tokenizer

	tokens emotion.Tokens
	terms  []negation.Term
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
		r.terms = r.phrases.Terms(r.terms, &r.tokens, first, last)
		r.ends = append(r.ends, len(r.terms))
	}
	return nil
}

// word spells a term. The result is valid until the reader is next used.
func (r *reader) word(t *negation.Term) []byte {
	r.key = t.Append(r.key[:0], &r.tokens)
	return r.key
}
