package dataset_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

type (
	options = dataset.Options
	columns = dataset.Columns
)

func read(name, content string, o options) (*dataset.Set, error) {
	return dataset.ReadFrom(context.Background(), strings.NewReader(content), name, o)
}

func mustRead(t *testing.T, name, content string, o options) []emotion.Example {
	t.Helper()
	set, err := read(name, content, o)
	if err != nil {
		t.Fatal(err)
	}
	return set.Examples
}

func stream(t *testing.T, name, content string, o options) (rows []dataset.Row) {
	t.Helper()
	for row, err := range dataset.RowsFrom(strings.NewReader(content), name, o) {
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

// brief shows each example as text=label.
func brief(examples []emotion.Example) (briefs []string) {
	for _, e := range examples {
		if e.Labels != nil {
			e.Label += fmt.Sprint(e.Labels)
		}
		briefs = append(briefs, e.Text+"="+e.Label)
	}
	return briefs
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %v lacks %q", err, part)
		}
	}
}

func gzipped(content string) string {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	_, _ = io.WriteString(w, content)
	w.Close()
	return b.String()
}

func encoded(e encoding.Encoding, content string) string {
	content, _ = e.NewEncoder().String(content)
	return content
}

// folder writes files, given as path and content in turn.
func folder(t *testing.T, files ...string) string {
	t.Helper()
	root := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(root, file[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(file[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

const clean = "text,label\n\"good, really\",pos\n太小了,neg\n"

// spellings all hold what clean does. The part of a key after the colon is the file's name.
var spellings = map[string]string{
	"clean:a.csv":             clean,
	"no name:stdin":           clean,
	"capitals:A.CSV":          "TEXT , Label\n\"good, really\", pos \n太小了,neg",
	"gzip:a.csv.gz":           gzipped(clean),
	"gzip unnamed:stdin":      gzipped(clean),
	"BOM and CRLF:a.csv":      "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
	"CR:a.csv":                strings.ReplaceAll(clean, "\n", "\r"),
	"UTF-16:a.csv":            encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean),
	"UTF-16 BE:a.txt":         encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
	"semicolons:a.csv":        "评论;标签\ngood, really;pos\n太小了;neg\n",
	"sep line:a.txt":          "sep=;\nreview;sentiment\ngood, really;pos\n太小了;neg\n",
	"tabs:a.csv":              "label\tsentence\npos\tgood, really\nneg\t太小了\n",
	"spaced:a.csv":            "label, text\npos, \"good, really\"\nneg, 太小了\n",
	"empty rows:a.csv":        "\n\ntext,label\n,\n\"good, really\",pos\n  \n太小了,neg\n,\n\n",
	"title:a.csv":             "Report, March\n# by us\n,\n" + clean,
	"title like a name:a.csv": "Comments,\n" + clean,
	"trailing commas:a.csv":   "text,label,\n\"good, really\",pos\n太小了,neg,,\n",
	"joined files:a.csv":      "text,label\n\"good, really\",pos\n\ufefftext,label\n太小了,neg\n",
	"outranked names:a.csv":   "content,text,rating,label\nx,\"good, really\",5,pos\ny,太小了,1,neg\n",
	"labels for label:a.csv":  strings.Replace(clean, "label", "labels", 1),
	"JSON Lines:a.jsonl":      `{"text":"good, really","label":"pos"}` + "\n\n" + `{"Label":"neg","Text":"\u592a\u5c0f\u4e86"}`,
	"JSON array:stdin":        `[{"text":"good, really","label":"pos","x":["]}\""]},{"text":"太小了","label":"neg"}]`,
	"indented array:a.json":   "[\n {\n  \"text\": \"good, really\",\n  \"label\": \"pos\"\n },\n {\"text\": \"太小了\", \"label\": \"neg\"}\n]\n",
	"indented objects:stdin":  "{\n\"text\": \"good, really\", \"label\": \"pos\"\n}\n{\n\"text\": \"太小了\", \"label\": \"neg\"\n}\n",
	"fastText:a.txt":          "__label__pos good, really\n\n太小了\t__label__neg\n",
}

func TestSpellingsOfOneFile(t *testing.T) {
	for key, content := range spellings {
		t.Run(key, func(t *testing.T) {
			_, name, _ := strings.Cut(key, ":")
			for _, r := range []io.Reader{strings.NewReader(content), iotest.OneByteReader(strings.NewReader(content))} {
				set, err := dataset.ReadFrom(t.Context(), r, name, options{})
				if err != nil {
					t.Fatal(err)
				}
				equal(t, brief(set.Examples), []string{"good, really=pos", "太小了=neg"})
			}
		})
	}
}

func TestFaults(t *testing.T) {
	long := gzipped(clean + strings.Repeat("some more words,pos\n", 1000))
	for _, c := range []struct {
		name, content string
		o             options
		want          string // parts of the message, split by …
	}{
		{"a.csv", "pos,good\nneg,bad\nneg,review\n", options{}, `"pos", "good"…Columns.Text…Options.Header`},
		{"a.csv", "review,comment\na,b\n", options{}, `"review", "comment"…Columns.Text`},
		{"a.csv", "text,text\na,b\n", options{}, `"text", "text"`},
		{"a.csv", "text,score,polarity\na,1,1\n", options{}, `"score", "polarity"…Columns.Label`},
		{"a.csv", clean, options{Columns: columns{Label: "mood"}}, `"mood"…"text", "label"`},
		{"stdin", clean, options{Columns: columns{Text: "words"}}, `"words"…"text", "label"`},
		{"a.jsonl", `{"text":"a"}`, options{Columns: columns{User: "who"}}, `"who"…Columns.User`},
		{"a.csv", clean + "well, fine,pos\n", options{}, "a.csv:4:…has 3…quotes"},
		{"a.csv", clean + "fine\n", options{}, "a.csv:4:…has 1"},
		{"a.csv", clean + "\"oops,pos\nfine,pos\n", options{}, "a.csv:4:…not closed"},
		{"a.csv", clean + "\"oops,pos\nfine,pos\n\"a, b\",neg\n", options{}, "a.csv:4:…not closed"},
		{"a.csv", clean + "\"oops,pos\nfine,neg\n5 inch\",pos\n", options{}, "a.csv:4:…lines 5 to 6"},
		{"a.csv", "id,text\n1,\"a\n2,b\n3,c 5\"\n", options{}, "a.csv:2:…rows 2 to 3"},
		{"a.csv", "4,good\n0,bad\npolarity,tweet\n0,worse\n", options{}, "a.csv:3:…data above"},
		{"a.csv", clean + "mixed,pos;neg\n", options{}, "a.csv:4:…Columns.Labels"},
		{"a.csv", "labels,label,text\njoy,1,a\n", options{}, "a.csv:2:…disagree"},
		{"a.csv", "id,text,votes.joy\n1,a,2\nTotal,,2\n", options{}, "a.csv:3:…totals"},
		{"a.csv", "text,label\n", options{}, "a.csv: no rows"},
		{"a.csv", "", options{}, "a.csv: no rows"},
		{"a.jsonl", "{\"text\":\"a\"}\n\n{\"text\":\"b", options{}, "a.jsonl:3: not valid JSON"},
		{"a.jsonl", "{\"text\":\"a\"}\n{\"content\":\"b\"}", options{}, "a.jsonl:2: no text column"},
		{"a.jsonl", "{\"text\":\"a\",\"rating\":5}\n{\"text\":\"b\",\"label\":1}", options{}, `"label", "rating"`},
		{"a.jsonl", `{"text":"a","label":{"joy":0.7}}`, options{}, `a.jsonl:1: column "label"`},
		{"a.json", `{"text":["a","b"],"label":[1]}`, options{}, `"text" has 2 values…"label" has 1`},
		{"a.json", "[\n{\"text\":\"a\"},\n\n{\"text\" \"b\"}]", options{}, "a.json:4: not valid JSON"},
		{"a.json", `[{"text":"a"},{"text":"b"}`, options{}, "cut short"},
		{"a.csv.gz", long[:len(long)-20], options{}, "gzip data is cut short"},
		{"a.csv.gz", long[:len(long)-4], options{}, "gzip data is cut short"},
		{"a.csv.gz", long[:10], options{}, "gzip data is cut short"},
		{"a.csv.gz", "\x1f\x8b\x08\x08\x00\x00\x00\x00\x00\x00", options{}, "gzip data is cut short"},
		{"a.csv", encoded(simplifiedchinese.GB18030, clean), options{}, "a.csv:3:…Options.Encoding"},
		{"a.json", encoded(simplifiedchinese.GB18030, `["太小了"]`), options{}, "Options.Encoding"},
		{"a.txt", encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "good\nbad\n"), options{}, "Options.Encoding"},
		{"a.csv", clean, options{Encoding: "klingon"}, `encoding "klingon"`},
		{"a.csv", clean, options{Format: "pdf"}, `"pdf"…csv tsv`},
		{"a.csv", clean, options{DateOrder: "myd"}, `"myd"…dmy`},
		{"a.xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", options{}, "old .xls"},
		{"a.xlsx", clean, options{}, "not an xlsx workbook"},
		{"a.xml", "<reviews><review>a</review></reviews>", options{}, "SMP-ECISA"},
		{"a.xml", ecisa[:len(ecisa)-10], options{}, "not valid XML"},
		{"a.xml", encoded(simplifiedchinese.GB18030, ecisa), options{}, "a.xml:4:…Options.Encoding"},
		{"a.ss", "u\t\tp\t\t5\t\tgood\nu\tp\t1\tbad\n", options{}, "a.ss:2:…two tabs"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := read(c.name, c.content, c.o)
			wantError(t, err, strings.Split(c.want, "…")...)
		})
	}
}

func TestPlainLinesStayWhole(t *testing.T) {
	for _, first := range []string{
		"Well, fine", "Nice, comment", "I like this film a lot,review", `"Great," she said`, `"unclosed`, "{so good}", "[哈哈] 好",
		`["so" good]`, "<3 it", "a\tb", "text", "5", "two\rparts", "",
	} {
		var texts []string
		for _, row := range stream(t, "stdin", first+"\n\nlast, \"line\r\n", options{}) {
			texts = append(texts, row.Text)
		}
		equal(t, texts, []string{first, "", `last, "line`})
	}
	equal(t, brief(mustRead(t, "a.txt", "a\n\n \nb \n", options{})), []string{"a=", "b="})
	equal(t, brief(mustRead(t, "a.csv", "text,label\n", options{Format: dataset.Lines})), []string{"text,label="})
}

func TestTables(t *testing.T) {
	for _, c := range []struct {
		name, content string
		o             options
		want          []string
	}{
		{"a.tsv", "text\tlabel\n\"oops\t1\nfine\t2\n5 inch\"\t3\n\"So\" good\t4\n\"last\t5\n", options{},
			[]string{`"oops=1`, "fine=2", `5 inch"=3`, `"So" good=4`, `"last=5`}},
		{"a.tsv", "label\ttext\n1\t\"two\r\n\r\nlines\"\n2\t\"a \"\"b\"\"\tc\"\n", options{}, []string{"two\n\nlines=1", "a \"b\"\tc=2"}},
		{"a.tsv", "label\ttext\n1\t\"a\nb\tc\nd\"\n2\t\"e\nf\tg\"\n", options{}, []string{"a\nb\tc\nd=1", "e\nf\tg=2"}},
		{"a.csv", "label,text\n1,\"Hello\nWell, fine\"\n2,5\" tall\n3,\n", options{}, []string{"Hello\nWell, fine=1", `5" tall=2`, "=3"}},
		{"a.csv", "text,label\n\"I love you, baby\nI need you, baby\nso\",pos\n", options{}, []string{"I love you, baby\nI need you, baby\nso=pos"}},
		{"a.csv", "text\nwell, fine\n\n\"\"\n\"a\nb\"\ncomment\n", options{}, []string{"well, fine=", "=", "a\nb=", "comment="}},
		{"a.txt", "pos\tgood, really\n", options{Header: []string{"label", "text"}}, []string{"good, really=pos"}},
		{"a.csv", "text,My Words,mood\nx,good,pos\n", options{Columns: columns{Text: "my_words", Label: "MOOD"}}, []string{"good=pos"}},
		{"a.csv", "text,score,polarity\na,1,1\n", options{Unlabeled: true}, []string{"a="}},
		{"a.csv", encoded(simplifiedchinese.GB18030, clean), options{Encoding: "gb18030"}, []string{"good, really=pos", "太小了=neg"}},
		{"a.txt", "caf\xe9\n", options{Encoding: "utf-8"}, []string{"caf\ufffd="}},
		{"a.json", `["a", "b"]`, options{}, []string{"a=", "b="}},
	} {
		equal(t, brief(mustRead(t, c.name, c.content, c.o)), c.want)
	}
}

func TestSkipLosesOnlyTheBadRows(t *testing.T) {
	var lines []int
	o := options{Skip: func(bad *dataset.RowError) { lines = append(lines, bad.Line) }}
	set, err := read("a.csv", "text,label\n\"a\nb\",1\n\"oops,1\nc,2\nd,e,3\n\"f\",4\ng,\n", o)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, brief(set.Examples), []string{"a\nb=1", "c=2", "f=4"})
	equal(t, lines, []int{4, 6})
	equal(t, set.Locate(&emotion.DocumentError{Index: 2, Err: io.ErrNoProgress}).Error(), "a.csv:7: "+io.ErrNoProgress.Error())

	_, err = read("a.csv", encoded(simplifiedchinese.GB18030, clean), o)
	wantError(t, err, "Options.Encoding")
}

// endless repeats a text for ever.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestLimits(t *testing.T) {
	for name, start := range map[string]string{"a.txt": "", "a.json": `[{"text":"`, "a.xml": "<Doc><Sentence>"} {
		rest := &endless{text: strings.Repeat("x", 1<<16)}
		_, err := dataset.ReadFrom(t.Context(), io.MultiReader(strings.NewReader(start), rest), name, options{})
		wantError(t, err, "limit of 16 MiB")
	}
	rest := &endless{text: strings.Repeat("x", 1000) + "\n"}
	_, err := dataset.ReadFrom(t.Context(), io.MultiReader(strings.NewReader("text,label\n\""), rest), "a.csv", options{})
	wantError(t, err, "a.csv:2:", "not closed")

	bomb := &endless{text: gzipped(strings.Repeat(strings.Repeat(" ", 1<<16)+"\n", 64))}
	_, err = dataset.ReadFrom(t.Context(), bomb, "a.txt.gz", options{})
	wantError(t, err, "200 times")
	_, err = read("a.txt.gz", gzipped(strings.Repeat("\n", 2_000_000)), options{})
	wantError(t, err, "more lines than it has bytes")

	_, err = read("a.txt", strings.Repeat("x", emotion.MaxTextBytes+1), options{})
	wantError(t, err, "a.txt:1:", "limit")
	_, err = read("a.csv", clean+strings.Repeat("x,", dataset.MaxColumns+1), options{})
	wantError(t, err, "a.csv:4:", "columns")
}

