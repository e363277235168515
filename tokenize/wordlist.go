package tokenize

import (
	"errors"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/scan"
)

// wordList cuts a run into the words of least total cost.
type wordList struct {
	costs   map[string]float32
	longest int // characters
}

// rareCost is the cost of a character that is not listed, above that of any word.
const rareCost = 20

// newWordList gives each word the negative logarithm of its frequency.
func newWordList(words []string, counts []int64) *wordList {
	total := 0.0
	for _, count := range counts {
		total += float64(count)
	}
	w := &wordList{costs: make(map[string]float32, len(words))}
	for i, word := range words {
		w.add(word, float32(min(math.Log(total/float64(counts[i])), rareCost)))
	}
	return w
}

func (w *wordList) add(word string, cost float32) {
	w.costs[word], w.longest = cost, min(max(w.longest, utf8.RuneCountInString(word)), scan.LongestWord)
}

// save takes a nil list for an empty one.
func (w *wordList) save(into store.Store) {
	var costs map[string]float32
	if w != nil {
		costs = w.costs
	}
	words, list := slices.Sorted(maps.Keys(costs)), make([]float32, len(costs))
	for i, word := range words {
		list[i] = costs[word]
	}
	into.PutStrings("words", words)
	into.Put("costs", list)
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
	w := &wordList{costs: make(map[string]float32, len(words))}
	for i, word := range words {
		if !(costs[i] >= 0 && costs[i] <= rareCost) {
			return nil, errors.New("the cost of a learned word is out of range")
		}
		w.add(word, costs[i])
	}
	return w, nil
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
		for length, end := 0, start; length < w.longest && end < len(run); length++ {
			_, size := utf8.DecodeRune(run[end:])
			end += size
			if cost, ok := w.costs[string(run[start:end])]; ok && cost+best[end].cost < best[start].cost {
				best[start] = step{cost + best[end].cost, int32(end - start)}
			}
		}
	}
	for at := 0; at < len(run); at += int(best[at].size) {
		sizes = append(sizes, int(best[at].size))
	}
	return sizes, nil
}
