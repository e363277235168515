package lexicon_test

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/tokenize"
)

func stream(texts []string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, text := range texts {
			if !yield(text, nil) {
				return
			}
		}
	}
}

// reviews makes segmented texts in which praise is four times as common as blame.
func reviews(n int) []string {
	var (
		random  = rand.New(rand.NewPCG(1, 2))
		praise  = strings.Fields("good enjoyed useful perfect lovely beautiful great 满意 好 好吃 干净 漂亮 不错 喜欢")
		blame   = strings.Fields("bad regrets dirty rude problems dull 差 问题")
		neutral = strings.Fields("hotel room it the 这家 店 我 房间 服务")
		texts   = make([]string, n)
	)
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	for i := range texts {
		opinions, learnable := praise, []string{"spacious", "宽敞"}
		if i%5 == 0 {
			opinions, learnable = blame, []string{"mouldy", "发霉"}
		}
		texts[i] = strings.Join([]string{pick(neutral), pick(opinions), pick(learnable), pick(neutral), pick(opinions), "42 !"}, " ")
	}
	return texts
}

var byWord = lexicon.PMI{Tokenizer: tokenize.Whitespace{}}

func TestLearnsPolarityInEachScope(t *testing.T) {
	for _, scope := range []string{"document", "sentence", "window"} {
		p := byWord
		p.Scope = scope
		l := must(p.Build(t.Context(), stream(reviews(2000))))
		if min(l["spacious"], l["宽敞"]) < 0.9 || max(l["mouldy"], l["发霉"]) > -0.9 || l["good"] < 0.9 || l["差"] > -0.9 {
			t.Errorf("%s: got %v", scope, l)
		}
		if math.Abs(l["hotel"]) > 0.25 {
			t.Errorf("%s: the commoner praise made hotel %v", scope, l["hotel"])
		}
		for _, word := range []string{"42", "!", "excellent"} {
			if _, ok := l[word]; ok {
				t.Errorf("%s: the lexicon holds %q", scope, word)
			}
		}
	}
}

func TestScopesCount(t *testing.T) {
	text := stream([]string{"Cat cat good. Dog and the bad! Not cheap, not good"})
	for _, test := range []struct {
		p               lexicon.PMI
		cat, dog, cheap []int64
	}{
		{lexicon.PMI{}, []int64{333, 667}, []int64{333, 667}, []int64{667, 333}},
		{lexicon.PMI{Scope: "sentence"}, []int64{1000, 0}, []int64{0, 1000}, []int64{1000, 0}},
		{lexicon.PMI{Scope: "window", Window: 2}, []int64{2000, 0}, []int64{1000, 0}, []int64{0, 0}},
	} {
		counts := must(test.p.Count(t.Context(), text))
		for word, with := range map[string][]int64{"cat": test.cat, "dog": test.dog, "cheap": test.cheap} {
			if want := (lexicon.Tally{Texts: 1, With: with}); !reflect.DeepEqual(counts[word], want) {
				t.Errorf("scope %q, %s: got %v, want %v", test.p.Scope, word, counts[word], want)
			}
		}
	}
}

func TestShardsAndThreadsGiveTheSameCounts(t *testing.T) {
	texts := reviews(100)
	whole := must(byWord.Count(emotion.WithWorkers(t.Context(), 1), stream(texts)))
	rapid.Check(t, func(t *rapid.T) {
		merged := lexicon.Counts{}
		for shard := range slices.Chunk(texts, rapid.IntRange(25, 100).Draw(t, "size")) {
			var sent lexicon.Counts
			if err := json.Unmarshal(must(json.Marshal(must(byWord.Count(t.Context(), stream(shard))))), &sent); err != nil {
				t.Fatal(err)
			}
			merged.Merge(sent)
		}
		if !reflect.DeepEqual(merged, whole) {
			t.Fatalf("got %v, want %v", merged, whole)
		}
	})
}

func TestSeeds(t *testing.T) {
	for _, corpus := range [][]string{{"good", "bad"}, {"我很满意", "质量太差"}} {
		if _, err := (lexicon.PMI{Tokenizer: tokenize.Unicode{}}).Build(t.Context(), stream(corpus)); err != nil {
			t.Errorf("%v: %v", corpus, err)
		}
	}
	own := lexicon.PMI{Positive: []string{"Bad", "very"}, Negative: []string{"lame", "Bearish"}}
	if l := must(own.Build(t.Context(), stream([]string{"bad very", "bearish"}))); len(l) != 3 || min(l["bad"], l["very"], -l["bearish"]) < 0.9 {
		t.Errorf("got %v", l)
	}
	var missing *lexicon.SeedError
	if _, err := own.Build(t.Context(), stream([]string{"bad"})); !errors.As(err, &missing) || !strings.Contains(err.Error(), `negative seeds occurs in the text: "lame", "Bearish"`) {
		t.Errorf("got %v", err)
	}
	oneSided := lexicon.PMI{Positive: []string{"Bad"}}
	if l := must(oneSided.Build(t.Context(), stream([]string{"bad", "awful"}))); l["bad"] < 0.9 {
		t.Errorf("a built-in seed overruled the user's: %v", l)
	}
}

