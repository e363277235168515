package embeddings

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
)

func stream(texts ...string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, text := range texts {
			if !yield(text, nil) {
				return
			}
		}
	}
}

// fields is a tokenizer that does not shorten words.
type fields struct{}

func (fields) Tokenize(text string, into *emotion.Tokens) error {
	for word := range strings.FieldsSeq(text) {
		into.Add(word, 0, len(text))
	}
	into.EndSentence()
	return nil
}

// spell returns the corpus as words, with "|" for the end of a sentence.
func spell(t *testing.T, c *Corpus) string {
	ids := make([]int32, c.Len())
	if err := c.Read(ids, 0); err != nil {
		t.Fatal(err)
	}
	words := slices.Repeat([]string{"|"}, len(ids))
	for i, id := range ids {
		if id != SentenceEnd {
			words[i] = c.Counter().Words()[id]
		}
	}
	return strings.Join(words, " ")
}

func TestCorpusJoinsIDsAndTexts(t *testing.T) {
	var c Corpus
	err := errors.Join(
		c.AddTexts(t.Context(), stream("b a", "", "a "+strings.Repeat("x", maxWord)+" c"), fields{}),
		c.AddSentences([]string{"d", "a"}, slices.Values([][]int32{{1, -1, 0, 2, 1}})),
	)
	if got := spell(t, &c); err != nil || got != "b a | a c | a d a |" || !slices.Equal(c.Counter().Counts, []int64{1, 4, 1, 1}) {
		t.Errorf("got %q with counts %v, %v", got, c.Counter().Counts, err)
	}
	if c.Read(make([]int32, 2), c.Len()-1) == nil {
		t.Error("reading past the end gave no error")
	}
}

func TestCorpusKeepsOrderAcrossBatches(t *testing.T) {
	texts := make([]string, 120_000)
	for i := range texts {
		texts[i] = fmt.Sprintf("always w%d", i/3)
	}
	var c Corpus
	if err := c.AddTexts(t.Context(), stream(texts...), tokenize.Whitespace{}); err != nil {
		t.Fatal(err)
	}
	if spell(t, &c) != strings.Join(texts, " | ")+" |" || c.Counter().Counts[0] != int64(len(texts)) {
		t.Error("the corpus differs from its texts")
	}
}

func TestCorpusPassesErrorsOn(t *testing.T) {
	broken := func(yield func(string, error) bool) { _ = yield("a b", nil) && yield("", io.ErrClosedPipe) }
	var c Corpus
	for _, err := range []error{c.AddTexts(t.Context(), broken, tokenize.Words{}), c.AddTexts(t.Context(), broken, tokenize.Unicode{})} {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v", err)
		}
	}
}

func TestSpoolMovesToAFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	var s spool
	ids := make([]int32, 100_000)
	for s.len() < 2*spoolMemory {
		for i := range ids {
			ids[i] = int32(s.len()) + int32(i)
		}
		if err := s.append(ids); err != nil {
			t.Fatal(err)
		}
	}
	if len(s.tail) > spoolMemory {
		t.Errorf("%d ids are in memory", len(s.tail))
	}
	for _, from := range []int64{0, spoolMemory, s.filed - 3, s.filed - 1, s.filed, s.len() - 3} {
		got, first := make([]int32, 3), int32(from)
		if err := s.read(got, from); err != nil || !slices.Equal(got, []int32{first, first + 1, first + 2}) {
			t.Errorf("at %d: got %v, %v", from, got, err)
		}
	}
	err := s.close()
	if left, _ := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("closing gave %v and left %v", err, left)
	}
}
