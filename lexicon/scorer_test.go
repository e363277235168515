package lexicon_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/tokenize"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var seeds = must(lexicon.NewScorer(nil, nil, nil))

func polarity(s *lexicon.Scorer, text string) float64 { return must(s.Score(text)).Polarity }

// eachReading scores Chinese by word, as the spaces in text divide it, and by
// character, with the seeds alone and with a learned lexicon.
func eachReading(t *testing.T, test func(t *testing.T, score func(text string) float64)) {
	learned := must(lexicon.PMI{Tokenizer: tokenize.Whitespace{}}.Build(t.Context(), stream(reviews(600))))
	for name, l := range map[string]lexicon.Lexicon{"seeds": nil, "learned": learned} {
		byWord, byCharacter := must(lexicon.NewScorer(l, nil, tokenize.Whitespace{})), must(lexicon.NewScorer(l, nil, nil))
		t.Run(name+"/words", func(t *testing.T) {
			test(t, func(text string) float64 { return polarity(byWord, text) })
		})
		t.Run(name+"/characters", func(t *testing.T) {
			test(t, func(text string) float64 { return polarity(byCharacter, text) })
		})
	}
}

func TestSigns(t *testing.T) {
	eachReading(t, func(t *testing.T, score func(string) float64) {
		for _, text := range []string{
			"这家 店 我 不 满意", "这家 店 我 不满意", "不太好", "不是 很 满意", "太差 了", "一点 也 不 好吃",
			"房间 干净 ， 但是 服务 很差", "虽然 漂亮 ， 质量 差",
			"nobody enjoyed it", "I don't think it is good", "not good or useful", "far from perfect",
			"lovely view but a dirty room", "not only rude , dirty",
		} {
			if got := score(text); got >= 0 {
				t.Errorf("%q scores %v, want negative", text, got)
			}
		}
		for _, text := range []string{
			"没有 任何 问题", "不错", "不是 不 喜欢", "不仅 干净", "不 贵 ， 满意", "差不多 满意",
			"no regrets at all", "not bad", "No , it was great", "never had any problems",
			"although dull , it is beautiful", "no stairs in this old hotel which was good",
		} {
			if got := score(text); got <= 0 {
				t.Errorf("%q scores %v, want positive", text, got)
			}
		}
	})
}

func TestDegrees(t *testing.T) {
	eachReading(t, func(t *testing.T, score func(string) float64) {
		for _, rising := range [][]string{
			{"很 不 满意", "不 满意", "不是 很 满意", "比较 满意", "满意", "非常 满意"},
			{"差 极了", "差", "有点 差"},
			{"not good at all", "not good", "not very good", "slightly good", "good", "very good", "extremely good"},
		} {
			for i, text := range rising[1:] {
				if low, high := score(rising[i]), score(text); low >= high {
					t.Errorf("%q scores %v, and %q only %v", rising[i], low, text, high)
				}
			}
		}
	})
}

func TestRepetitionKeepsTheScore(t *testing.T) {
	words := strings.Fields("not very but although or good bad hotel , at all 不 很 但是 满意 差 房间 极了")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words"), " ") + "!\n"
		once, often := polarity(seeds, text), polarity(seeds, strings.Repeat(text, 10))
		if math.Abs(once-often) > 1e-9 || !(math.Abs(once) <= 1) {
			t.Fatalf("once %v, ten times %v", once, often)
		}
	})
	for _, unpunctuated := range []string{"这家店我不满意", "没有任何问题", "nobody enjoyed it ", "no regrets at all "} {
		if once, often := polarity(seeds, unpunctuated), polarity(seeds, strings.Repeat(unpunctuated, 10)); math.Abs(once-often) > 1e-9 {
			t.Errorf("%q: once %v, ten times %v", unpunctuated, once, often)
		}
	}
}

