package tokenize_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/tokenize/internal/tokentest"
)

// learned returns a tokenizer that has seen some words in every order.
func learned(t testing.TB) emotion.Tokenizer {
	words := strings.Fields("服务 态度 非常 满意 不错 酒店 位置 性价比 房间 干净 早餐 一般 隔音 失望 热情 前台 莫名其妙 地铁")
	r, texts := rand.New(rand.NewPCG(1, 1)), make([]string, 400)
	for i := range texts {
		for range 6 {
			texts[i] += words[r.IntN(len(words))]
		}
	}
	tokenizer, err := tokenize.Learned{}.Choose(slices.Values(texts))
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func TestLearnedFindsTheWords(t *testing.T) {
	tokentest.Expect(t, tokenize.Learned{}, map[string]string{"不错 ok": "不 错 ok"})
	tokenizer := learned(t)
	tokentest.Expect(t, tokenizer, map[string]string{
		"性价比很高，服务态度莫名其妙！WiFi不错": "性价比 很 高 , 服务 态度 莫名其妙 ! | wifi 不错",
		"酒 店满\u200b意𠀀":          "酒 店 满意 𠀀",
	})
	again, err := emotion.ChooseTokenizer(tokenizer, slices.Values([]string{"other text"}))
	if err != nil {
		t.Fatal(err)
	}
	tokentest.Expect(t, again, map[string]string{"房间干净": "房间 干净"})
}

func TestLearnedWordsAreSavedAndChecked(t *testing.T) {
	state := store.New()
	if err := emotion.PackTokenizer(learned(t), state); err != nil {
		t.Fatal(err)
	}
	loaded, err := emotion.UnpackTokenizer(tokenize.Learned{}, state)
	if err != nil {
		t.Fatal(err)
	}
	tokentest.Expect(t, loaded, map[string]string{"早餐一般": "早餐 一般"})
	costs, _ := state.Get[float32]("tokenizer.costs")
	costs[0] = float32(math.NaN())
	_, err = emotion.UnpackTokenizer(tokenize.Learned{}, state)
	tokentest.WantError(t, err, "out of range")
}

func FuzzLearned(f *testing.F) {
	tokenizer := learned(f)
	f.Add(tokentest.Chinese)
	f.Add("满\xff意𠀀〇々" + strings.Repeat("不错", 200))
	f.Fuzz(func(t *testing.T, text string) { tokentest.Cut(t, tokenizer, text) })
}

func BenchmarkLearned(b *testing.B) { tokentest.Benchmark(b, learned(b), tokentest.Chinese) }

func TestLearnedCutsByKnownWordsThatTheTextsLack(t *testing.T) {
	tokenizer, err := tokenize.Learned{Known: emotion.NewVocabulary([]string{"怒火中烧", "", "ok"})}.Choose(slices.Values([]string{"房间很小"}))
	if err != nil {
		t.Fatal(err)
	}
	tokentest.Expect(t, tokenizer, map[string]string{"我怒火中烧ok": "我 怒火中烧 ok"})
}
