//go:build cgo

package jieba

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/yanyiwu/gojieba"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/tokenize/internal/dictionary"
	"github.com/affect/affect/tokenize/internal/tokentest"
)

const (
	smallWords = "房间 10 n\n干净 10 a\n"
	smallHMM   = "# starts\n-1 -9 -9 -1\n-9 -1 -1 -9\n-1 -9 -9 -1\n-9 -1 -1 -9\n-1 -9 -9 -1\n好:-9\n好:-9\n好:-9\n好:-1,很:-1\n"
)

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "affect-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv(cacheVariable, cache)
	m.Run()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// small returns a tokenizer whose dictionary loads in no time.
func small(t *testing.T, words, hmm string) Tokenizer {
	tokenizer := Tokenizer{Dictionary: t.TempDir()}
	check(t, os.WriteFile(filepath.Join(tokenizer.Dictionary, mainFile), []byte(words), 0o600))
	check(t, os.WriteFile(filepath.Join(tokenizer.Dictionary, hmmFile), []byte(hmm), 0o600))
	t.Cleanup(func() { check(t, tokenizer.Close()) })
	return tokenizer
}

func packed(t testing.TB, words, hmm string) store.Store {
	saved := store.New()
	check(t, dictionary.Pack(saved, mainFile, words))
	check(t, dictionary.Pack(saved, hmmFile, hmm))
	return saved
}

func Example() {
	var tokens emotion.Tokens
	if err := (Tokenizer{}).Tokenize("房间干净，非常满意[嘻嘻]", &tokens); err != nil {
		fmt.Println(err)
	}
	fmt.Println(tokens.Words())
	// Output: [房间 干净 , 非常 满意 [嘻嘻]]
}

func TestWords(t *testing.T) {
	chosen, err := tokenize.Words{}.Choose(slices.Values([]string{tokentest.Chinese}))
	if _, ok := chosen.(Tokenizer); !ok {
		t.Fatalf("Words chose %T, %v", chosen, err)
	}
	tokentest.ChineseWords(t, chosen)
	tokentest.Expect(t, chosen, map[string]string{"他来到了网易杭研大厦": "他 来到 了 网易 杭研 大厦"}) // 杭研 is guessed
}

func TestModelCarriesItsDictionaries(t *testing.T) {
	options := small(t, smallWords, smallHMM)
	options.UserDictionary = tokentest.File(t, "很干净\n")
	trained, err := emotion.ChooseTokenizer(options, nil)
	check(t, err)
	check(t, os.RemoveAll(options.Dictionary))
	check(t, os.Remove(options.UserDictionary))
	saved := store.New()
	check(t, emotion.PackTokenizer(trained, saved))
	loaded, err := emotion.UnpackTokenizer(options, saved)
	check(t, err)
	tokentest.Expect(t, loaded, map[string]string{"房间很干净": "房间 很干净"})
	if loaded != trained {
		t.Error("the same words are loaded twice")
	}

	changed := loaded.(Tokenizer)
	changed.UserDictionary = ""
	_, err = changed.Choose(nil)
	tokentest.WantError(t, err, "option dictionary")
}

func TestUserWordsWithLatinLettersStayWhole(t *testing.T) {
	tokenizer := small(t, smallWords, smallHMM)
	tokenizer.UserDictionary = tokentest.File(t, "T恤\nB站 500\nXR-7\nC++ nz\n卡拉ＯＫ\n")
	tokentest.Expect(t, tokenizer, map[string]string{
		"房间T恤很干净。B站卡拉OK":    "房间 t恤 很 干净 。 | b站 卡拉ok",
		"XR-7 in C++, t恤T恤": "xr-7 in c++ , t恤 t恤",
		"CT恤 XR-70":         "ct 恤 xr - 70",
	})
}

func TestMissingDictionaryMattersOnlyForChinese(t *testing.T) {
	defer func(folder string) { gojieba.DICT_DIR = folder }(gojieba.DICT_DIR)
	gojieba.DICT_DIR = "github.com/yanyiwu/gojieba/dict" // as -trimpath leaves it
	check(t, Tokenizer{}.Close())
	tokentest.Expect(t, Tokenizer{}, map[string]string{"No Han": "no han"})
	tokentest.WantError(t, Tokenizer{}.Tokenize("好", new(emotion.Tokens)), "option dictionary", "gse")
}

