package tokenize

import (
	"iter"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/internal/trie"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/scan"
)

// Learned is [Unicode] with runs of Han characters cut into words that it finds
// in the training texts: those under which the runs are likeliest. It needs no
// dictionary, and until it has chosen its words it cuts by character.
type Learned struct {
	MinCount int    `yaml:"min_count" default:"30" min:"2" max:"1000000" help:"fewest uses of a word of several characters"`
	Form     string `yaml:"form" oneof:"v1" help:"v1 normalises text as models in version 1 files do"`
	// Known are further words to cut by, however rare they are in the texts.
	Known *emotion.Vocabulary `yaml:"-"`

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
	l.words = l.list(sample.frequentStrings(l.MinCount))
	for range recounts {
		l.words = l.list(sample.uses(l.words))
	}
	l.Known = nil
	return l, nil
}

// list keeps the frequent words, and adds the known ones.
func (l Learned) list(counter *emotion.Counter) *wordList {
	if l.Known != nil {
		for _, word := range l.Known.Words() {
			if !strings.ContainsFunc(word, func(r rune) bool { return !fold.IsHan(r) }) && word != "" {
				id := counter.Count([]byte(word), 0)
				counter.Counts[id] = max(counter.Counts[id], int64(l.MinCount))
			}
		}
	}
	return newWordList(counter.Frequent(l.MinCount, trie.MaxPieces))
}

// Pack saves the words in a model.
func (l Learned) Pack(into store.Store) error {
	l.words.save(into)
	return nil
}

// Unpack returns a tokenizer with the words that Pack saved.
func (l Learned) Unpack(from store.Store) (_ emotion.Tokenizer, err error) {
	if l.words, err = restoreWordList(from); err != nil {
		return nil, err
	}
	return l, nil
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
func (h *hanRuns) frequentStrings(minCount int) *emotion.Counter {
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
	return &counter
}

// uses counts the words that a list cuts the runs into.
func (h *hanRuns) uses(list *wordList) *emotion.Counter {
	var counter emotion.Counter
	var sizes []int
	for _, run := range h.runs {
		sizes, _ = list.Cut(run, sizes[:0])
		for _, size := range sizes {
			counter.Count(run[:size], 1)
			run = run[size:]
		}
	}
	return &counter
}
