// Package lexicon learns the polarity of words from plain text, and scores
// text with them. It needs no labels.
//
// [PMI] builds a [Lexicon] from how often each word appears with positive and
// negative seed words. A [Scorer] reads text with a lexicon and [Rules] for
// negation, degree and contrast. Where there are labels or readers' votes,
// [LabelPMI] gives one list for each emotion.
package lexicon

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Lexicon gives words and phrases a polarity from -1 (negative) to 1.
type Lexicon map[string]float64

// FromLists gives the words of two lists the polarities 1 and -1. A word on
// both is left out.
func FromLists(positive, negative []string) Lexicon {
	l, opposed := listed(positive, 1), listed(negative, -1)
	for word, polarity := range opposed {
		if l[word] += polarity; l[word] == 0 {
			delete(l, word)
		}
	}
	return l
}

func listed(words []string, polarity float64) Lexicon {
	l := make(Lexicon, len(words))
	for _, word := range words {
		l[word] = polarity
	}
	return l
}

// Words lists the words from the most positive to the most negative, and
// equals in alphabetical order.
func (l Lexicon) Words() []string {
	return slices.SortedFunc(maps.Keys(l), func(a, b string) int {
		return cmp.Or(cmp.Compare(l[b], l[a]), strings.Compare(a, b))
	})
}

// Validate reports whether every polarity is in [-1, 1].
func (l Lexicon) Validate() error {
	for word, polarity := range l {
		if !(math.Abs(polarity) <= 1) {
			return fmt.Errorf("the polarity of %q is %v; it must be from -1 to 1", word, polarity)
		}
	}
	return nil
}

// round keeps four decimals, so that files are short and easy to read.
func round(x float64) float64 { return float64(int(math.Round(x*1e4))) / 1e4 }