func TestStraySeedsDoNotHeadTheList(t *testing.T) {
	if words := must(byWord.Build(t.Context(), stream(append(reviews(500), "amazing", "worst")))).Words(); words[0] == "amazing" || words[len(words)-1] == "worst" {
		t.Errorf("got %v", words)
	}
}

func TestBuildReportsErrors(t *testing.T) {
	broken := errors.New("broken")
	if _, err := byWord.Build(t.Context(), func(yield func(string, error) bool) { yield("", broken) }); !errors.Is(err, broken) {
		t.Errorf("got %v, want the stream's error", err)
	}
	var bad *emotion.DocumentError
	texts := append(make([]string, 9000), strings.Repeat("a", emotion.MaxTextBytes+1))
	if _, err := byWord.Build(t.Context(), stream(texts)); !errors.As(err, &bad) || bad.Index != 9000 {
		t.Errorf("got %v, want an error about text 9000", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := byWord.Build(ctx, stream(reviews(10))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
	for _, with := range [][]int64{nil, {1}, {1, -1}} {
		if _, err := byWord.Lexicon(lexicon.Counts{"good": {With: with}, "bad": {With: []int64{0, 1}}}); err == nil {
			t.Errorf("took the counts %v", with)
		}
	}
}

func TestLabelPMI(t *testing.T) {
	labels := []string{"anger", "joy"}
	rows := emotion.Rows{
		Docs:    []emotion.Document{{Text: "tax tax news"}, {Text: "tax"}, {Text: "puppy news"}, {Text: "puppy once"}},
		Answers: [][]float32{{1, 0}, {0.5, 0.5}, {0, 1}, {0, 0}},
	}
	e := must(lexicon.LabelPMI{Smoothing: 0.001}.Build(t.Context(), labels, rows))
	if got, want := e.Row([]byte("tax")), []float64{math.Log(1.5), math.Log(0.5)}; math.Abs(float64(got[0])-want[0])+math.Abs(float64(got[1])-want[1]) > 0.01 {
		t.Errorf("tax: got %v, want %v", got, want)
	}
	if got := e.Lexicon(1).Words(); !slices.Equal(got, []string{"puppy", "news", "tax"}) || e.Row([]byte("once")) != nil {
		t.Errorf("joy: got %v", got)
	}
	if _, err := (lexicon.LabelPMI{}).Build(t.Context(), labels[:1], rows); err == nil {
		t.Error("took answers of the wrong width")
	}
}

func TestWiden(t *testing.T) {
	vectors := &embeddings.Vectors{
		Vocabulary: emotion.NewVocabulary(strings.Fields("good bad fine grim mistaken blank ,")),
		Dim:        3,
		Data:       []float32{1, 0, 1, -1, 0, 1, 9, 3, 9, -1, 0.3, 1, -1, -0.3, 1, 0, 0, 0, 1, 0, 1},
	}
	l := lexicon.Lexicon{"good": 1, "bad": -1, "mistaken": 0.2, "absent": 0.3}
	wide := must(l.Widen(t.Context(), vectors))
	if wide["good"] != 1 || wide["absent"] != 0.3 || wide["fine"] < 0.5 || wide["grim"] > -0.5 || wide["mistaken"] >= 0 || wide["blank"] != 0 || wide[","] != 0 || len(l) != 4 {
		t.Errorf("got %v", wide)
	}
	if _, err := (lexicon.Lexicon{"good": 1, "absent": -1}).Widen(t.Context(), vectors); err == nil {
		t.Error("widened without a negative word")
	}
}

func TestWidenTakesVectorsOfTraditionalWords(t *testing.T) {
	vectors := &embeddings.Vectors{Vocabulary: emotion.NewVocabulary(strings.Fields("滿意 難過 開心")), Dim: 2, Data: []float32{1, 1, -1, 1, 2, 1}}
	wide := must(lexicon.Lexicon{"满意": 1, "难过": -1}.Widen(t.Context(), vectors))
	if len(wide) != 3 || wide["开心"] < 0.4 {
		t.Errorf("got %v", wide)
	}
}

func TestBuildReadsTheNormalForm(t *testing.T) {
	texts := []string{"@小明 滿意 乾淨 http://a.example", "满意 #干净#", "糟糕 //@小明: 吵鬧"}
	l := must(lexicon.PMI{Tokenizer: tokenize.Whitespace{}, MinCount: 1}.Build(t.Context(), stream(texts)))
	if got := strings.Join(l.Words(), " "); got != "干净 满意 吵闹 糟糕" {
		t.Errorf("got %s", got)
	}
}

func BenchmarkBuild(b *testing.B) {
	texts := reviews(20_000)
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	for b.Loop() {
		must(byWord.Build(b.Context(), stream(texts)))
	}
}

func TestCountsThatCannotFitAreRefused(t *testing.T) {
	labels, words := make([]string, 1000), make([]string, 50_000)
	for i := range words {
		words[i] = fmt.Sprint("w", i)
	}
	rows := emotion.Rows{Docs: []emotion.Document{{Text: strings.Join(words, " ")}}, Answers: [][]float32{make([]float32, len(labels))}}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(200e6))
	if _, err := (lexicon.LabelPMI{}).Build(t.Context(), labels, rows); err == nil || !strings.Contains(err.Error(), "GB of memory") {
		t.Errorf("got %v", err)
	}
}
