// Package relabel renames the labels of a data set, so that one labelled with
// stars, numbers or other words can measure or train a model of polarity.
package relabel

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

// Map gives labels new names. Those that it lacks stay as they are, and those
// that it maps to [Drop] are left out.
type Map map[string]string

// Drop as a new name leaves a label out, and with it the rows that have no other.
const Drop = dataset.None

// Labels lists in order the answers that the sets have: their labels, and the
// names of the votes where a row has no label.
func Labels(sets ...*dataset.Set) []string {
	seen := map[string]bool{}
	for _, set := range sets {
		for i := range set.Examples {
			e := &set.Examples[i]
			seen[e.Label] = true
			for _, label := range e.Labels {
				seen[label] = true
			}
			if !labelled(e) {
				for name := range e.Votes {
					seen[name] = true
				}
			}
		}
	}
	delete(seen, "")
	return slices.Sorted(maps.Keys(seen))
}

func labelled(e *emotion.Example) bool { return e.Label != "" || len(e.Labels) > 0 }

// Apply renames the answers of a set, and returns the number of rows that it left out.
// Labels that get the same name become one, and their votes add up.
func (m Map) Apply(set *dataset.Set) (dropped int) {
	before := len(set.Examples)
	set.Keep(func(i int) bool { return m.rename(&set.Examples[i]) })
	return before - len(set.Examples)
}

// rename reports whether the example is still of use.
func (m Map) rename(e *emotion.Example) bool {
	switch {
	case labelled(e):
		var labels []string
		for _, label := range e.Labels {
			if label = m.name(label); label != "" && !slices.Contains(labels, label) {
				labels = append(labels, label)
			}
		}
		e.Label, e.Labels = m.name(e.Label), labels
		return labelled(e)
	case len(e.Votes) > 0:
		votes := make(map[string]float64, len(e.Votes))
		for _, name := range slices.Sorted(maps.Keys(e.Votes)) { // sums must not depend on a map's order
			votes[m.name(name)] += e.Votes[name]
		}
		delete(votes, "")
		e.Votes = votes
		return len(votes) > 0
	}
	return true
}

// name is empty for a label that is left out.
func (m Map) name(label string) string {
	if m[label] == Drop {
		return ""
	}
	return cmp.Or(m[label], label)
}

// String lists the pairs, as in "0=negative, 1=positive".
func (m Map) String() string {
	pairs := slices.SortedFunc(maps.Keys(m), func(a, b string) int {
		x, _ := parseNumber(a)
		y, _ := parseNumber(b)
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
	})
	for i, label := range pairs {
		pairs[i] += "=" + m[label]
	}
	return strings.Join(pairs, ", ")
}