func TestRowsArriveAsTheyAreTyped(t *testing.T) {
	for _, typed := range [][]string{
		{"a\n", "\n", "b\r\n"},
		{`{"text":"a"}` + "\n", `{"text":"b"}` + "\n"},
		{"id,text\n1,a\n", "2,\"b\nc\"\n"},
	} {
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			defer w.Close()
			rows := 0
			go func() {
				for _, err := range dataset.RowsFrom(r, "stdin", options{}) {
					equal(t, err, nil)
					rows++
				}
			}()
			for i, input := range typed {
				_, _ = io.WriteString(w, input)
				synctest.Wait()
				equal(t, rows, i+1)
			}
		})
	}
}

func TestTextsRepeat(t *testing.T) {
	const content = "{\"text\":\"a\",\"time\":\"soon\"}\nbroken\n{\"text\":\" \"}\n{\"text\":\"b\"}\n"
	path := filepath.Join(folder(t, "a.jsonl", content), "a.jsonl")
	stdin, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func(was *os.File) { os.Stdin = was; stdin.Close() }(os.Stdin)
	os.Stdin = stdin
	for _, path := range []string{path, dataset.Stdin} {
		var got []string
		skipped := 0
		texts := dataset.Texts(path, options{Skip: func(*dataset.RowError) { skipped++ }})
		for range 2 {
			for text, err := range texts {
				got = append(got, fmt.Sprint(text, err))
			}
		}
		equal(t, got, []string{"a<nil>", "b<nil>", "a<nil>", "b<nil>"})
		equal(t, skipped, 1)
	}
}

func TestReadStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := dataset.ReadFrom(ctx, &endless{text: "a\n"}, "a.txt", options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestEmptyListOfLabelsIsABadRow(t *testing.T) {
	const emptyList = `{"text":"a","labels":["x","y"]}` + "\n" + `{"text":"b","labels":[]}`
	_, err := read("a.jsonl", emptyList, options{})
	wantError(t, err, "a.jsonl:2", "Options.Skip")
	equal(t, len(mustRead(t, "a.jsonl", emptyList, options{Skip: func(*dataset.RowError) {}})), 1)
}

func TestRowsWithABlankLabelAreSetApart(t *testing.T) {
	for content, name := range map[string]string{
		"text,label\ngood,pos\nlater,\nbad,neg\nsoon,#N/A\n":                                                 "a.csv",
		"text,labels\ngood,a;b\nlater,\nbad,b\nsoon, \n":                                                     "a.csv",
		"text,a,b,c\ngood,1,0,1\nlater,,,\nbad,0,1,0\nsoon,,,\n":                                             "a.csv",
		`[{"text":"good","label":1},{"text":"later"},{"text":"bad","label":0},{"text":"soon","label":null}]`: "a.json",
	} {
		var notices string
		set, err := read(name, content, options{KeepColumns: true, Notice: func(s string) { notices += s }})
		if err != nil {
			t.Fatalf("%q: %v", content, err)
		}
		var texts []string
		for text, err := range set.UnlabeledTexts() {
			equal(t, err, nil)
			texts = append(texts, text)
		}
		equal(t, texts, []string{"later", "soon"})
		if len(set.Examples) != 2 || set.Row(1).Columns[0].Value != "bad" || !strings.Contains(notices, "with a label: 2; without: 2") {
			t.Errorf("%q gives %v, and says %q", content, set.Examples, notices)
		}
	}
}