func TestMalformedDictionariesAreErrors(t *testing.T) {
	for _, c := range []struct{ words, hmm, want string }{
		{"", smallHMM, "no Chinese words"},
		{"房间 10 n\n干净 -1 a\n", smallHMM, "line 2"},
		{strings.Repeat("\n", dictionary.MaxBytes+1), smallHMM, "limit"},
		{smallWords, "", "0 rows"},
		{smallWords, smallHMM + "好:-1\n", "line 11"},
		{smallWords, strings.Replace(smallHMM, "-1 -9 ", "-1 ", 1), "line 2"},
		{smallWords, strings.Replace(smallHMM, "-1 ", "NaN ", 1), "line 2"},
		{smallWords, strings.Replace(smallHMM, "很:", "很好:", 1), "line 10"},
		{smallWords, strings.Replace(smallHMM, ",", ",,", 1), "line 10"},
	} {
		tokentest.WantError(t, small(t, c.words, c.hmm).Tokenize("好", new(emotion.Tokens)), "option dictionary", c.want)
		_, err := Tokenizer{}.Unpack(packed(t, c.words, c.hmm))
		tokentest.WantError(t, err, "the model's", c.want)
	}
}

func TestCacheIsPrivateAndMended(t *testing.T) {
	cache := t.TempDir()
	SetCacheDir(cache)
	defer SetCacheDir("")
	tokenizer := small(t, smallWords, smallHMM)
	tokentest.Expect(t, tokenizer, map[string]string{"房间干净": "房间 干净"})
	unpacked, err := filepath.Glob(filepath.Join(cache, "jieba-*", mainFile))
	if err != nil || len(unpacked) != 1 {
		t.Fatal(unpacked, err)
	}
	info, err := os.Stat(filepath.Dir(unpacked[0]))
	check(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the folder has mode %v", info.Mode())
	}
	check(t, os.WriteFile(unpacked[0], []byte("cut"), 0o600))
	check(t, tokenizer.Close())
	tokentest.Expect(t, tokenizer, map[string]string{"房间干净": "房间 干净"})
}

func TestUnusableCache(t *testing.T) {
	tokenizer, file := small(t, smallWords, smallHMM), tokentest.File(t, "")
	for _, dir := range []string{file, filepath.Join(t.TempDir(), "a;b")} {
		t.Setenv(cacheVariable, dir)
		tokentest.WantError(t, tokenizer.Tokenize("好", new(emotion.Tokens)), cacheVariable)
	}
	for _, name := range []string{cacheVariable, "XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, "")
	}
	tokentest.Expect(t, tokenizer, map[string]string{"房间干净": "房间 干净"})
}

func TestCloseIsSafeAtAnyTime(t *testing.T) {
	tokenizer := small(t, smallWords, smallHMM)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for i := range 100 {
				var tokens emotion.Tokens
				if err := tokenizer.Tokenize("房间干净", &tokens); err != nil || tokens.Len() != 2 {
					t.Error(tokens.Words(), err)
				}
				if i%10 == 0 {
					tokenizer.Close()
				}
			}
		})
	}
	group.Wait()
}

// FuzzUnpack shows that whatever passes the checks is safe with the C++ code.
func FuzzUnpack(f *testing.F) {
	f.Add(smallWords, smallHMM, "房间很干净")
	f.Add("𠀀好\r\n房 0\n", strings.ReplaceAll(smallHMM, "很", "𠀀"), "𠀀好\x00房")
	f.Fuzz(func(t *testing.T, words, hmm, text string) {
		t.Setenv(cacheVariable, t.TempDir())
		if tokenizer, err := (Tokenizer{}).Unpack(packed(t, words, hmm)); err == nil {
			defer tokenizer.(Tokenizer).Close()
			tokentest.Cut(t, tokenizer, "好"+text)
		}
	})
}

func BenchmarkTokenize(b *testing.B) { tokentest.Benchmark(b, Tokenizer{}, tokentest.Chinese) }
