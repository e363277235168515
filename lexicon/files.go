package lexicon

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/store"
)

var errNoWords = errors.New("there are no words")

// scoreHeaders tell a header from a first row whose score is damaged.
var scoreHeaders = strings.Fields("score polarity sentiment valence value weight pmi 分数 得分 分值 极性 情感 情感值 权重")

// Read reads lines of word<TAB>score. A header, comments and further columns
// are skipped, and of a repeated word the last score counts. Scores on a wider
// scale than [-1, 1] are divided by the largest.
func Read(r io.Reader) (Lexicon, error) {
	l := Lexicon{}
	err := readRows(r, func(cells []string) error {
		if len(cells) < 2 {
			return fmt.Errorf("%q has no tab and score after it", cells[0])
		}
		if len(l) == 0 && slices.Contains(scoreHeaders, strings.ToLower(cells[1])) {
			return nil
		}
		score, err := parseNumber(cells[1])
		l[cells[0]] = score
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(l) == 0 {
		return nil, errNoWords
	}
	largest := 1.0
	for _, score := range l {
		largest = max(largest, math.Abs(score))
	}
	for word := range l {
		l[word] /= largest
	}
	return l, nil
}

// ReadFile is [Read] from a file.
func ReadFile(path string) (Lexicon, error) { return readFile(path, Read) }

// ReadList reads one word or phrase a line. Comments start with # or ;.
func ReadList(r io.Reader) ([]string, error) {
	var words []string
	err := readRows(r, func(cells []string) error {
		if len(cells) > 1 {
			return fmt.Errorf("%q has a tab after it; a list has one word or phrase a line", cells[0])
		}
		words = append(words, cells[0])
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, errNoWords
	}
	return words, nil
}

// ReadListFile is [ReadList] from a file.
func ReadListFile(path string) ([]string, error) { return readFile(path, ReadList) }

// Write writes lines of word<TAB>score, the most positive first.
func (l Lexicon) Write(w io.Writer) error {
	if err := l.Validate(); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, word := range l.Words() {
		if err := checkWord(word); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\t%s\n", guard(word), formatNumber(l[word]))
	}
	return out.Flush()
}

// WriteFile replaces the file at path with the lexicon, atomically.
func (l Lexicon) WriteFile(path string) error { return atomicfile.Write(path, l.Write) }

// Save keeps the lexicon in a model's store.
func (l Lexicon) Save(into store.Store) error { return save(into, "lexicon", l.Write) }

// Restore returns what [Lexicon.Save] kept.
func Restore(from store.Store) (Lexicon, error) { return restore(from, "lexicon", Read) }

func save(into store.Store, name string, write func(io.Writer) error) error {
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	into.Put(name, text.Bytes())
	return nil
}

func restore[T ~map[string]V, V any](from store.Store, name string, read func(io.Reader) (T, error)) (value T, err error) {
	text, err := from.Get[byte](name)
	if err != nil {
		return value, err
	}
	if len(text) == 0 {
		return T{}, nil
	}
	if value, err = read(bytes.NewReader(text)); err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return value, err
}
