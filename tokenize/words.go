package tokenize

import (
	"errors"
	"iter"
	"strings"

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
	var all, inChinese fold.Census
	for text := range sample(texts, maxTexts, maxBytes, maxBytesEach) {
		if all.Count(text); fold.IsChinese(text) {
			inChinese.Count(text)
		}
	}
	switch {
	case inChinese.Han*100 <= all.Han+all.Words:
		return Unicode{}, nil
	case inChinese.Segmented():
		return Whitespace{}.Choose(texts)
	}
	return chinese()
}

// sample yields the start of each text, up to a number of texts or of bytes.
func sample(texts iter.Seq[string], maxTexts, maxBytes, maxBytesEach int) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen, size := 0, 0
		for text := range texts {
			text = text[:min(len(text), maxBytesEach)]
			if seen, size = seen+1, size+len(text); !yield(text) || seen == maxTexts || size >= maxBytes {
				return
			}
		}
	}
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
