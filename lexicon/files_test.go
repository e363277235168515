package lexicon_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/store"
)

func utf16(text string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
}

func TestReadAsPeopleSave(t *testing.T) {
	want := lexicon.Lexicon{"好": 1, "so so": -0.5}
	for name, text := range map[string]string{
		"clean":       "好\t1\nso so\t-0.5\n",
		"windows":     "\uFEFF好\t1\r\n\r\nso so\t-0.5",
		"old mac":     "好\t1\rso so\t-0.5\r",
		"utf-16":      utf16("好\t1\r\nso so\t-0.5\r\n"),
		"spreadsheet": "Word\tScore\t\n\"好\"\t\"1\"\t\n\t\t\n so so \t-5E-1\t\n",
		"comments":    "# mine\n; too\n好\t1\nso so\t-0.5\n",
		"wider scale": "好\t4\t0.3\nso so\t-2\t0.9\n",
		"overridden":  "好\t-1\nso so\t-0.5\n好\t+1\n",
	} {
		if got, err := lexicon.Read(strings.NewReader(text)); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestReadList(t *testing.T) {
	for _, text := range []string{";;;\n; credit\n;\n\na+\n一流\n", utf16("a+\r\n一流\r\n")} {
		if got, err := lexicon.ReadList(strings.NewReader(text)); err != nil || !slices.Equal(got, []string{"a+", "一流"}) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	if got := lexicon.FromLists([]string{"a", "both", "both"}, []string{"both", "z", "z"}); !maps.Equal(got, lexicon.Lexicon{"a": 1, "z": -1}) {
		t.Errorf("got %v", got)
	}
}

func TestErrorsNameTheFileLineAndCause(t *testing.T) {
	read := func(path string) error { _, err := lexicon.ReadFile(path); return err }
	list := func(path string) error { _, err := lexicon.ReadListFile(path); return err }
	rules := func(path string) error { _, err := lexicon.ReadRulesFile(path); return err }
	for _, test := range []struct {
		read       func(string) error
		text, want string
	}{
		{read, "", "there are no words"},
		{read, "a\t1\nb,1", `line 2: "b,1" has no tab`},
		{read, "a\t0,5", `line 1: "0,5" is not a number`},
		{read, "a\tNaN\nb\t1", `line 1: "NaN" is not a number`},
		{rules, "", "there are no words"},
		{read, "a\t1\n\t1", "line 2: the word is missing"},
		{read, "a\t1\n\xba\xc3\t1", "line 2: the text is not UTF-8"},
		{read, "\uFEFFa\t1\n\xba\xc3\t1", "line 2: the text is not UTF-8"},
		{read, strings.Repeat("a", 300) + "\t1", "line 1: a word has 300 bytes"},
		{read, strings.Repeat("a", 1<<17), "line 1: the limit is"},
		{list, "a\t1", `line 1: "a" has a tab`},
		{list, "a\x00\n\x00", "line 1: the text is not UTF-8"},
		{rules, "not\tnegate", `line 1: the role of "not" is "negate"`},
		{rules, "not\tnegator\t-1", `line 1: the weight of "not" is -1`},
	} {
		path := filepath.Join(t.TempDir(), "words")
		if err := os.WriteFile(path, []byte(test.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := test.read(path); err == nil || !strings.HasPrefix(err.Error(), path+": "+test.want) {
			t.Errorf("%.20q: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestWriteKeepsWordsAsText(t *testing.T) {
	l := lexicon.Lexicon{"=1+1": 1, `"so"`: 0.5, "#win": 0.25, ";(": -1}
	path := filepath.Join(t.TempDir(), "l.tsv")
	if err := l.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	if got := string(must(os.ReadFile(path))); got != " =1+1\t1\n \"so\"\t0.5\n#win\t0.25\n;(\t-1\n" {
		t.Errorf("wrote %q", got)
	}
	if err := (lexicon.Lexicon{"a\tb": 1}).WriteFile(path); err == nil || !maps.Equal(must(lexicon.ReadFile(path)), l) {
		t.Errorf("a word with a tab gave %v, and must leave the older file", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"好\t1\n;)\t-3e2\n", "word\tscore\n\"\"\"a\"\t.5", utf16("a\r\nb"), "not\tnegator\nvery\tdegree\t2", "# c\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		saved := store.New()
		if l, err := lexicon.Read(bytes.NewReader(data)); err == nil {
			if err := l.Save(saved); err != nil || !maps.Equal(must(lexicon.Restore(saved)), l) {
				t.Fatalf("%v does not survive saving: %v", l, err)
			}
			must(must(lexicon.NewScorer(l, lexicon.Rules{}, nil)).Score(string(data)))
		}
		if rules, err := lexicon.ReadRules(bytes.NewReader(data)); err == nil {
			if err := rules.Save(saved); err != nil || !maps.Equal(must(lexicon.RestoreRules(saved)), rules) {
				t.Fatalf("%v does not survive saving: %v", rules, err)
			}
		}
		if words, err := lexicon.ReadList(bytes.NewReader(data)); err == nil {
			if err := lexicon.FromLists(words, nil).Save(saved); err != nil {
				t.Fatal(err)
			}
		}
	})
}
