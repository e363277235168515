package lexicon

import (
	"fmt"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
)

// Counts says how often each word appears with each class: the two polarities
// of the seeds, or labels. They are whole numbers, so shards of a corpus merge
// to the same result in any order, and encoding/json or gob can carry them.
type Counts map[string]Tally

// Tally is the counts of one word.
type Tally struct {
	Texts int64   `json:"texts"` // how many hold the word
	With  []int64 `json:"with"`  // by class, in thousandths of a co-occurrence
}

const perCooccurrence = 1000

// Plus returns the sum of two tallies, and changes neither.
func (t Tally) Plus(other Tally) Tally {
	if len(t.With) < len(other.With) {
		t, other = other, t
	}
	sum := Tally{t.Texts + other.Texts, slices.Clone(t.With)}
	for class, n := range other.With {
		sum.With[class] += n
	}
	return sum
}

// Merge adds the counts of another shard, made with the same options.
func (c Counts) Merge(other Counts) {
	for word, tally := range other {
		c[word] = c[word].Plus(tally)
	}
}

// shares returns each class's share of all co-occurrences, which is never zero.
func (c Counts) shares(classes int) ([]float64, error) {
	totals := make([]int64, classes)
	for word, tally := range c {
		if len(tally.With) != classes || slices.Min(tally.With) < 0 {
			return nil, fmt.Errorf("the counts of %q are %v; there must be %d, none negative", word, tally.With, classes)
		}
		for class, n := range tally.With {
			if totals[class] += n; totals[class] < 0 {
				return nil, fmt.Errorf("the counts of %q are too large", word)
			}
		}
	}
	shares, sum := make([]float64, classes), 0.0
	for _, total := range totals {
		sum += float64(total) + 1
	}
	for class, total := range totals {
		shares[class] = (float64(total) + 1) / sum
	}
	return shares, nil
}

// pmi is log P(class | word) / P(class), after adding to the word as many
// co-occurrences as smoothing says, shared out as in the whole corpus.
func (t Tally) pmi(class int, shares []float64, smoothing float64) float64 {
	smoothing *= perCooccurrence
	sum := smoothing
	for _, n := range t.With {
		sum += float64(n)
	}
	return math.Log((float64(t.With[class])/shares[class] + smoothing) / sum)
}

// counter is the counts of one goroutine, laid out flat.
type counter struct {
	classes int
	words   emotion.Vocabulary
	seen    []sighting // by word
	with    []int64    // by word and class
	text    int64      // numbers the current text, from 1
	unit    int64      // numbers the current stretch in which a word counts once
}

type sighting struct{ texts, text, unit int64 }

func (c *counter) nextText() { c.text++; c.unit++ }

// see counts a word's text and returns its counts by class, or nil if the
// current unit has had the word already.
func (c *counter) see(word []byte) []int64 {
	id := int(c.words.Add(word))
	if id == len(c.seen) {
		c.seen, c.with = append(c.seen, sighting{}), append(c.with, make([]int64, c.classes)...)
	}
	seen := &c.seen[id]
	if seen.unit == c.unit {
		return nil
	}
	if seen.text != c.text {
		seen.texts++
	}
	seen.text, seen.unit = c.text, c.unit
	return c.with[id*c.classes : (id+1)*c.classes]
}

func (c *counter) addTo(counts Counts) {
	for id, word := range c.words.Words() {
		if isEntry(word) {
			counts[word] = counts[word].Plus(Tally{c.seen[id].texts, c.with[id*c.classes : (id+1)*c.classes]})
		}
	}
}

// isEntry leaves out numbers, lone punctuation and what no file could hold.
func isEntry(word string) bool {
	if first, size := utf8.DecodeRuneInString(word); size == len(word) {
		return unicode.In(first, unicode.Letter, unicode.So) && first != utf8.RuneError
	}
	return !isNumber(word) && checkWord(word) == nil
}
