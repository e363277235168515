package report_test

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"log"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/affect/affect/aspects"
	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/report"
)

func Example() {
	const file = "text,shop\nGreat price,north\nGood price but awful delivery,south\nRude courier,south\n"
	model, err := lexicon.NewScorer(nil, nil, nil) // or a ready model, or your own
	if err != nil {
		log.Fatal(err)
	}
	rows := dataset.RowsFrom(strings.NewReader(file), "comments.csv", dataset.Options{}) // or dataset.Rows(path, …)
	r, err := report.New(context.Background(), model, rows, report.Options{By: []string{"shop"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Aspects[0].Name, r.Aspects[0].Complaints.Count, r.By[0].Groups[0].Value)
	if err := r.WriteHTML(io.Discard); err != nil { // or a file
		log.Fatal(err)
	}
	// Output: delivery 2 south
}

// keyword labels a text by the words of its table, the first of them as its Label, and does not know French.
type keyword struct {
	emotion.Model
	labels []string
	words  [][]string
}

var polarity = keyword{labels: []string{"negative", "positive"}, words: [][]string{{"slow", "太慢"}, {""}}}

func (k keyword) Labels() []string { return k.labels }

func (k keyword) PredictBatch(_ context.Context, docs []emotion.Document) (all []emotion.Prediction, _ error) {
	for _, doc := range docs {
		label := "unknown"
		for i, words := range slices.Backward(k.words) {
			if slices.ContainsFunc(words, func(w string) bool { return strings.Contains(doc.Text, w) }) && !strings.Contains(doc.Text, "très") {
				label = k.labels[i]
			}
		}
		all = append(all, emotion.Prediction{Label: label, Scores: map[string]float64{label: 1}})
	}
	return all, nil
}

var shopAspects = aspects.List{{Name: "price", Words: []string{"价格"}}, {Name: "delivery", Words: []string{"快递"}}}

// year has ten rows a day. From July on, the south's two complain of delivery.
func year(praise, complaint string, more ...string) string {
	lines := []string{"text,shop,date"}
	for i := range 3650 {
		day, text, shop := time.Date(2025, 1, 1+i/10, 0, 0, 0, 0, time.UTC), praise, "north"
		if i%10 < 2 {
			if shop = "south"; day.Month() > 6 {
				text = complaint
			}
		}
		lines = append(lines, fmt.Sprintf("%s,%s,%s", text, shop, day.Format(time.DateOnly)))
	}
	return strings.Join(append(lines, more...), "\n")
}

func english(more ...string) string { return year("fair price", "fair price. slow delivery", more...) }

func reportOn(t *testing.T, model emotion.Model, file string, o report.Options) *report.Report {
	t.Helper()
	r, err := report.New(t.Context(), model, dataset.RowsFrom(strings.NewReader(file), "a.csv", dataset.Options{Unlabeled: true}), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func html(t *testing.T, r *report.Report) string {
	t.Helper()
	var page strings.Builder
	if err := r.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	if bad := regexp.MustCompile(`NaN|Inf\b|ZgotmplZ|%!|<script|<img|src="|href="[^#]|url\(`).FindString(page.String()); bad != "" {
		t.Errorf("the page has %s", bad)
	}
	return page.String()
}

func check(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestFindings(t *testing.T) {
	file := english("très slow delivery,south,2025-03-01", " ,north,2025-03-01", "fair, north ,1970-01-01", "fair,N/A,1999-01-01", "fair,,")
	r := reportOn(t, polarity, file, report.Options{By: []string{"SHOP"}, Aspects: shopAspects, Period: report.Month})
	check(t, "rows, unknown, blank, negative", []int{r.Overall.Rows, r.Overall.Unknown, r.Blank, r.Overall.Labels["negative"].Count}, []int{3653, 1, 1, 368})
	check(t, "language", r.Language, report.English)
	check(t, "words of complaints", r.Words["negative"], "[delivery slow]")

	groups := r.By[0].Groups
	check(t, "groups", []any{groups[0].Value, groups[0].Rows, groups[1].Value, groups[1].Rows, groups[1].Unknown, groups[2].Rows}, "[north 2921 south 730 1 2]")
	check(t, "the south's words", groups[1].Words, "[delivery slow]")
	check(t, "the south's complaints", []any{groups[1].Complaints[0].Aspect, groups[1].Complaints[0].Share.Count, len(groups[0].Complaints)}, "[delivery 368 0]")
	if none := groups[2].Labels["negative"]; none.Low != 0 || math.Abs(none.High-0.6576) > 1e-4 { // as tables of Wilson's interval have it
		t.Errorf("none of two rows is %+v", none)
	}

	line := r.Timeline
	check(t, "timeline", []any{len(line.Points), line.Undated, line.Points[5].Labels["negative"].Count, line.Points[6].Labels["negative"].Share}, "[12 3 0 0.2]")
	delivery, price := r.Aspects[0], r.Aspects[1]
	check(t, "delivery", []any{delivery.Name, delivery.Complaints.Count, delivery.Trend, delivery.ByPeriod[6].Count, delivery.Complained}, "[delivery 368 rising 62 [slow delivery]]")
	check(t, "price", []any{price.Rows, price.Complaints.Count, price.Trend == "", price.Praised}, "[3650 0 true [fair price]]")
}

func TestARowCountsOnceForAnAspect(t *testing.T) {
	r := reportOn(t, polarity, "text\nKind delivery. A slow delivery. So slow a delivery\n", report.Options{Aspects: shopAspects})
	check(t, "mentions, complaints", []int{r.Aspects[0].Rows, r.Aspects[0].Complaints.Count}, []int{1, 1})
}

func TestANegatedWordIsAnotherWord(t *testing.T) {
	r := reportOn(t, polarity, year("fresh", "not very fresh and slow"), report.Options{})
	check(t, "words", r.Words["negative"], "[not fresh slow]")
}

func TestTheSampleIsEvenAndTheSharesAreExact(t *testing.T) {
	o := report.Options{Aspects: shopAspects, Sample: 1000}
	r := reportOn(t, polarity, english(), o)
	exact, sampled := r.Overall.Labels["negative"], r.Aspects[0].Complaints
	if exact.Count != 368 || r.Sampled != 1000 || sampled.Low > exact.Share || sampled.High < exact.Share {
		t.Errorf("%d sampled rows give %+v for %+v", r.Sampled, sampled, exact)
	}
	if !reflect.DeepEqual(r, reportOn(t, polarity, english(), o)) || !strings.Contains(html(t, r), "random sample of 1,000") {
		t.Error("the sample is not repeatable, or the page does not tell of it")
	}
}

func TestAModelOfEmotionsLeavesAspectsToTheJudge(t *testing.T) {
	emotions := keyword{labels: []string{"anger", "joy"}, words: polarity.words}
	r := reportOn(t, emotions, english(), report.Options{Aspects: shopAspects, Judge: polarity})
	check(t, "anger, complaints", []int{r.Overall.Labels["anger"].Count, r.Aspects[0].Complaints.Count}, []int{368, 368})
	if r = reportOn(t, emotions, english(), report.Options{}); r.Aspects != nil || strings.Contains(html(t, r), "Aspects") {
		t.Error("there are aspects without a judge")
	}
	stars := keyword{labels: []string{"1", "5"}, words: polarity.words}
	check(t, "complaints by stars", reportOn(t, stars, english(), report.Options{Aspects: shopAspects}).Aspects[0].Complaints.Count, 368)
}

func TestManyGroupsArePooled(t *testing.T) {
	file := "text,user\n"
	for i := range 1200 {
		file += fmt.Sprintf("slow,u%d\n", i)
	}
	r := reportOn(t, polarity, file, report.Options{By: []string{"user"}})
	check(t, "groups, others", []int{len(r.By[0].Groups), r.By[0].Others.Labels["negative"].Count}, []int{1000, 200})
	if page := html(t, r); !strings.Contains(page, "(all the others)</bdi></h3><small>Texts: 1,170") {
		t.Error("the page does not pool all but 30 groups")
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		name, file string
		o          report.Options
		want       string
	}{
		{"a.csv", english(), report.Options{By: []string{"store"}}, `no column "store" to compare by, among "text", "shop", "date"`},
		{"a.jsonl", `{"text":"a"}`, report.Options{By: []string{"store"}}, `no column "store"`},
		{"a.csv", "text,shop\n,a\n", report.Options{}, "no row has a text"},
		{"a.csv", english("a,b,c,d"), report.Options{}, "a.csv:3652"},
		{"a.csv", english(), report.Options{Language: "fr"}, "unknown language"},
	} {
		_, err := report.New(t.Context(), polarity, dataset.RowsFrom(strings.NewReader(c.file), c.name, dataset.Options{}), c.o)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestTablesHaveTheSameFigures(t *testing.T) {
	r := reportOn(t, polarity, english("fair,=1+1,"), report.Options{By: []string{"shop"}, Aspects: shopAspects, Period: report.Month})
	var object, book bytes.Buffer
	var again report.Report
	if err := r.WriteJSON(&object); err != nil || json.Unmarshal(object.Bytes(), &again) != nil || html(t, &again) != html(t, r) {
		t.Errorf("the JSON gives another page: %v", err)
	}
	if err := r.WriteXLSX(&book); err != nil {
		t.Fatal(err)
	}
	file, err := excelize.OpenReader(&book)
	if err != nil {
		t.Fatal(err)
	}
	check(t, "sheets", file.GetSheetList(), "[Overall Aspects Quotes Aspects over time Groups Over time]")
	groups, _ := file.GetRows("Groups")
	check(t, "headings", groups[0][:6], "[column value texts unknown language negative: count negative: share]")
	check(t, "the south", groups[2][:6], "[shop south 730 0 368 0.50411]")
	check(t, "a formula", groups[3][1], "=1+1")
}

const markup = `'><script>document.title=1</script><img/src=x>`

// hostile is a report in which everything of the user's has markup, or is too long for a line.
func hostile(t *testing.T) *report.Report {
	long := strings.Repeat("W", 300)
	file := strings.NewReplacer("south", "value"+markup+long, "shop", "column"+markup).Replace(year("fair price", "slow delivery quote<b "+long))
	model := keyword{labels: []string{"negative", "label" + markup}, words: polarity.words}
	list := aspects.List{{Name: "aspect" + markup, Words: []string{"delivery"}}}
	return reportOn(t, model, file, report.Options{Title: "title" + markup, By: []string{"column" + markup}, Aspects: list})
}

func TestUsersTextStaysText(t *testing.T) {
	page := html(t, hostile(t))
	for _, place := range []string{"title", "column", "value", "label", "aspect"} {
		if !strings.Contains(page, place+"&#39;&gt;&lt;script&gt;") {
			t.Errorf("the %s is not shown as text", place)
		}
	}
	if !strings.Contains(page, "quote&lt;b") {
		t.Error("the quote is not shown as text")
	}
}

func chinese(t *testing.T, language report.Language) *report.Report {
	file := year("价格实惠", "价格实惠，就是快递太慢了", ",,", "好,,", "très,,")
	file = strings.NewReplacer("shop", "门店", "north", "北", "south", "南").Replace(file)
	return reportOn(t, polarity, file, report.Options{By: []string{"门店"}, Sample: 2000, Language: language})
}

func TestChineseTextsGetAChinesePage(t *testing.T) {
	r := chinese(t, "")
	text := regexp.MustCompile(`(?s)<style>.*?</style>|<[^>]*>`).ReplaceAllString(html(t, r), " ")
	if words := regexp.MustCompile(`[A-Za-z]+`).FindAllString(text, -1); words != nil || !strings.Contains(text, "快递太慢了") {
		t.Errorf("the page has %q, or no quote", words)
	}
	if !strings.Contains(html(t, chinese(t, report.English)), "Over time") {
		t.Error("the page is not in the language asked for")
	}
}
