// Package tokentest has the checks that every tokenizer's tests share.
package tokentest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize/internal/scan"
)

// Cut returns the words of text between spaces, with " | " between sentences.
// It fails the test if the tokens break a promise that holds for any text.
func Cut(t testing.TB, tokenizer emotion.Tokenizer, text string) string {
	t.Helper()
	var tokens emotion.Tokens
	if err := tokenizer.Tokenize(text, &tokens); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	words, passed := tokens.Words(), 0
	for i, word := range words {
		if word == "" || len(word) > scan.MaxWord || !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsSpace) {
			t.Fatalf("%q: bad word %q", text, word)
		}
		start, end := tokens.Span(i)
		if start < passed || end <= start || end > len(text) || !utf8.ValidString(text[start:end]) {
			t.Fatalf("%q: word %q has the span %d to %d, after %d", text, word, start, end, passed)
		}
		passed = end
	}
	var sentences []string
	for first, last := range tokens.Sentences() {
		sentences = append(sentences, strings.Join(words[first:last], " "))
	}
	return strings.Join(sentences, " | ")
}

// Expect checks what [Cut] returns for each text.
func Expect(t testing.TB, tokenizer emotion.Tokenizer, want map[string]string) {
	t.Helper()
	for text := range want {
		if got := Cut(t, tokenizer, text); got != want[text] {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want[text])
		}
	}
}

// Sample texts for benchmarks, model-written.
const (
	English = "I didn't expect much from this film, but the acting was wonderful and the story kept me guessing. " +
		"Mr. Lee's direction is \"slow\" in places (the first 20 minutes drag), yet it all comes together in the end!<br /><br />" +
		"If you like quiet, well-made dramas about ordinary people, you will probably enjoy it as much as we did. "
	Chinese = "酒店的位置很好，离地铁站只有5分钟的路，前台的服务也很热情。不过房间太小了，隔音效果一般，晚上能听到隔壁说话！" +
		"早餐的种类不多，味道还可以，总的来说性价比还行，下次出差可能还会考虑住这里[嘻嘻]。"
)

// Benchmark reports the time that tokenizer takes for each token of text.
func Benchmark(b *testing.B, tokenizer emotion.Tokenizer, text string) {
	Cut(b, tokenizer, text)
	var tokens emotion.Tokens
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		tokens.Reset()
		if err := tokenizer.Tokenize(text, &tokens); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*max(1, tokens.Len())), "ns/token")
}

// File writes a temporary file and returns its path.
func File(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "words.txt")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// WantError fails the test unless err mentions all the parts.
func WantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one that mentions %q", err, part)
		}
	}
}

// ChineseWords checks a tokenizer of Chinese words that has a full dictionary.
func ChineseWords(t *testing.T, tokenizer emotion.Tokenizer) {
	t.Helper()
	Expect(t, tokenizer, map[string]string{
		"服务态度，非常满意！[嘻嘻]WiFi😀不错":      "服务态度 , 非常 满意 ! [嘻嘻] | wifi 😀 不错",
		"酒店\x00位置\xff不错<br>满\u200b意": "酒店 位置 不错 | 满意",
		"@小明:服務態度 #非常滿意# t.cn/x":     "服务态度 非常 满意",
		"服务 态度 ， 非常 满 意 ， 位置 不 错":    "服务态度 , 非常 满意 , 位置 不错",
	})
	long := strings.Repeat("𠀀哈㐀〇々鿿䷀龘", 1000)
	if got := strings.ReplaceAll(Cut(t, tokenizer, long), " ", ""); got != long {
		t.Error("a long run of rare characters does not come back whole")
	}
}
