package main

import (
	"encoding/json/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/affect/affect/compare"
	"github.com/affect/affect/report"
)

const shopSample = "../../examples/data/shop-comments.csv"

func TestFindingsPage(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	page := contentOf(t, filepath.Join(root, "doc/findings.md"))
	t.Chdir(t.TempDir())
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		runCommands(t, root, block[1])
	}
	for file, want := range map[string]string{
		"report.html": `<bdi>delivery</bdi> <em class="rising">`, "aspects.txt": "delivery: ", "opinions.csv": ",delivery,negative,",
	} {
		if !strings.Contains(contentOf(t, file), want) {
			t.Errorf("%s lacks %s", file, want)
		}
	}
}

func TestAspects(t *testing.T) {
	list := tempFile(t, "aspects.txt", "food: pizza\nservice: waiter\n")
	rows := `{"id":7,"text":"The pizza was wonderful, but the waiter was terribly rude"}` + "\n" + `{"id":"x","text":"Hello"}`
	r := affect(t, rows, "aspects", "--aspects", list, "--format", "jsonl").expect(t, 0)
	const want = `{"id":7,"aspects":[{"aspect":"food","label":"positive","score":S,"quote":"The pizza was wonderful","term":"pizza"},` +
		`{"aspect":"service","label":"negative","score":S,"quote":"the waiter was terribly rude","term":"waiter"}]}` + "\n" + `{"id":"x","aspects":[]}` + "\n"
	if got := regexp.MustCompile(`"score":[\d.]+`).ReplaceAllString(r.out, `"score":S`); got != want {
		t.Errorf("got %s", r.out)
	}
	affect(t, "", "aspects", "质量非常好，就是快递太差了").expect(t, 0, "proposed aspects: 质量, 物流", "negative", "快递太差了")
	affect(t, "", "aspects", "It rained").expect(t, 0, "no aspects could be drawn")
	affect(t, "", "aspects", "--aspects", tempFile(t, "gbk.txt", "\xbc\xdb\xb8\xf1"), "a").expect(t, exitFailure, "gbk.txt:1", "--encoding")
	affect(t, "", "aspects", "--aspects", list, "--output", list, "a").expect(t, exitUsage, "would destroy")
}

func TestProposedAspectsReadBackAlike(t *testing.T) {
	want := affect(t, contentOf(t, shopSample), "aspects").expect(t, 0, "proposed aspects: delivery").out
	for _, name := range []string{"a.txt", "a.csv", "a.xlsx"} {
		list := filepath.Join(t.TempDir(), name)
		affect(t, "", "aspects", "--propose", "--input", shopSample, "--output", list).expect(t, 0)
		if got := affect(t, "", "aspects", "--input", shopSample, "--aspects", list).expect(t, 0).out; got != want {
			t.Errorf("%s gives other opinions", name)
		}
	}
}

func TestReport(t *testing.T) {
	data := tempFile(t, "a.csv", "text,stars,time\nA wonderful room,5,2025-01-01\nA terrible room,1,2025-01-02\nA terrible bed,1,yesterday\n")
	out := filepath.Join(t.TempDir(), "r.json")
	affect(t, "", "report", "--input", data, "--by", "stars", "--out", out, "--lang", "zh").expect(t, 0, "without their time: 1")
	var r report.Report
	if err := json.Unmarshal([]byte(contentOf(t, out)), &r); err != nil || r.Language != report.Chinese ||
		r.By[0].Groups[0].Labels["negative"].Count != 2 || r.Timeline.Undated != 1 || r.Aspects[0].Complaints.Count != 2 {
		t.Errorf("%+v, %v", r, err)
	}
	affect(t, "", "report", "--input", data, "--out", "r.pdf").expect(t, exitUsage, ".html, .xlsx or .json")
	affect(t, "", "report", "--input", data, "--out", out+".html", "--out", data).expect(t, exitUsage, "would destroy")
	if affect(t, "", "report", "--input", data, "--by", "shop", "--out", out+".html").expect(t, exitFailure, `"stars", "time"`); isFile(out + ".html") {
		t.Error("a failed report left a page")
	}
}

func TestBlankRowsServeAsUnlabeledText(t *testing.T) {
	var rows strings.Builder
	rows.WriteString(contentOf(t, englishSample))
	for range 20 {
		rows.WriteString("a zany wonderful excellent day,\n")
	}
	data, out := tempFile(t, "half.csv", rows.String()), filepath.Join(t.TempDir(), "m.affect")
	r := affect(t, "", "train", "--model", "textcnn", "--epochs", "1", "--data", data, "--out", out).expect(t, 0, "with a label: 150; without: 20", "from 150 rows")
	if strings.Contains(r.log, "no use") || !strings.Contains(contentOf(t, out), "zany") {
		t.Errorf("the model lacks a word of the blank rows\n%s", r.log)
	}
}

func TestEvalComparesModels(t *testing.T) {
	data := tempFile(t, "a.csv", "text,label\nwonderful,Positive\nawful,Negative\nterrible,Positive\n")
	own := countsModel(t, tempFile(t, "own.csv", "text,label\nwonderful terrible,POSITIVE\nawful,NEGATIVE\n"))
	mistakes := filepath.Join(t.TempDir(), "wrong.csv")
	args := []string{"eval", "--data", data, "--model", "polarity", "--model", own}
	affect(t, "", append(args, "--mistakes", mistakes)...).expect(t, 0, "leads are over polarity", "0.6667", "+0.333 (")
	if lines := strings.Split(contentOf(t, mistakes), "\r\n"); len(lines) != 3 || !strings.HasSuffix(lines[1], ":4,positive,negative,,terrible") {
		t.Errorf("the mistakes are %q", lines)
	}
	var result struct {
		Models []compare.Entry `json:"models"`
	}
	err := json.Unmarshal([]byte(affect(t, "", append(args, "--json")...).expect(t, 0).out), &result)
	if err != nil || result.Models[0].Bytes < 1e6 || result.Models[1].Bytes != int64(len(contentOf(t, own))) || result.Models[1].Accuracy != 1 {
		t.Errorf("%+v, %v", result, err)
	}
	affect(t, "", "eval", "--data", englishSample, "--folds", "2", "--model", "test-counts", "--model", "ngram").expect(t, 0, "2 folds; leads are over test-counts")
	affect(t, "", append(args, "--mistakes", data)...).expect(t, exitUsage, "would destroy")
}

func TestChineseIsExplainedByWord(t *testing.T) {
	affect(t, "", "predict", "--explain", "--format", "jsonl", "房间让人失望").expect(t, 0, `{"text":"失望","start":12,"end":18,`)
}
