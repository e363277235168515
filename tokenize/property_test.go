package tokenize_test

import (
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/clipperhouse/uax29/v2/words"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/tokenize/internal/tokentest"
)

func texts(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12), func(s []string) string { return strings.Join(s, "") })
}

// The pieces leave out what Unicode departs from the libraries for, such as
// emoticons, markup and full stops between letters.
func TestFastPathsAgreeWithTheLibraries(t *testing.T) {
	pieces := texts("a", "Go", "n't", "'", "b'", "7", "3.5", "Ｂ", "é", "e\u0301", "Ж", "한", "の", "カ", "好", "䀀", "鿿", "㐀", "𠀀",
		" ", "\n", "!", "？", "。", "、", "-", "《", "👍🏽", "🇨🇳")
	rapid.Check(t, func(rt *rapid.T) {
		for _, text := range rapid.SliceOfN(pieces, 30, 30).Draw(rt, "texts") {
			var want []string
			for w := words.FromString(strings.ToLower(norm.NFKC.String(text))); w.Next(); {
				want = append(want, strings.Fields(w.Value())...)
			}
			var tokens emotion.Tokens
			if err := (tokenize.Unicode{}).Tokenize(text, &tokens); err != nil || !slices.Equal(tokens.Words(), want) {
				rt.Fatalf("%q: got %q, %v; want %q", text, tokens.Words(), err, want)
			}
		}
	})
}

func TestInvisibleCharactersChangeNothing(t *testing.T) {
	pieces := texts("Mr", "a", "B", "3", ".", ",", " ", "'", "”", "!", ":", ")", "[", "]", "好", "é", "😀", "^", "_", "\n")
	rapid.Check(t, func(rt *rapid.T) {
		text := pieces.Draw(rt, "text")
		hidden := strings.Join(strings.Split(text, ""), rapid.SampledFrom([]string{"\u200b", "\u00ad", "\ufe0f", "\u202e"}).Draw(rt, "invisible"))
		if got, want := tokentest.Cut(t, tokenize.Unicode{}, hidden), tokentest.Cut(t, tokenize.Unicode{}, text); got != want {
			rt.Fatalf("%q: got %q, want %q", hidden, got, want)
		}
	})
}

const rich = "Cafe\u0301 ＷｉＦｉ 👨‍👩‍👧 “é”&nbsp;&#39;<a href=x>:-) http://a.example/b ㅋㅋ ﬁ 𝐁 T_T #NotBad @滿意 …\xff"

func TestWarmTokenizersDoNotAllocate(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes sync.Pool forget")
	}
	var tokens emotion.Tokens
	for _, tokenizer := range []emotion.Tokenizer{tokenize.Unicode{}, tokenize.Whitespace{}} {
		if n := testing.AllocsPerRun(20, func() {
			tokens.Reset()
			if err := tokenizer.Tokenize(tokentest.English+tokentest.Chinese+rich, &tokens); err != nil {
				t.Fatal(err)
			}
		}); n > 0 {
			t.Errorf("%T allocates %v times", tokenizer, n)
		}
	}
}

// repeated are units that would take quadratic time if a look-ahead were unbounded.
var repeated = []string{"<", "<a ", "&lt;a ", "&amp;", "&", "[", "a.", "é.", "é'", "1,", "^_", "_", ":)", "\u0301", "🇨", "→_", "www.", "www.a[", "\u200d",
	"@", "@a", "//@好:", "#aB", "http://a.", "a-", "t.cn/", "😀", "[ 好 ]", ":[ a ]", "好 "}

func FuzzTokenize(f *testing.F) {
	for _, seed := range append(repeated, tokentest.English, tokentest.Chinese, rich, segmented[1]) {
		f.Add(strings.Repeat(seed, 3))
	}
	tokenizers := []emotion.Tokenizer{
		tokenize.Unicode{}, tokenize.Unicode{Form: "v1"}, tokenize.Whitespace{},
		trained(f, tokenize.Whitespace{}, segmented), trained(f, tokenize.Learned{MinCount: 2}, segmented),
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, tokenizer := range tokenizers {
			tokentest.Cut(t, tokenizer, text)
		}
	})
}

func BenchmarkUnicode(b *testing.B) {
	for _, c := range [][2]string{{"English", tokentest.English}, {"Chinese", tokentest.Chinese}, {"rich", rich}} {
		b.Run(c[0], func(b *testing.B) { tokentest.Benchmark(b, tokenize.Unicode{}, c[1]) })
		b.Run(c[0]+"/100kB", func(b *testing.B) {
			tokentest.Benchmark(b, tokenize.Unicode{}, strings.Repeat(c[1], 100_000/len(c[1])))
		})
	}
}

func BenchmarkWhitespace(b *testing.B) {
	tokentest.Benchmark(b, tokenize.Whitespace{}, tokentest.English)
}

func BenchmarkWorstCases(b *testing.B) {
	for _, unit := range repeated {
		b.Run(unit, func(b *testing.B) {
			tokentest.Benchmark(b, tokenize.Unicode{}, strings.Repeat(unit, emotion.MaxTextBytes/len(unit)))
		})
	}
}
