package dataset_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

var prediction = emotion.Prediction{Label: "高兴", Scores: map[string]float64{"高兴": 0.75, "-1": 0.25}}

// write gives each row the prediction and evidence of like.
func write(t interface{ Fatal(...any) }, o dataset.Output, like dataset.Result, rows []dataset.Row) string {
	var out strings.Builder
	o.Labels = []string{"高兴", "-1"}
	w, err := dataset.NewWriter(&out, o)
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
	plain := dataset.Result{Prediction: prediction}
	full := dataset.Result{Prediction: prediction, Evidence: &emotion.Evidence{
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
		o     dataset.Output
		like  dataset.Result
		want  string
	}{
		{objects, dataset.Output{Format: dataset.JSONL}, plain,
			`{"id":7,"label":"高兴",` + scores + "}\n" + `{"id":"x","label":"高兴",` + scores + "}\n"},
		{objects, dataset.Output{Format: dataset.JSONL, Carry: true}, plain,
			`{"id":7,"label":"高兴",` + scores + `,"text":"=1+1","input_label":-1,"tags":["<a>"]}` + "\n" +
				`{"id":"x","label":"高兴",` + scores + `,"text":"b","late":1}` + "\n"},
		{"a b", dataset.Output{Format: dataset.JSONL, MultiLabel: true}, full,
			`{"label":"高兴","labels":[],` + scores + `,"rating":4.5,"explanation":{"tokens":[{"text":"a","start":0,"end":1,"weight":0.1},` +
				`{"text":"b","start":2,"end":3,"weight":-0.5}],"sentences":[],"sources":[{"source":"votes","weight":0.2}],` +
				`"trees":[[{"start":0,"end":3,"polarity":1}]]}}` + "\n"},
		{objects, dataset.Output{Format: dataset.CSV, Carry: true}, plain,
			"\ufeffid,text,input_label,tags,label,score_高兴,score_-1,other_columns\r\n" +
				`7,'=1+1,-1,"[""<a>""]",高兴,0.75,0.25,` + "\r\n" + `x,b,,,高兴,0.75,0.25,"{""late"":1}"` + "\r\n"},
		{"a b", dataset.Output{Format: dataset.CSV}, full,
			"\ufefftext,label,rating,score_高兴,score_-1,explanation\r\na b,高兴,4.5,0.75,0.25,b -0.5  a +0.1  (votes) +0.2\r\n"},
		{"", dataset.Output{Format: dataset.CSV}, plain, "\ufefftext,label,score_高兴,score_-1\r\n"},
		{"shop,text\n北京,\"a\nb\x1b[31m\u202e\"\nNY," + strings.Repeat("好", 30), dataset.Output{Format: dataset.Table, Carry: true, Width: 46}, plain, "" +
			"label  score  shop       text\n" +
			"高兴   0.750  北京       a b\ufffd[31m\n" +
			"高兴   0.750  NY         好好好好好好好好好好…\n"},
		{"a b", dataset.Output{Format: dataset.Table}, full, "" +
			"label  score  rating  text\n" +
			"高兴   0.750  4.50    a b\n" +
			"                      ↳ b -0.5  a +0.1  (votes) +0.2\n"},
	} {
		equal(t, write(t, c.o, c.like, stream(t, "stdin", c.input, options{Unlabeled: true})), c.want)
	}
}

// Rows made by a program, as for texts on a command line, have no columns.
func TestWriterCarriesRowsWithoutColumns(t *testing.T) {
	rows := []dataset.Row{{Text: "kept"}}
	for _, format := range []dataset.Format{dataset.CSV, dataset.Table} {
		if out := write(t, dataset.Output{Format: format, Carry: true}, dataset.Result{Prediction: prediction}, rows); !strings.Contains(out, "kept") {
			t.Errorf("%s lost the text: %s", format, out)
		}
	}
}

func TestWriterReportsFailure(t *testing.T) {
	r, closed := io.Pipe()
	r.Close()
	w, _ := dataset.NewWriter(closed, dataset.Output{Format: dataset.JSONL})
	if err := errors.Join(w.Write(dataset.Result{}), w.Close()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
	_, err := dataset.NewWriter(closed, dataset.Output{Format: dataset.XLSX})
	wantError(t, err, "table, jsonl and csv")
}

// Whatever the standard library writes as CSV or JSON is read back as it was.
func TestStandardFilesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a好 ,;\"\n\\{}[]"))), 1, 5).Draw(t, "texts")
		var table, lines strings.Builder
		w := csv.NewWriter(&table)
		w.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		w.UseCRLF = rapid.Bool().Draw(t, "crlf")
		_ = w.Write([]string{"id", "text"})
		var objects []map[string]string
		for i, text := range texts {
			objects = append(objects, map[string]string{"text": text})
			_ = w.Write([]string{"1", text})
			_ = json.NewEncoder(&lines).Encode(objects[i])
		}
		w.Flush()
		array, _ := json.MarshalIndent(objects, "", " ")
		for _, content := range []string{table.String(), lines.String(), string(array)} {
			set, err := read("stdin", content, options{})
			if err != nil || len(set.Examples) != len(texts) {
				t.Fatalf("%q: %v, %v", content, set, err)
			}
			for i, e := range set.Examples {
				if e.Text != texts[i] {
					t.Fatalf("%q: text %d is %q", content, i, e.Text)
				}
			}
		}
	})
}

func TestTreeOfALongSentenceIsReadableJSON(t *testing.T) {
	const words = 10_001 // past the depth that encoding/json accepts
	tree := &emotion.Tree{End: 1}
	for end := 2; end <= words; end++ {
		tree = &emotion.Tree{End: end, Left: tree, Right: &emotion.Tree{Start: end - 1, End: end}}
	}
	like := dataset.Result{Prediction: prediction, Evidence: &emotion.Evidence{Trees: []*emotion.Tree{tree}}}
	var got struct {
		Explanation struct {
			Trees [][]struct{ Start, End, Left, Right int }
		}
	}
	if err := json.Unmarshal([]byte(write(t, dataset.Output{Format: dataset.JSONL}, like, make([]dataset.Row, 1))), &got); err != nil {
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
