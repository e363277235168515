package export_test

import (
	"encoding/csv"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
)

var prediction = emotion.Prediction{Label: "高兴", Scores: map[string]float64{"高兴": 0.75, "-1": 0.25}}

// write gives each row the prediction and evidence of like.
func write(t interface{ Fatal(...any) }, o export.Options, like export.Result, rows []dataset.Row) string {
	var out strings.Builder
	o.Labels = []string{"高兴", "-1"}
	w, err := export.NewWriter(&out, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, like.Row = range rows {
		err = errors.Join(err, w.Write(like))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWriter(t *testing.T) {
	rating := 4.5
	plain := export.Result{Prediction: prediction}
	full := export.Result{Prediction: prediction, Evidence: &emotion.Evidence{
		Tokens:  []emotion.Span{{Start: 0, End: 1, Weight: 0.1}, {Start: 2, End: 3, Weight: -0.5}},
		Sources: []emotion.Contribution{{Source: "votes", Weight: 0.2}},
		Trees:   []*emotion.Tree{{End: 3, Polarity: 1}},
	}}
	full.Prediction.Rating = &rating
	const (
		scores  = `"scores":{"高兴":0.75,"-1":0.25}`
		objects = `{"id":7,"text":"=1+1","label":-1,"tags":["<a>"]}` + "\n" + `{"text":"b","id":"x","late":1}`
	)
	for _, c := range []struct {
		input string
		o     export.Options
		like  export.Result
		want  string
	}{
		{objects, export.Options{Format: export.JSONL}, plain,
			`{"id":7,"label":"高兴",` + scores + "}\n" + `{"id":"x","label":"高兴",` + scores + "}\n"},
		{objects, export.Options{Format: export.JSONL, Carry: true}, plain,
			`{"id":7,"label":"高兴",` + scores + `,"text":"=1+1","input_label":-1,"tags":["<a>"]}` + "\n" +
				`{"id":"x","label":"高兴",` + scores + `,"text":"b","late":1}` + "\n"},
		{"a b", export.Options{Format: export.JSONL, MultiLabel: true}, full,
			`{"label":"高兴","labels":[],` + scores + `,"rating":4.5,"explanation":{"tokens":[{"text":"a","start":0,"end":1,"weight":0.1},` +
				`{"text":"b","start":2,"end":3,"weight":-0.5}],"sentences":[],"sources":[{"source":"votes","weight":0.2}],` +
				`"trees":[[{"start":0,"end":3,"polarity":1}]]}}` + "\n"},
		{objects, export.Options{Format: export.CSV, Carry: true}, plain,
			"\ufeffid,text,input_label,tags,label,score_高兴,score_-1,other_columns\r\n" +
				`7,'=1+1,-1,"[""<a>""]",高兴,0.75,0.25,` + "\r\n" + `x,b,,,高兴,0.75,0.25,"{""late"":1}"` + "\r\n"},
		{"a b", export.Options{Format: export.CSV}, full,
			"\ufefftext,label,rating,score_高兴,score_-1,explanation\r\na b,高兴,4.5,0.75,0.25,b -0.5  a +0.1  (votes) +0.2\r\n"},
		{`{"text":"a\rb\nc"}`, export.Options{Format: export.CSV}, plain, "\ufefftext,label,score_高兴,score_-1\r\n\"a\rb\nc\",高兴,0.75,0.25\r\n"},
		{"", export.Options{Format: export.CSV}, plain, "\ufefftext,label,score_高兴,score_-1\r\n"},
		{"shop,text\n北京,\"a\nb\x1b[31m\u202e\"\nNY," + strings.Repeat("好", 30), export.Options{Format: export.Table, Carry: true, Width: 46}, plain, "" +
			"label  score  shop       text\n" +
			"高兴   0.750  北京       a b\ufffd[31m\n" +
			"高兴   0.750  NY         好好好好好好好好好好…\n"},
		{"a b", export.Options{Format: export.Table}, full, "" +
			"label  score  rating  text\n" +
			"高兴   0.750  4.50    a b\n" +
			"                      ↳ b -0.5  a +0.1  (votes) +0.2\n"},
	} {
		equal(t, write(t, c.o, c.like, read(t, c.input)), c.want)
	}
}

// Rows made by a program, as for texts on a command line, have no columns.
func TestWriterCarriesRowsWithoutColumns(t *testing.T) {
	rows := []dataset.Row{{Text: "kept"}}
	for _, format := range []export.Format{export.CSV, export.Table} {
		if out := write(t, export.Options{Format: format, Carry: true}, export.Result{Prediction: prediction}, rows); !strings.Contains(out, "kept") {
			t.Errorf("%s lost the text: %s", format, out)
		}
	}
}

func TestTerminalGetsNoControlCharacters(t *testing.T) {
	rows := read(t, `{"text":"a\u001b[2J\u009b\r\n","k\u0085":["\u202e\u007f"]}`)
	for format, want := range map[export.Format]string{
		export.CSV:   `text,k\u0085,label,score_高兴,score_-1,other_columns` + "\n" + `a\x1b[2J\u009b\r\n,"[""\u202e`,
		export.JSONL: `"text":"a\u001b[2J\u009b\r\n","k\u0085":["\u202e\u007f"]}`,
	} {
		got := write(t, export.Options{Format: format, Carry: true, Terminal: true}, export.Result{Prediction: prediction}, rows)
		if !strings.Contains(got, want) || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestInputsWithDifferentColumns(t *testing.T) {
	rows := append(read(t, "text,shop\na,north"), read(t, "id,text\n7,b")...)
	for carry, want := range map[bool]string{
		false: "id,text,label,score_高兴,score_-1\n,a,高兴,0.75,0.25\n7,b,高兴,0.75,0.25\n",
		true:  "text,shop,id,label,score_高兴,score_-1\na,north,,高兴,0.75,0.25\nb,,7,高兴,0.75,0.25\n",
	} {
		o := export.Options{Format: export.CSV, Carry: carry, Samples: rows, Terminal: true}
		equal(t, write(t, o, export.Result{Prediction: prediction}, rows), want)
	}
}

func TestFormatFor(t *testing.T) {
	const refused = ""
	for _, c := range []struct {
		name         string
		chosen, want export.Format
	}{
		{"", "", export.Table}, {"a.txt", "", export.Table}, {"a.XLSX", "", export.XLSX}, {"a.csv", export.CSV, export.CSV},
		{"a.txt", export.CSV, export.CSV}, {"a.out", export.JSONL, export.JSONL}, {"a.json", export.JSONL, export.JSONL},
		{"a.xlsx", export.CSV, refused}, {"a.csv", export.XLSX, refused}, {"a.json", export.CSV, refused},
		{"a.xls", export.CSV, refused}, {"a.csv.gz", export.CSV, refused}, {"a.out", "", refused},
	} {
		if got, err := export.FormatFor(c.name, c.chosen); got != c.want || (err != nil) != (c.want == refused) {
			t.Errorf("%s as %q: got %q, %v", c.name, c.chosen, got, err)
		}
	}
}

func TestWriterReportsFailure(t *testing.T) {
	r, closed := io.Pipe()
	r.Close()
	w, _ := export.NewWriter(closed, export.Options{Format: export.JSONL})
	if err := errors.Join(w.Write(export.Result{}), w.Close()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
	if _, err := export.NewWriter(closed, export.Options{Format: "pdf"}); err == nil {
		t.Error("an unknown format was accepted")
	}
}

func TestTreeOfALongSentenceIsReadableJSON(t *testing.T) {
	const words = 10_001 // past the depth that encoding/json accepts
	tree := &emotion.Tree{End: 1}
	for end := 2; end <= words; end++ {
		tree = &emotion.Tree{End: end, Left: tree, Right: &emotion.Tree{Start: end - 1, End: end}}
	}
	like := export.Result{Prediction: prediction, Evidence: &emotion.Evidence{Trees: []*emotion.Tree{tree}}}
	var got struct {
		Explanation struct {
			Trees [][]struct{ Start, End, Left, Right int }
		}
	}
	if err := json.Unmarshal([]byte(write(t, export.Options{Format: export.JSONL}, like, make([]dataset.Row, 1))), &got, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	nodes := got.Explanation.Trees[0]
	equal(t, []int{len(nodes), nodes[0].End}, []int{2*words - 1, words})
	for _, node := range nodes {
		left, right := nodes[node.Left], nodes[node.Right]
		if node.End-node.Start > 1 && (left.Start != node.Start || left.End != right.Start || right.End != node.End) {
			t.Fatalf("%v has the children %v and %v", node, left, right)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	result := export.Result{Prediction: prediction}
	result.Row.Text = "so tired today, 太累了"
	for _, format := range []export.Format{export.JSONL, export.CSV, export.Table} {
		b.Run(string(format), func(b *testing.B) {
			w, _ := export.NewWriter(io.Discard, export.Options{Format: format, Labels: []string{"高兴", "-1"}, Width: 80})
			b.ReportAllocs()
			for b.Loop() {
				if err := w.Write(result); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// FuzzWriter sees that each row of any file is written as one row.
func FuzzWriter(f *testing.F) {
	f.Add("id,text,label\n1,\"=a\n\x1b[0m\u009b\",x\n")
	f.Add(`{"text":"a","n":[1,{"b":null}]}` + "\n" + `{"id":2,"text":"\u0007"}`)
	f.Fuzz(func(t *testing.T, content string) {
		var rows []dataset.Row
		for row, err := range dataset.RowsFrom(strings.NewReader(content), "fuzz", dataset.Options{Skip: func(*dataset.RowError) {}}) {
			if err == nil {
				rows = append(rows, row)
			}
		}
		written := func(format export.Format) string {
			return write(t, export.Options{Format: format, Carry: true, Width: 80}, export.Result{Prediction: prediction}, rows)
		}
		objects := written(export.JSONL)
		for line := range strings.Lines(objects) {
			if !jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true)) {
				t.Fatalf("not JSON: %s", line)
			}
		}
		records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(written(export.CSV), "\ufeff"))).ReadAll()
		table := written(export.Table)
		equal(t, []any{strings.Count(objects, "\n"), len(records) - 1, strings.Count(table, "\n") - 1, err}, []any{len(rows), len(rows), len(rows), nil})
		if strings.ContainsFunc(table, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Fatalf("control character in %q", table)
		}
	})
}

func read(t *testing.T, content string) (rows []dataset.Row) {
	t.Helper()
	for row, err := range dataset.RowsFrom(strings.NewReader(content), "stdin", dataset.Options{Unlabeled: true}) {
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}
