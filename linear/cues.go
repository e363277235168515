package linear

import (
	"maps"

	"github.com/affect/affect/internal/negation"
	"github.com/affect/affect/lexicon"
)

// defaultRules returns the lexicon's rules, and as plain phrases the opinion
// words that only look negated, such as 不错.
func defaultRules() lexicon.Rules {
	rules := lexicon.DefaultRules()
	plain := lexicon.Rules{}
	for word := range lexicon.DefaultSeeds() {
		for i := range word {
			if rules[word[:i]].Role == lexicon.Negator {
				plain[word] = lexicon.Rule{Role: lexicon.Plain, Weight: 1}
			}
		}
	}
	maps.Copy(plain, rules)
	return plain
}

// cues mark the negated words of a sentence, and weigh its clauses.
type cues struct {
	*negation.Phrases
	stresses negation.Stresses
}

func newCues(rules lexicon.Rules, contrast float64) *cues {
	meanings := make(map[string]negation.Meaning, len(rules))
	for phrase, rule := range rules {
		meanings[phrase] = negation.Rule(string(rule.Role), rule.Weight)
	}
	return &cues{negation.New(meanings, negation.IgnoreSpaces), negation.NewStresses(contrast)}
}
