package gse_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/tokenize/gse"
	"github.com/affect/affect/tokenize/internal/tokentest"
)

func Example() {
	var tokens emotion.Tokens
	if err := (gse.Tokenizer{}).Tokenize("房间干净，非常满意[嘻嘻]", &tokens); err != nil {
		fmt.Println(err)
	}
	fmt.Println(tokens.Words())
	// Output: [房间 干净 , 非常 满意 [嘻嘻]]
}

func TestWords(t *testing.T) {
	tokentest.ChineseWords(t, gse.Tokenizer{})
	tokentest.Expect(t, tokenize.Words{}, map[string]string{"房間乾淨": "房间 干净", "绝绝子": "绝 绝 子"})
	if got, err := (tokenize.Words{}).Choose(slices.Values([]string{tokentest.Chinese})); got != (gse.Tokenizer{}) {
		t.Errorf("Words chose %#v, %v", got, err)
	}
}

func TestModelCarriesTheUserDictionary(t *testing.T) {
	options := gse.Tokenizer{UserDictionary: tokentest.File(t, "絕絕子\n我的\nT恤\n")}
	trained, err := emotion.ChooseTokenizer(options, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(options.UserDictionary); err != nil {
		t.Fatal(err)
	}
	saved := store.New()
	if err := emotion.PackTokenizer(trained, saved); err != nil {
		t.Fatal(err)
	}
	loaded, err := emotion.UnpackTokenizer(gse.Tokenizer{}, saved) // as a saved spec has no path
	if err != nil {
		t.Fatal(err)
	}
	tokentest.Expect(t, loaded, map[string]string{"我的T恤绝绝子": "我的 t恤 绝绝子"})

	tokentest.WantError(t, options.Tokenize("好", new(emotion.Tokens)), "user_dictionary", options.UserDictionary)
}

func BenchmarkTokenize(b *testing.B) { tokentest.Benchmark(b, gse.Tokenizer{}, tokentest.Chinese) }
