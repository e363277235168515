package tokenize

import (
	"errors"
	"iter"
	"strings"
	"unicode"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/tokenize/internal/linked"
)

// Words reads Chinese by word rather than by character. It stands for the
// tokenizer that suits the training texts, and a model keeps that one.
type Words struct{}

// Choose looks at the start of texts and returns [Unicode] if they have next
// to no Chinese, [Whitespace] if spaces already divide its words, and otherwise
// jieba if that is imported and finds its dictionary, or else gse.
func (Words) Choose(texts iter.Seq[string]) (emotion.Tokenizer, error) {
	const maxTexts, maxBytes, maxBytesEach = 50_000, 4 << 20, 1 << 10
	var c census
	seen, size := 0, 0
	for text := range texts {
		text = text[:min(len(text), maxBytesEach)]
		c.count(text)
		if seen, size = seen+1, size+len(text); seen == maxTexts || size >= maxBytes {
			break
		}
	}
	switch {
	case c.han*100 <= c.han+c.otherWords:
		return Unicode{}, nil
	case c.segmented():
		return Whitespace{}, nil
	}
	return chinese()
}

// Tokenize serves where there is no training. It is [Unicode] for a text with
// no Han characters, and jieba or gse for any other.
func (Words) Tokenize(text string, into *emotion.Tokens) error {
	if !strings.ContainsFunc(text, fold.IsHan) {
		return Unicode{}.Tokenize(text, into)
	}
	tokenizer, err := chinese()
	if err != nil {
		return err
	}
	return tokenizer.Tokenize(text, into)
}

var errNotLinked = errors.New(`cutting Chinese into words needs import _ "github.com/affect/affect/tokenize/gse" ` +
	`(or .../tokenize/jieba, with cgo); the tokenizer "unicode" reads it by character`)

func chinese() (emotion.Tokenizer, error) {
	var unusable error
	if linked.Jieba != nil {
		tokenizer, err := linked.Jieba()
		if err == nil {
			return tokenizer, nil
		}
		unusable = err
	}
	if linked.GSE != nil {
		return linked.GSE()
	}
	return nil, errors.Join(unusable, errNotLinked)
}

// census describes the writing in a sample of texts.
type census struct {
	han, otherWords  int
	runs, spacedRuns int // of Han characters: all, and those that a space follows
}

func (c *census) count(text string) {
	inHan, inWord := false, false
	for _, r := range text {
		han := fold.IsHan(r)
		word := !han && unicode.IsLetter(r)
		switch {
		case han:
			c.han++
			if !inHan {
				c.runs++
			}
		case word && !inWord:
			c.otherWords++
		case inHan && unicode.IsSpace(r) && r != '\n' && r != '\r':
			c.spacedRuns++
		}
		inHan, inWord = han, word
	}
}

// segmented reports whether the runs are as short as words, which average
// under two characters where clauses average seven or more, and end in spaces.
func (c *census) segmented() bool { return c.han <= 3*c.runs && 2*c.spacedRuns >= c.runs }
