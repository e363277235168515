package tokenize

import (
	"errors"
	"iter"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/scan"
)

// Learned is [Unicode] with runs of Han characters cut into words that it finds
// in the training texts: those under which the runs are likeliest. It needs no
// dictionary, and until it has chosen its words it cuts by character.
type Learned struct {
	MinCount int    `yaml:"min_count" default:"30" min:"2" max:"1000000" help:"fewest uses of a word of several characters"`
	Form     string `yaml:"form" oneof:"v1" help:"v1 normalises text as models in version 1 files do"`

	words *wordList
}

const (
	longestWord = 4       // characters
	sampleBytes = 8 << 20 // of Han characters to learn from
	recounts    = 3
)

// Tokenize implements [emotion.Tokenizer].
func (l Learned) Tokenize(text string, into *emotion.Tokens) error {
	if l.words == nil {
		return Unicode{Form: l.Form}.Tokenize(text, into)
	}
	return scan.Words(text, fold.Form(l.Form), into, l.words)
}

// Choose returns a tokenizer with the words of texts, unless l has words already.
// It starts from all frequent strings, and then in turn cuts the texts and
// counts what the cuts use.
func (l Learned) Choose(texts iter.Seq[string]) (emotion.Tokenizer, error) {
	l, err := options.Resolve(l)
	if err != nil || l.words != nil {
		return l, err
	}
	var (
		sample hanRuns
		tokens emotion.Tokens
	)
	for text := range texts {
		tokens.Reset()
		if err := scan.Words(text, fold.Form(l.Form), &tokens, &sample); err != nil {
			return nil, err
		}
		if sample.bytes >= sampleBytes {
			break
		}
	}
	l.words = newWordList(sample.frequentStrings(l.MinCount))
	for range recounts {
		l.words = newWordList(sample.uses(l.words, l.MinCount))
	}
	return l, nil
}

// Pack saves the words in a model.
func (l Learned) Pack(into store.Store) error {
	var costs map[string]float32
	if l.words != nil {
		costs = l.words.costs
	}
	words, list := slices.Sorted(maps.Keys(costs)), make([]float32, len(costs))
	for i, word := range words {
		list[i] = costs[word]
	}
	into.PutStrings("words", words)
	into.Put("costs", list)
	return nil
}

// Unpack returns a tokenizer with the words that Pack saved.
func (l Learned) Unpack(from store.Store) (emotion.Tokenizer, error) {
	words, err := from.GetStrings("words")
	if err != nil {
		return nil, err
	}
	costs, err := from.Get[float32]("costs", len(words))
	if err != nil {
		return nil, err
	}
	l.words = &wordList{make(map[string]float32, len(words))}
	for i, word := range words {
		if !(costs[i] >= 0 && costs[i] <= rareCost) {
			return nil, errors.New("the cost of a learned word is out of range")
		}
		l.words.costs[word] = costs[i]
	}
	return l, nil
}

// wordList cuts a run into the words of least total cost.
type wordList struct{ costs map[string]float32 }

// rareCost is the cost of a character that is not listed, above that of any word.
const rareCost = 20

// newWordList gives each word the negative logarithm of its frequency.
func newWordList(words []string, counts []int64) *wordList {
	total := 0.0
	for _, count := range counts {
		total += float64(count)
	}
	w := &wordList{make(map[string]float32, len(words))}
	for i, word := range words {
		w.costs[word] = float32(min(math.Log(total/float64(counts[i])), rareCost))
	}
	return w
}

// Cut implements [scan.Cutter] by dynamic programming from the end of the run.
func (w *wordList) Cut(run []byte, sizes []int) ([]int, error) {
	type step struct {
		cost float32 // of the rest of the run
		size int32   // of its first word
	}
	best := append(make([]step, 0, 256), make([]step, len(run)+1)...)
	for start := len(run); start > 0; {
		_, size := utf8.DecodeLastRune(run[:start])
		start -= size
		best[start] = step{rareCost + best[start+size].cost, int32(size)}
		for length, end := 0, start; length < longestWord && end < len(run); length++ {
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

// hanRuns is a [scan.Cutter] that collects the runs and leaves them whole.
type hanRuns struct {
	runs  [][]byte
	bytes int
}

func (h *hanRuns) Cut(run []byte, sizes []int) ([]int, error) {
	h.runs, h.bytes = append(h.runs, slices.Clone(run)), h.bytes+len(run)
	return append(sizes, len(run)), nil
}

// frequentStrings counts strings by rising length, and extends only frequent ones.
func (h *hanRuns) frequentStrings(minCount int) (words []string, counts []int64) {
	var counter emotion.Counter
	var starts []int
	for length := 1; length <= longestWord; length++ {
		for _, run := range h.runs {
			starts = starts[:0]
			for at := range string(run) {
				starts = append(starts, at)
			}
			starts = append(starts, len(run))
			for i := range len(starts) - length {
				prefix, ok := counter.Find(run[starts[i]:starts[i+length-1]])
				if length == 1 || ok && counter.Counts[prefix] >= int64(minCount) {
					counter.Count(run[starts[i]:starts[i+length]], 1)
				}
			}
		}
	}
	return counter.Frequent(minCount, counter.Len())
}

// uses counts the words that a list cuts the runs into.
func (h *hanRuns) uses(list *wordList, minCount int) (words []string, counts []int64) {
	var counter emotion.Counter
	var sizes []int
	for _, run := range h.runs {
		sizes, _ = list.Cut(run, sizes[:0])
		for _, size := range sizes {
			counter.Count(run[:size], 1)
			run = run[size:]
		}
	}
	return counter.Frequent(minCount, counter.Len())
}
