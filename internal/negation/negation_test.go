package negation_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fnv"
	"github.com/affect/affect/internal/negation"
)

var meanings = map[string]negation.Meaning{
	"not": {negation.Negator, 1}, "no one": {negation.Negator, 1}, "没有": {negation.Negator, 1}, "不": {negation.Negator, 1},
	"very": {negation.Degree, 2}, "太": {negation.Degree, 2}, "or": {negation.Link, 1}, "at all": {negation.Trailing, 2},
	"but": {negation.Contrast, 2}, "though": {negation.Concession, 0.5}, ",": {negation.Pause, 1},
	"not only": {}, "good": {Value: 1}, "好": {Value: 1},
}

func split(text string) *emotion.Tokens {
	var tokens emotion.Tokens
	for word := range strings.FieldsSeq(text) {
		tokens.Add(word, 0, 0)
	}
	return &tokens
}

func TestTermsAreModifiedUpToTheNextOpinion(t *testing.T) {
	phrases := negation.New(meanings, negation.HeedSpaces)
	for text, want := range map[string]string{
		"not good good": "[-1 1]", "not good or good": "[-1 -1]", "not , good": "[1]", "not not good": "[1]",
		"very good": "[2]", "not very good": "[-0.5]", "not good at all": "[-2]", "not only good": "[1]",
		"not a b c good": "[-1]", "not a b c d good": "[1]", "no one good": "[-1]", "noone good": "[1]",
		"没 有 一二三 四五六 好": "[-1]", "没有 一二三 四五六七 好": "[1]", "不好": "[-1]", "太好": "[2]",
		"good but good": "[0.5 2]", "though good , good": "[0.5 1]",
	} {
		var got []float64
		tokens := split(text)
		for _, term := range phrases.Terms(nil, tokens, 0, tokens.Len()) {
			if term.Polarity() != 0 {
				got = append(got, term.Polarity()*term.Focus)
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

// In the texts, a minus marks a negated word, and < and > a conceded and a stressed one.
func TestMarksReachFourWords(t *testing.T) {
	phrases := negation.New(meanings, negation.IgnoreSpaces)
	for _, want := range []string{
		"not -good -b -c -d e", "not -very -a -or -b -c -d e", "not -a , b", "not not -a", "not only a", "noone -a", "没 有 -好",
		"<not -<a <but >b", "<though <a , b",
	} {
		tokens := split(strings.NewReplacer("-", "", "<", "", ">", "").Replace(want))
		words, got := make([]negation.Word, tokens.Len()), tokens.Words()
		for i := range words {
			words[i].Hash = fnv.Extend(fnv.Empty, got[i])
		}
		phrases.Mark(words, tokens, 0, negation.NewStresses(16))
		for i, word := range words {
			got[i] = map[bool]string{true: "-"}[word.Negated] + map[float32]string{0.125: "<", 2: ">"}[word.Stress] + got[i]
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
