package lexicon_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	_ "github.com/affect/affect/dataset/table"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/store"
)

func utf16(text string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
}

func file(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "words")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadAsPeopleSave(t *testing.T) {
	want := lexicon.Lexicon{"好": 1, "so so": -0.5}
	for name, text := range map[string]string{
		"clean":         "好\t1\nso so\t-0.5\n",
		"windows":       "\uFEFF好\t1\r\n\r\nso so\t-0.5",
		"old mac":       "好\t1\rso so\t-0.5\r",
		"utf-16":        utf16("好\t1\r\nso so\t-0.5\r\n"),
		"spreadsheet":   "Word\tScore\t\n\"好\"\t\"1\"\t\n\t\t\n so so \t-5E-1\t\n",
		"comments":      "# mine\n; too\n好\t1\nso so\t-0.5\n",
		"wider scale":   "好\t4\t0.3\nso so\t-2\t0.9\n",
		"spaces":        "# my own words\n好 1\n\u3000 0.3\nso so  -0.5\n",
		"commas":        "My lexicon\n\nid,Word,V.Mean.Sum\n1,好,1\n2,\"so so\",−0.5\n",
		"semicolons":    "好;1,0\nso so;-0,5\n",
		"named":         "Description,Word No.,Valence Mean\n好,7,1\nso so,8,-0.5\n",
		"spaced commas": "好 1,0\nso so -0,5\n",
		"summed":        "好\t１\nso so\t－０．５\nTotal\t0.5\n",
		"overridden":    "好\t-1\nso so\t-0.5\n好\t+1\n",
	} {
		if got, err := lexicon.Read(strings.NewReader(text)); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func workbook(t *testing.T, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	for i := range rows {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &rows[i]); err != nil {
			t.Fatal(err)
		}
	}
	return must(book.WriteToBuffer()).String()
}

func TestLayouts(t *testing.T) {
	const long = "glad\tjoy\t1\nglad\tnegative\t0\nglad\tpositive\t1\ngrim\tjoy\t0\ngrim\tnegative\t1\ngrim\tpositive\t0\n" +
		"word\tnegative\t0\nboth\tnegative\t1\nboth\tpositive\t1\n"
	const wide = "English (en),Chinese,Positive,Negative,Fear\nglad,喜,1,0,0\nbad,坏,0,1,1\n"
	dutir := workbook(t,
		[]any{"词语", "词性种类", "词义数", "情感分类", "强度", "极性", "辅助情感分类", "强度", "极性"},
		[]any{"欣喜", "adj", 1, "PA", 9, 1, "NB", 1, 2}, []any{"恼火", "adj", 1, "NA", 4.5, 2}, []any{"惊奇", "adj", 1, "PC", 5, 0})
	for name, test := range map[string]struct {
		text    string
		options lexicon.File
		want    lexicon.Lexicon
	}{
		"long":          {long, lexicon.File{}, lexicon.Lexicon{"glad": 1, "grim": -1}},
		"long, named":   {"term emotion association\n" + strings.ReplaceAll(long, "\t", " "), lexicon.File{}, lexicon.Lexicon{"glad": 1, "grim": -1}},
		"one emotion":   {long, lexicon.File{ScoreColumn: "Joy"}, lexicon.Lexicon{"glad": 1}},
		"classes":       {"word,positive\ngrim,negative\ngrim,negative\nthe,neutral\n", lexicon.File{}, lexicon.Lexicon{"word": 1, "grim": -1}},
		"named classes": {"word,sentiment\nglad,positive\ngrim,negative\n", lexicon.File{}, lexicon.Lexicon{"glad": 1, "grim": -1}},
		"wide":          {wide, lexicon.File{}, lexicon.Lexicon{"glad": 1, "bad": -1}},
		"translated":    {wide, lexicon.File{WordColumn: "chinese"}, lexicon.Lexicon{"喜": 1, "坏": -1}},
		"wide emotion":  {wide, lexicon.File{ScoreColumn: "fear"}, lexicon.Lexicon{"glad": 0, "bad": 1}},
		"strengths":     {dutir, lexicon.File{}, lexicon.Lexicon{"欣喜": 1, "恼火": -0.5, "惊奇": 0}},
		"one category":  {dutir, lexicon.File{ScoreColumn: "PA"}, lexicon.Lexicon{"欣喜": 1}},
		"one to nine":   {"awful\t1\ntable\t5\nnice\t7\n", lexicon.File{Scale: []float64{1, 9}}, lexicon.Lexicon{"awful": -1, "table": 0, "nice": 0.5}},
		"numbered":      {"top 10\t1\n", lexicon.File{}, lexicon.Lexicon{"top 10": 1}},
		"praise alone":  {"good\t1\nfine\t0.5\n", lexicon.File{}, lexicon.Lexicon{"good": 1, "fine": 0.5}},
		"gbk":           {"\xba\xc3 -1\n", lexicon.File{Encoding: "gbk"}, lexicon.Lexicon{"好": -1}},
		"not gbk":       {"好 -1\n", lexicon.File{Encoding: "gbk"}, lexicon.Lexicon{"好": -1}},
	} {
		test.options.Path = file(t, test.text)
		if got, err := test.options.Lexicon(); err != nil || !maps.Equal(got, test.want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestNotesOnTheFirstSheet(t *testing.T) {
	book := excelize.NewFile()
	must(book.NewSheet("words"))
	if err := errors.Join(book.SetCellStr("Sheet1", "A1", "Read me"), book.SetSheetRow("words", "A1", &[]any{"grim", -1})); err != nil {
		t.Fatal(err)
	}
	if got, err := lexicon.Read(must(book.WriteToBuffer())); err != nil || !maps.Equal(got, lexicon.Lexicon{"grim": -1}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestRulesFollowTheirHeader(t *testing.T) {
	got, err := lexicon.ReadRules(strings.NewReader("weight,role,word\n1.5,degree,very\n"))
	if err != nil || !maps.Equal(got, lexicon.Rules{"very": {Role: "degree", Weight: 1.5}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestScaleWithNoNegativeScoreIsAskedFor(t *testing.T) {
	for _, text := range []string{"dank\t1.5\ncosy\t8\n", "terrible\t0.1\nlovely\t0.9\n", "bad,0\ngood,1\n", "词语,极性\n喜,1\n怒,2\n"} {
		if _, err := lexicon.Read(strings.NewReader(text)); !errors.Is(err, lexicon.ErrScale) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	if _, err := (lexicon.File{Path: file(t, "a\t9"), Scale: []float64{1, 5}}).Lexicon(); err == nil {
		t.Error("a score beyond the scale is read")
	}
}

func TestReadList(t *testing.T) {
	for _, text := range []string{";;;\n; credit\n;\n\na+\n一流\n", "正面词语\t2\n\na+\n一流\n", utf16("a+\r\n一流\r\n")} {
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
		{read, "", ": there are no words"},
		{read, "word\tscore", ": there are no words"},
		{read, "a\t1\nb,1", `:2: "b,1" has no score`},
		{read, "a\tNaN\nb\t1", `:1: "NaN" is not a number`},
		{read, "a\tjoy\t0.5\nb\tfear\t1", `: no row has the class positive or negative; choose one of ["fear" "joy"]`},
		{rules, "", ": there are no words"},
		{read, "a\t1\n\t1", ":2: the word is missing"},
		{read, "a\t1\n\xba\xc3\t1", ":2: the text is not UTF-8"},
		{read, strings.Repeat("a", 300) + "\t1", ":1: a word has 300 bytes"},
		{list, "a\t1", `:1: "a" has another cell`},
		{list, "a\x00\n\x00b\x00", ":1: the text is not UTF-8"},
		{rules, "not\tnegate", `:1: the role of "not" is "negate"`},
		{rules, "not\tnegator\t-1", `:1: the weight of "not" is -1`},
	} {
		path := file(t, test.text)
		if err := test.read(path); err == nil || !strings.HasPrefix(err.Error(), path+test.want) {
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
	for _, seed := range []string{"好\t1\n;)\t-3e2\n", "word\tscore\n\"\"\"a\"\t.5", utf16("a\r\nb"), "not\tnegator\nvery\tdegree\t2", "# c\n",
		"a b -1\nc 2", "a,positive,1\nb,negative,1", "词语;强度;极性\n好;5;1\n坏;3;2", "term,pos,neg\na,0,1"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		saved := store.New()
		if l, err := lexicon.Read(bytes.NewReader(data)); err == nil {
			if err := l.Save(saved); err != nil || !maps.Equal(must(lexicon.Restore(saved)), l) {
				t.Fatalf("%v does not survive saving: %v", l, err)
			}
			var written bytes.Buffer
			if err := l.Write(&written); err != nil {
				t.Fatal(err)
			}
			if again, err := lexicon.Read(&written); !maps.Equal(again, l) && !errors.Is(err, lexicon.ErrScale) {
				t.Fatalf("%v is written, and read as %v, %v", l, again, err)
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