func TestUsersWordsAreSpelledAsTheTokenizerDoes(t *testing.T) {
	rules := lexicon.Rules{"NAE": {Role: lexicon.Negator, Weight: 1}}
	s := must(lexicon.NewScorer(lexicon.Lexicon{"Top-Notch": 1, "ＭＥＨ": 1, "meh": -0.5, "性价比高": 1, "notable": 1}, rules, nil))
	for text, want := range map[string]float64{
		"top-notch": 1, "nae TOP-NOTCH": -1, "not top-notch": 1, "Meh": -0.5, "性价比高": 1, "性价比": 0, "no table": 0, "": 0,
	} {
		if got := polarity(s, text); got != math.Tanh(want) {
			t.Errorf("%q scores %v, want tanh(%v)", text, got, want)
		}
	}
}

func TestScorerReadsTheNormalForm(t *testing.T) {
	for text, plain := range map[string]string{
		"很滿意": "很满意", "雖然很差，但是並不難過": "虽然很差，但是并不难过", "#NotGood": "not good",
		"@happy_bob bad https://good.example/great": "bad", "满意//@难过的猫:": "满意",
	} {
		if got, want := polarity(seeds, text), polarity(seeds, plain); got != want || got == 0 {
			t.Errorf("%q scores %v, and %q %v", text, got, plain, want)
		}
	}
	traditional := must(lexicon.NewScorer(lexicon.Lexicon{"乾淨": 1}, nil, nil))
	for _, text := range []string{"乾淨", "干净"} {
		if got := polarity(traditional, text); got != math.Tanh(1) {
			t.Errorf("with a traditional lexicon, %q scores %v", text, got)
		}
	}
}

func TestScorerIsAModel(t *testing.T) {
	docs := []emotion.Document{{Text: "terrible"}, {Text: "a table"}, {Text: "good, bad"}, {Text: "很好"}}
	for i, p := range must(seeds.PredictBatch(t.Context(), docs)) {
		want := []string{"negative", "neutral", "neutral", "positive"}[i]
		if p.Label != want || p.Scores[want] <= 0.5 || *p.Rating != polarity(seeds, docs[i].Text) {
			t.Errorf("%q: got %+v, want %s", docs[i].Text, p, want)
		}
	}
	docs[2].Text = strings.Repeat("a", emotion.MaxTextBytes+1)
	var bad *emotion.DocumentError
	if _, err := seeds.PredictBatch(t.Context(), docs); !errors.As(err, &bad) || bad.Index != 2 {
		t.Errorf("got %v, want an error about document 2", err)
	}
}

func TestEvidenceAddsUpToTheScore(t *testing.T) {
	const text = "Nice, but 很不满意"
	e := must(seeds.Explain(t.Context(), emotion.Document{Text: text}))
	sum, against := 0.0, ""
	for _, token := range e.Tokens {
		if sum += token.Weight; token.Weight < 0 {
			against += text[token.Start:token.End]
		}
	}
	if e.Label != "negative" || against != "Nice" || math.Abs(math.Tanh(sum)+*e.Rating) > 1e-9 {
		t.Errorf("got %+v", e)
	}
}

func TestBadLexiconsAndRulesAreRefused(t *testing.T) {
	if _, err := lexicon.NewScorer(lexicon.Lexicon{"a": math.NaN()}, nil, nil); err == nil {
		t.Error("took a polarity of NaN")
	}
	if _, err := lexicon.NewScorer(nil, lexicon.Rules{"a": {Role: lexicon.Degree}}, nil); err == nil {
		t.Error("took a weight of zero")
	}
}

func TestFactor(t *testing.T) {
	rules := lexicon.DefaultRules()
	for word, want := range map[string]float64{"not": -1, "don't": -1, "不": -1, "very": 1.5, "有点": 0.5, "but": 1, "hotel": 1} {
		if got, ok := rules.Factor(word); got != want || ok != (want != 1) {
			t.Errorf("%q: got %v, %v, want %v", word, got, ok, want)
		}
	}
}

func BenchmarkScore(b *testing.B) {
	for name, text := range map[string]string{
		"tweet":   "Not a bad hotel at all, but the staff were really rude to us.",
		"chinese": "房间虽然不是很大，但是非常干净，服务也没有任何问题。",
		"100kB":   strings.Repeat("not very good but 不太满意 ", 3300),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				polarity(seeds, text)
			}
		})
	}
}
