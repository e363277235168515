package lexicon

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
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
		if !strings.ContainsFunc(word, func(r rune) bool { return !isHan(r) }) && fold.Simplified(word) == word {
			normal[word] = value
			continue
		}
		tokens.Reset()
		if err := tokenizer.Tokenize(word, &tokens); err != nil {
			return nil, fmt.Errorf("%q: %w", word, err)
		}
		key = key[:0]
		for i := range tokens.Len() {
			key = join(key, tokens.Word(i))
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

// join appends a token to a phrase. Han needs no spaces, so a Chinese phrase
// is the same whether it was cut into words or characters.
func join(phrase, token []byte) []byte {
	if len(phrase) > 0 {
		last, _ := utf8.DecodeLastRune(phrase)
		if next, _ := utf8.DecodeRune(token); !isHan(last) && !isHan(next) {
			phrase = append(phrase, ' ')
		}
	}
	return append(phrase, token...)
}

func isHan(r rune) bool {
	return r >= 0x2E80 && (r >= 0x4E00 && r <= 0x9FFF || unicode.Is(unicode.Han, r))
}

// meaning is what a phrase does: it has a role or a polarity, or neither.
type meaning struct {
	role  Role
	value float64 // the weight of the role, or else the polarity
	known bool    // it is listed, and not just the start of what is
	opens bool    // a longer phrase may start with it
}

// phrases are a lexicon and rules in one table, in a tokenizer's spelling.
type phrases map[string]meaning

func newPhrases(l Lexicon, rules Rules, tokenizer emotion.Tokenizer) (phrases, error) {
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
	p := make(phrases, len(l)+len(rules))
	for word, polarity := range l {
		p.add(word, "", polarity)
	}
	for word, rule := range rules {
		if rule.Role == Plain {
			p.add(word, "", l[word])
		} else {
			p.add(word, rule.Role, rule.Weight)
		}
	}
	return p, nil
}

func (p phrases) add(phrase string, role Role, value float64) {
	p[phrase] = meaning{role, value, true, p[phrase].opens}
	afterHan := false
	for i, r := range phrase {
		if i > 0 && (r == ' ' || afterHan || isHan(r)) {
			start := p[phrase[:i]]
			start.opens = true
			p[phrase[:i]] = start
		}
		afterHan = isHan(r)
	}
}

// compound reads a word that is not listed as negators and degree adverbs
// before one that is, since word tokenizers keep the likes of 不太好 whole.
func (p phrases) compound(word []byte) meaning {
	const hanBytes, longest = 3, 6
	if len(word) < 2*hanBytes || len(word) > longest*hanBytes {
		return meaning{}
	}
	if first, _ := utf8.DecodeRune(word); !isHan(first) {
		return meaning{}
	}
	for cut := len(word) - hanBytes; cut > 0; cut -= hanBytes {
		head := p[string(word[:cut])]
		if head.role != Negator && head.role != Degree {
			continue
		}
		rest := p[string(word[cut:])]
		if !rest.known {
			rest = p.compound(word[cut:])
		}
		if !rest.known || rest.role != "" && rest.role != Negator && rest.role != Degree {
			continue
		}
		factor := unmodified.with(head)
		if rest.role == "" {
			return meaning{value: float64(factor) * rest.value, known: true}
		}
		if factor = factor.with(rest); factor < 0 {
			return meaning{role: Negator, value: float64(-factor), known: true}
		}
		return meaning{role: Degree, value: float64(factor), known: true}
	}
	return meaning{}
}
