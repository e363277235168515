package dictionary

import (
	"runtime"
	"strings"
	"testing"
	"weak"

	"golang.org/x/text/encoding/unicode"

	_ "github.com/affect/affect/dataset/table"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/scan"
	"github.com/affect/affect/tokenize/internal/tokentest"
)

func TestWordListsAsUsersSaveThem(t *testing.T) {
	const clean, want = "绝绝子\n蓝翔 nz\n区块链 10 nz\n云计算 5\n", "绝绝子 20000 x\n蓝翔 20000 x\n区块链 10 x\n云计算 5 x\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{
		clean, utf16, "\ufeff" + clean, strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", " \r\n\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, " ", "\t"),
		strings.ReplaceAll(clean, " ", "\u3000"),
		strings.ReplaceAll(clean, "10", "10.0"),
		strings.ReplaceAll(clean, "蓝翔 nz", `"蓝翔" "nz" `),
		strings.ReplaceAll(clean, "蓝翔 nz", `"蓝翔" ""`),
		strings.ReplaceAll(clean, " ", ","),
		"# my words\nEdu Trust 2000\n" + clean,
	} {
		if got, err := (UserFile{Path: tokentest.File(t, content)}).Read(); got != want {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestUserWordsInAnotherEncoding(t *testing.T) {
	file := UserFile{Path: tokentest.File(t, "T\xd0\xf4 3\n")}
	_, err := file.Read()
	tokentest.WantError(t, err, file.Path+":1", "option encoding")
	file.Encoding = "gbk"
	if got, err := file.Read(); got != "t恤 3 x\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadWordLists(t *testing.T) {
	for content, want := range map[string]string{
		"":                         "no Chinese words",
		"好\n\xba\xc3\n":            "line 2: not UTF-8",
		"好\n绝绝子 蓝翔\n":              "line 2",
		"好\n绝绝子,3\n":               "line 2",
		"好 NaN n":                  "line 1",
		"好 1.200":                  "line 1",
		"好 9999999999":             "line 1",
		"好 1 n n":                  "line 1",
		strings.Repeat("好\n", 2e6): "limit",
	} {
		path := tokentest.File(t, content)
		_, err := WordList.ReadFile("words", path)
		tokentest.WantError(t, err, "option words", path, want)
	}
}

func TestDamagedPackIsAnError(t *testing.T) {
	saved := store.New()
	if err := Pack(saved, "words", "好\n"); err != nil {
		t.Fatal(err)
	}
	whole, _ := saved.Get[byte]("words")
	for size := range whole {
		saved.Put("words", whole[:size])
		_, err := WordList.Unpack(saved, "words")
		tokentest.WantError(t, err, "the model's words")
	}
}

func TestShelfSharesButDoesNotKeep(t *testing.T) {
	var shelf Shelf[string]
	d := shelf.Share(Files{User: "a"})
	if shelf.Share(Files{User: "a"}) != d || shelf.Share(Files{Main: "a"}) == d {
		t.Error("dictionaries are not shared by content")
	}
	unused := weak.Make(d)
	if runtime.GC(); unused.Value() != nil {
		t.Error("a dictionary outlives its users")
	}
	runtime.KeepAlive(&shelf)
}

type keeper struct{ scan.Whole }

func (k keeper) Tokenize(text string, into *emotion.Tokens) error {
	return k.Words(text, "", into, nil)
}

func FuzzWordList(f *testing.F) {
	f.Add("绝绝子\r\n蓝翔 nz\n区块链\t0 nz\nT恤 3\n")
	f.Fuzz(func(t *testing.T, text string) {
		if list, err := WordList(text); err == nil {
			if again, err := WordList(list); again != list {
				t.Errorf("%q becomes %q, %v", list, again, err)
			}
		}
		if list, err := (UserFile{Path: tokentest.File(t, text)}).Read(); err == nil {
			if again, err := userList(list); again != list {
				t.Errorf("%q is loaded as %q, %v", list, again, err)
			}
			_, mixed := splitUser(list)
			tokentest.Cut(t, keeper{mixed}, text)
		}
	})
}
