package lexicon

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/affect/affect/store"
)

// Rules are the words and phrases that change the polarity of others.
type Rules map[string]Rule

// Rule is what one word does, and how strongly.
type Rule struct {
	Role   Role
	Weight float64 // above 0, and at most 10
}

// Role is the way in which a word acts on its neighbours.
type Role string

// The roles.
const (
	Negator    Role = "negator"    // not, 不: multiplies the next opinion by -Weight
	Degree     Role = "degree"     // very, 非常: multiplies the next opinion by Weight
	Trailing   Role = "trailing"   // at all, 极了: multiplies the opinion before it by Weight
	Link       Role = "link"       // or, 或: carries a negation on to the next opinion
	Contrast   Role = "contrast"   // but, 但是: the rest of the sentence counts Weight times, and what came before 1/Weight
	Concession Role = "concession" // although, 虽然: its clause counts Weight times
	Pause      Role = "pause"      // a comma, because: ends a clause
	Plain      Role = "plain"      // not only, 好像: does nothing, though a part of it would
)

var roles = []Role{Negator, Degree, Trailing, Link, Contrast, Concession, Pause, Plain}

const maxWeight = 10

// Factor returns what word multiplies the polarity of its neighbour by: less
// than zero for a negator and more for a degree adverb. For others ok is false.
func (r Rules) Factor(word string) (factor float64, ok bool) {
	switch rule := r[word]; rule.Role {
	case Negator:
		return -rule.Weight, true
	case Degree, Trailing:
		return rule.Weight, true
	}
	return 1, false
}

// Validate reports whether every rule has a known role and a weight in range.
func (r Rules) Validate() error {
	for word, rule := range r {
		if err := rule.check(word); err != nil {
			return err
		}
	}
	return nil
}

func (r Rule) check(word string) error {
	if !slices.Contains(roles, r.Role) {
		return fmt.Errorf("the role of %q is %.40q; it must be one of %v", word, r.Role, roles)
	}
	if !(r.Weight > 0 && r.Weight <= maxWeight) {
		return fmt.Errorf("the weight of %q is %v; it must be above 0 and at most %d", word, r.Weight, maxWeight)
	}
	return nil
}

// Write writes the lines that [ReadRules] reads, grouped by role.
func (r Rules) Write(w io.Writer) error {
	words := slices.SortedFunc(maps.Keys(r), func(a, b string) int {
		return cmp.Or(slices.Index(roles, r[a].Role)-slices.Index(roles, r[b].Role), strings.Compare(a, b))
	})
	out := bufio.NewWriter(w)
	for _, word := range words {
		if err := cmp.Or(checkWord(word), r[word].check(word)); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\t%s\t%s\n", guard(word), r[word].Role, formatNumber(r[word].Weight))
	}
	return out.Flush()
}

// Save keeps the rules in a model's store.
func (r Rules) Save(into store.Store) error { return save(into, "rules", r.Write) }

// RestoreRules returns what [Rules.Save] kept.
func RestoreRules(from store.Store) (Rules, error) { return restore(from, "rules", sheet.rules) }
