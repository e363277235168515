package tokenize_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/tokenize/internal/linked"
	"github.com/affect/affect/tokenize/internal/tokentest"
)

// named is a tokenizer whose only word is its name.
type named string

func (n named) Tokenize(text string, into *emotion.Tokens) error {
	into.Add(string(n), 0, len(text))
	return nil
}

func (n named) link() (emotion.Tokenizer, error) { return n, nil }

func unlink() { linked.Jieba, linked.GSE = nil, nil }

func TestWordsChoosesByTheTexts(t *testing.T) {
	defer unlink()
	linked.Jieba, linked.GSE = named("jieba").link, named("gse").link
	english := slices.Repeat([]string{tokentest.English}, 10)
	for _, c := range []struct {
		texts []string
		want  emotion.Tokenizer
	}{
		{nil, tokenize.Unicode{}},
		{append(english, "I saw 英雄 twice"), tokenize.Unicode{}},
		{append(english, tokentest.Chinese), named("jieba")},
		{[]string{"酒店 的 位置 很 好 ， 离 地铁站 只有 5 分钟 。"}, tokenize.Whitespace{}},
		{[]string{"酒店的位置很好 离地铁站很近 前台也很热情 "}, named("jieba")},
		{[]string{"好评", "不错，喜欢", "很好 推荐", "太差了"}, named("jieba")},
	} {
		got, err := tokenize.Words{}.Choose(slices.Values(c.texts))
		if splitter, ok := got.(emotion.Splitter); ok {
			got = splitter.AsGiven()
		}
		if got != c.want {
			t.Errorf("%.30q: got %#v, %v; want %#v", c.texts, got, err, c.want)
		}
	}
}

func TestWordsReadsOnlyASample(t *testing.T) {
	for _, text := range []string{"", tokentest.English} {
		got, err := tokenize.Words{}.Choose(func(yield func(string) bool) {
			for endless := true; endless; {
				endless = yield(text)
			}
		})
		if got != (tokenize.Unicode{}) {
			t.Errorf("got %#v, %v", got, err)
		}
	}
}

func TestWordsUsesWhatWorks(t *testing.T) {
	defer unlink()
	tokentest.Expect(t, tokenize.Words{}, map[string]string{"No Han": "no han"})
	tokentest.WantError(t, tokenize.Words{}.Tokenize("好", new(emotion.Tokens)), "import", "tokenize/gse")

	linked.Jieba = func() (emotion.Tokenizer, error) { return nil, errors.New("no dictionary") }
	_, err := tokenize.Words{}.Choose(slices.Values([]string{tokentest.Chinese}))
	tokentest.WantError(t, err, "no dictionary", "tokenize/gse")

	linked.GSE = named("gse").link
	tokentest.Expect(t, tokenize.Words{}, map[string]string{"好": "gse"})
}
