package tokenize

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/affect/affect/internal/trie"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/scan"
)

// wordList cuts a run into the words of least total cost.
type wordList struct {
	words []string
	costs []float32
	trie  *trie.Trie
}

// rareCost is the cost of a character that is not listed, above that of any word.
const rareCost = 20

// newWordList gives each word the negative logarithm of its frequency.
func newWordList(words []string, counts []int64) *wordList {
	total := 0.0
	for _, count := range counts {
		total += float64(count)
	}
	costs := make([]float32, len(words))
	for i, count := range counts {
		costs[i] = float32(min(math.Log(total/float64(count)), rareCost))
	}
	return listOf(words, costs)
}

func listOf(words []string, costs []float32) *wordList {
	usable := slices.Clone(words)
	for i, word := range words {
		if !utf8.ValidString(word) || utf8.RuneCountInString(word) > scan.LongestWord {
			usable[i] = ""
		}
	}
	return &wordList{words, costs, trie.New(usable)}
}

// save takes a nil list for an empty one.
func (w *wordList) save(into store.Store) {
	w = cmp.Or(w, newWordList(nil, nil))
	into.PutStrings("words", w.words)
	into.Put("costs", w.costs)
}

func restoreWordList(from store.Store) (*wordList, error) {
	words, err := from.GetStrings("words")
	if err != nil {
		return nil, err
	}
	costs, err := from.Get[float32]("costs", len(words))
	if err != nil {
		return nil, err
	}
	if len(words) > trie.MaxPieces || slices.ContainsFunc(costs, func(cost float32) bool { return !(cost >= 0 && cost <= rareCost) }) {
		return nil, errors.New("the number of learned words, or the cost of one, is out of range")
	}
	return listOf(words, costs), nil
}

// Cut implements [scan.Cutter] by dynamic programming from the end of the run.
func (w *wordList) Cut(run []byte, sizes []int) ([]int, error) {
	type step struct {
		cost float32 // of the rest of the run
		size int32   // of its first word
	}
	best := slices.Grow(make([]step, 0, 256), len(run)+1)[:len(run)+1]
	for start := len(run); start > 0; {
		_, size := utf8.DecodeLastRune(run[:start])
		start -= size
		best[start] = step{rareCost + best[start+size].cost, int32(size)}
		for id, size := range w.trie.Prefixes(0, run[start:]) {
			if cost := w.costs[id] + best[start+size].cost; cost < best[start].cost {
				best[start] = step{cost, int32(size)}
			}
		}
	}
	for at := 0; at < len(run); at += int(best[at].size) {
		sizes = append(sizes, int(best[at].size))
	}
	return sizes, nil
}
