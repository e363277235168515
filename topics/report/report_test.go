package report_test

import (
	"context"
	"fmt"
	"log"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/topics"
	"github.com/affect/affect/topics/internal/planted"
	"github.com/affect/affect/topics/report"
)

func train(examples []emotion.Example, number int) *topics.Model {
	model, err := topics.Learner{Topics: number, Tokenizer: tokenize.Whitespace{}}.Fit(context.Background(), examples, emotion.Training{Epochs: 40})
	if err != nil {
		log.Fatal(err)
	}
	inside, err := topics.Of(model)
	if err != nil {
		log.Fatal(err)
	}
	return inside
}

func Example() {
	model := train(planted.Articles(100, 1), 4)
	var page strings.Builder // or a file
	if err := report.Write(&page, model, report.Options{Title: "The year 2020"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(page.String(), "<article"), "topics,", strings.Count(page.String(), "<svg"), "charts")
	// Output: 4 topics, 7 charts
}

func write(t *testing.T, model *topics.Model, o report.Options) string {
	t.Helper()
	var page strings.Builder
	if err := report.Write(&page, model, o); err != nil {
		t.Fatal(err)
	}
	if bad := regexp.MustCompile(`NaN|Inf\b|ZgotmplZ`).FindString(page.String()); bad != "" {
		t.Errorf("the page has %s", bad)
	}
	return page.String()
}

func writeQuoting(t *testing.T, examples []emotion.Example, title string) string {
	t.Helper()
	model := train(examples, 4)
	survey, err := model.SurveyOf(t.Context(), examples)
	if err != nil {
		t.Fatal(err)
	}
	return write(t, model, report.Options{Title: title, Survey: survey})
}

func TestWithoutArticlesThePageQuotesNone(t *testing.T) {
	page := write(t, train(planted.Articles(80, 1), 4), report.Options{})
	if quote := regexp.MustCompile(`<li>|Surprises|typical articles`).FindString(page); quote != "" || !strings.Contains(page, "Emotions over time") {
		t.Errorf("the page has %q, or no timeline", quote)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const markup = `"'><script>alert(1)</script><img/src=x>`
	examples := planted.Articles(80, 1)
	for i := range examples {
		e := &examples[i]
		e.ID, e.Text = "id"+markup, "text"+markup+" "+strings.Repeat(fmt.Sprintf("word%s%d ", markup, i%4), 6)+e.Text
		e.Votes["label"+markup] = 30
	}
	page := writeQuoting(t, examples, "title"+markup)
	for _, place := range []string{"title", "id", "text", "label", "word"} {
		if !strings.Contains(page, place+"&#34;&#39;&gt;&lt;script&gt;alert(1)") {
			t.Errorf("the %s is not shown as text", place)
		}
	}
	if tag := regexp.MustCompile(`(?i)<(script|img)`).FindString(page); tag != "" {
		t.Errorf("the page has the tag %s", tag)
	}
}

func TestPageHasEverythingAndFetchesNothing(t *testing.T) {
	page := writeQuoting(t, planted.Articles(200, 1), "")
	for _, want := range []string{"Emotions over time", "Topics over time", "Surprises", "river bank", "angry", "200 articles", "default-src 'none'"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if link := regexp.MustCompile(`src=|href="[^#]|url\(|@import`).FindString(page); link != "" {
		t.Errorf("the page fetches something: %s", link)
	}
}

func TestThinData(t *testing.T) {
	for name, c := range map[string]struct {
		change func(i int, e *emotion.Example)
		charts bool
	}{
		"no times":    {func(_ int, e *emotion.Example) { e.Time = time.Time{} }, false},
		"equal times": {func(_ int, e *emotion.Example) { e.Time = time.Unix(1e9, 0) }, false},
		"two days":    {func(i int, e *emotion.Example) { e.Time = time.Unix(1e9, 0).AddDate(0, 0, i%2) }, true},
		"centuries":   {func(i int, e *emotion.Example) { e.Time = e.Time.AddDate(-50*i, 0, 0) }, true},
		"many labels": {func(i int, e *emotion.Example) { e.Label = fmt.Sprint("label ", i) }, true},
	} {
		examples := planted.Articles(20, 1)
		for i := range examples {
			c.change(i, &examples[i])
		}
		if page := write(t, train(examples, 30), report.Options{}); strings.Contains(page, "<svg") != c.charts {
			t.Errorf("%s: charts should be %v", name, c.charts)
		}
	}
}

func TestSurveyOfOtherArticles(t *testing.T) {
	model, examples := train(planted.Articles(40, 1), 4), planted.Articles(9, 2)
	for i := range examples {
		examples[i].Votes = nil
	}
	survey, err := model.SurveyOf(t.Context(), examples)
	if err != nil {
		t.Fatal(err)
	}
	if page := write(t, model, report.Options{Survey: survey}); !strings.Contains(page, "9 articles") || strings.Contains(page, "Surprises") {
		t.Error("the page is not about the nine articles without votes")
	}
	if report.Write(new(strings.Builder), train(planted.Articles(40, 1), 5), report.Options{Survey: survey}) == nil {
		t.Error("another model's survey was drawn")
	}
}
