package lexicon

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/negation"
)

// Normalize returns the lexicon with its words spelled as the tokenizer spells
// them, so that a token can be looked up directly.
func (l Lexicon) Normalize(tokenizer emotion.Tokenizer) (Lexicon, error) {
	return normalize(l, tokenizer)
}

// Normalize is [Lexicon.Normalize] for rules.
func (r Rules) Normalize(tokenizer emotion.Tokenizer) (Rules, error) { return normalize(r, tokenizer) }

// normalize respells the keys of m. Of keys that become the same, the one
// already spelled so wins, or else the first in alphabetical order.
func normalize[M ~map[string]V, V any](m M, tokenizer emotion.Tokenizer) (M, error) {
	var (
		normal, respelled = make(M, len(m)), map[string]string{}
		tokens            emotion.Tokens
		key               []byte
	)
	for word, value := range m {
		// Simplified Han has one spelling, and tokenizing it would load a dictionary.
		if strings.TrimLeftFunc(word, fold.IsHan) == "" && fold.Simplified(word) == word {
			normal[word] = value
			continue
		}
		tokens.Reset()
		if err := tokenizer.Tokenize(word, &tokens); err != nil {
			return nil, fmt.Errorf("%q: %w", word, err)
		}
		key = key[:0]
		for i := range tokens.Len() {
			key = negation.Join(key, tokens.Word(i))
		}
		if string(key) == word {
			normal[word] = value
		} else {
			respelled[word] = string(key)
		}
	}
	for _, word := range slices.Sorted(maps.Keys(respelled)) {
		if _, taken := normal[respelled[word]]; !taken {
			normal[respelled[word]] = m[word]
		}
	}
	delete(normal, "")
	return normal, nil
}

// newPhrases puts a lexicon and rules in one table, in a tokenizer's spelling.
func newPhrases(l Lexicon, rules Rules, tokenizer emotion.Tokenizer) (*negation.Phrases, error) {
	if err := cmp.Or(l.Validate(), rules.Validate()); err != nil {
		return nil, err
	}
	l, err := l.Normalize(tokenizer)
	if err != nil {
		return nil, err
	}
	if rules, err = rules.Normalize(tokenizer); err != nil {
		return nil, err
	}
	meanings := make(map[string]negation.Meaning, len(l)+len(rules))
	for word, polarity := range l {
		meanings[word] = negation.Meaning{Value: polarity}
	}
	for word, rule := range rules {
		if _, listed := l[word]; !listed || rule.Role != Plain {
			meanings[word] = negation.Rule(string(rule.Role), rule.Weight)
		}
	}
	return negation.New(meanings, negation.HeedSpaces), nil
}
