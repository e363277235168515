package linear

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
)

// negationReach is how many words a negator acts on, if its clause lasts.
const negationReach = 4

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

// cues finds the phrases of some rules by the hash of their letters, however
// the tokenizer cuts them. The table is sparse, so that most words meet an empty
// slot at once.
type cues struct {
	slots              []cue
	shift              int
	conceded, stressed float32
}

type cue struct {
	hash uint64
	role uint8 // a place in roles, or zero for the mere start of a phrase
	more bool  // a longer phrase starts so
}

var roles = [...]lexicon.Role{1: lexicon.Negator, lexicon.Degree, lexicon.Trailing, lexicon.Link, lexicon.Contrast, lexicon.Concession, lexicon.Pause, lexicon.Plain}

func newCues(rules lexicon.Rules, contrast float64) *cues {
	found := map[uint64]cue{}
	for _, phrase := range slices.Sorted(maps.Keys(rules)) {
		h := uint64(fnvOffset)
		for _, letter := range phrase {
			if letter == ' ' || letter >= utf8.RuneSelf { // where a token may end
				found[h] = cue{h, found[h].role, true}
			}
			if letter != ' ' {
				h = extend(h, string(letter))
			}
		}
		found[h] = cue{h, uint8(max(0, slices.Index(roles[:], rules[phrase].Role))), found[h].more}
	}
	size := bits.Len(uint(len(found))) + 3
	c := &cues{make([]cue, 1<<size), 64 - size, float32(math.Pow(contrast, -0.75)), float32(math.Pow(contrast, 0.25))}
	for h, entry := range found {
		*c.slot(h) = entry
	}
	return c
}

func (c *cues) slot(h uint64) *cue {
	i := h * golden >> (c.shift & 63)
	for c.slots[i].hash != h && c.slots[i].hash != 0 {
		i = (i + 1) & uint64(len(c.slots)-1)
	}
	return &c.slots[i]
}

// match returns the role of the longest phrase at words[first:], and its end.
func (c *cues) match(tokens *emotion.Tokens, words []word, first int) (role lexicon.Role, end int) {
	h, end := words[first].hash, first+1
	for next := end; ; next++ {
		entry := c.slot(h)
		if entry.role != 0 {
			role, end = roles[entry.role], next
		}
		if !entry.more || next == len(words) {
			return role, end
		}
		h = extend(h, tokens.Word(next))
	}
}

// mark finds the negated words of the sentence words[first:], and weighs its clauses.
func (c *cues) mark(tokens *emotion.Tokens, words []word, first int) {
	reach, stress := 0, float32(1)
	for i := first; i < len(words); {
		role, end := c.match(tokens, words, i)
		switch role {
		case lexicon.Contrast:
			for i = end; first < end; first++ {
				words[first].stress = c.conceded
			}
			reach, stress = 0, c.stressed
		case lexicon.Concession:
			reach, stress = 0, c.conceded
		case lexicon.Pause:
			reach, stress = 0, max(stress, 1)
		case lexicon.Negator:
			reach = 0
		case lexicon.Degree, lexicon.Link:
			if reach > 0 {
				reach += end - i
			}
		}
		for ; i < end; i++ {
			words[i].negated, words[i].stress = reach > 0, stress
			reach--
		}
		if role == lexicon.Negator {
			reach = negationReach
		}
	}
}
