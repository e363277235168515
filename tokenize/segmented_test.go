package tokenize_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/tokenize/internal/tokentest"
)

var segmented = []string{
	"酒店 的 位置 很 好 ， 服务 也 不错 。",
	"酒店 的 服务 不错 ， 位置 也 很 好 ， 张三丰 说 。",
}

func trained(t testing.TB, tokenizer emotion.Tokenizer, texts []string) emotion.Tokenizer {
	t.Helper()
	chosen, err := emotion.ChooseTokenizer(tokenizer, slices.Values(texts))
	if err != nil {
		t.Fatal(err)
	}
	return chosen
}

func TestWhitespaceCutsUnsegmentedTextIntoTheWordsThatItSaw(t *testing.T) {
	fresh, state := trained(t, tokenize.Whitespace{}, segmented), store.New()
	if err := emotion.PackTokenizer(fresh, state); err != nil {
		t.Fatal(err)
	}
	loaded, err := emotion.UnpackTokenizer(tokenize.Whitespace{}, state)
	if err != nil {
		t.Fatal(err)
	}
	for _, tokenizer := range []emotion.Tokenizer{fresh, loaded, trained(t, loaded, []string{"other text"}), trained(t, tokenize.Words{}, segmented)} {
		tokentest.Expect(t, tokenizer, map[string]string{
			"酒店的服務不錯，WiFi也很好。位置好":   "酒店 的 服务 不错 , wifi 也 很 好 。 | 位置 好",
			"服务不错 位置很好":             "服务 不错 位置 很 好",
			"张三丰":                   "张 三 丰", // only one text has it, so the model does not
			"酒店 的 游泳池 很好 well-made": "酒店 的 游泳池 很好 well-made",
		})
	}
}

func TestWhitespaceLearnsOnlyFromSegmentedText(t *testing.T) {
	clauses := slices.Repeat([]string{"酒店的位置很好 服务也不错 "}, 5)
	for _, tokenizer := range []emotion.Tokenizer{trained(t, tokenize.Whitespace{}, clauses), trained(t, tokenize.Whitespace{Form: "v1"}, segmented)} {
		tokentest.Expect(t, tokenizer, map[string]string{"酒店的服务": "酒店的服务"})
	}
}

func TestWhitespaceLeavesAStreamUnread(t *testing.T) {
	_, err := emotion.ChooseStreamTokenizer(tokenize.Whitespace{}, func(func(string, error) bool) { t.Error("it was read") })
	if err != nil {
		t.Error(err)
	}
}

func TestWhitespaceSetsPicturesApart(t *testing.T) {
	tokentest.Expect(t, tokenize.Whitespace{}, map[string]string{"很好😀😀 ok👍🏽 不错[嘻嘻][赞] [1]a": "很好 😀 😀 ok 👍🏽 不错 [嘻嘻] [赞] [1]a"})
}

func TestLearnedReadsSegmentedTextAsIfItHadNoSpaces(t *testing.T) {
	const text = "酒 店的 位置 很 好 ， 服 务 也 不错"
	tokenizer := trained(t, tokenize.Learned{MinCount: 2}, slices.Repeat(segmented, 10))
	if got, want := tokentest.Cut(t, tokenizer, text), tokentest.Cut(t, tokenizer, strings.ReplaceAll(text, " ", "")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
