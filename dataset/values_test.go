package dataset_test

import (
	"encoding/json/v2"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

// labelled is JSON Lines with these values for key, and empty texts.
func labelled(key string, values ...string) (content string) {
	for _, value := range values {
		content += fmt.Sprintf("{\"text\":\"\",%q:%s}\n", key, value)
	}
	return content
}

func TestLabels(t *testing.T) {
	for _, c := range []struct {
		content string
		o       options
		want    string
	}{
		{labelled("label", `5`, `5.0`, `"5.00"`, `5e0`, `" 5"`, `4.50`, `10`, `10.0`, `-1`, `"−1"`), options{}, "=5 =5 =5 =5 =5 =4.5 =10 =10 =-1 =-1"},
		{labelled("label", `true`, `"TRUE"`, `false`), options{}, "=true =true =false"},
		{labelled("label", `"Joy"`, `" Joy "`, `"JOY"`, `"ｊｏｙ"`, `"joy."`, `"none"`), options{}, "=Joy =Joy =Joy =Joy =Joy =none"},
		{labelled("label", `"JOY "`, `"1.0"`, `"new"`), options{Labels: []string{"Joy", "+1"}}, "=Joy =+1 =new"},
		{labelled("label", `"A"`, `"a"`), options{Labels: []string{"A", "a"}}, "=A =a"},
		{labelled("label", `"[哈哈]"`, `"good, mostly"`), options{}, "=[哈哈] =good, mostly"},
		{labelled("label", `"a"`, `"a,b"`), options{Columns: columns{Label: "label"}}, "=a =a,b"},
		{labelled("label", `"a"`, `"a,b"`), options{Columns: columns{Labels: "label"}}, "=[a] =[a b]"},
		{labelled("label", `"a"`, `["a",2]`), options{}, "=[a] =[a 2]"},
		{labelled("labels", `["a","A "]`, `"a; b"`, `"['a', 'b']"`, `"b"`), options{}, "=[a] =[a b] =[a b] =[b]"},
		{"__label__a __label__b x\n__label__a y__label__z\n", options{}, "x=[a b] y__label__z=[a]"},
	} {
		equal(t, strings.Join(brief(mustRead(t, "stdin", c.content, c.o)), " "), c.want)
	}
}

func TestEveryField(t *testing.T) {
	want := []emotion.Example{{Label: "pos",
		ID: "12345678901234567890", Text: "good", Article: "news", Votes: map[string]float64{"joy": 3, "anger": 0},
		User: "7", Product: "p", Context: []string{"it's", `"so"`}, Time: time.Date(2012, 3, 1, 10, 30, 0, 0, time.UTC),
		Extra: map[string]string{"UserName": "Ann", "shop": "2"}}}
	equal(t, mustRead(t, "a.jsonl", `{"id":12345678901234567890,"text":"good","label":"pos","article":"news","votes":{"Joy ":3,"anger":"0"},`+
		`"UserName":"Ann","user_id":7.0,"product":"p","context":["it's","\"so\""],"time":1330597800,"shop":2,"note":NaN}`, options{}), want)

	want[0].Extra["Date"] = "2012/3/1"
	got := mustRead(t, "a.csv", "ID,Text,Label,Article,JOY,Anger,UserName,User ID,Product,Context,Date,Time,shop\n"+
		`12345678901234567890,good,pos,news,3.0,0,Ann,7,p,"[""it's"", '""so""']",2012/3/1,10:30,2`, options{Columns: columns{Votes: []string{"joy", "anger"}}})
	equal(t, got, want)
}

func TestVotes(t *testing.T) {
	for _, content := range []string{
		"text,votes\na,joy:1200 anger:2.5\n",
		"text,votes\na,\"joy=1,200, anger=2.5\"\n",
		"text,votes\na,\"{'joy': 1200, 'anger': 2.5, 'fear': null}\"\n",
		"text,votes.Joy,votes.anger,votes.fear\na,\"1,200\",２.５,\n",
		"text\tvotes.joy\tvotes.anger\na\t1200,0\t2,5\n",
		"text;votes.joy;votes.anger\na;1.200,0;2,5\n",
		"text;votes.joy;votes.anger\na;1\u00a0200;2.5\n",
	} {
		equal(t, mustRead(t, "a.csv", content, options{})[0].Votes, map[string]float64{"joy": 1200, "anger": 2.5})
	}
	equal(t, mustRead(t, "a.csv", "text,votes\na,JOY:1\n", options{Labels: []string{"Joy"}})[0].Votes, map[string]float64{"Joy": 1})
	equal(t, mustRead(t, "a.csv", "text,votes,label\na,JOY:1,joy\n", options{Labels: []string{"Joy"}})[0].Votes, map[string]float64{"joy": 1})
	equal(t, mustRead(t, "a.csv", "text,votes\na,17\n", options{})[0].Extra, map[string]string{"votes": "17"})
	equal(t, mustRead(t, "a.csv", "votes,label\njoy:1,a\n", options{Columns: columns{Text: dataset.None}})[0].Votes, map[string]float64{"joy": 1})
	for _, bad := range []string{"1.200", "1,200", "-1", "many", "inf", "#DIV/0!"} {
		_, err := read("a.csv", "text;votes.joy\na;"+bad, options{})
		wantError(t, err, "a.csv:2:", "joy")
	}
}

func TestDoubtfulVotes(t *testing.T) {
	for other, want := range map[string]float64{"0.5": 1.2, `"2,5"`: 1200, "1.200.000": 1200, "7": 0} {
		path := filepath.Join(folder(t, "a.csv", "text,votes.joy\na,1.200\nb,"+other), "a.csv")
		if set, err := dataset.Read(t.Context(), path, options{}); want == 0 {
			wantError(t, err, "a.csv:2:", "thousands mark")
		} else if err != nil {
			t.Error(err)
		} else {
			equal(t, set.Examples[0].Votes["joy"], want)
		}
	}
	equal(t, mustRead(t, "a.jsonl", labelled("votes", `{"joy":1.200}`), options{})[0].Votes["joy"], 1.2)
}

func TestUnusedFieldsAreNotParsed(t *testing.T) {
	const content = "text,time,votes\na,5分钟前,joy:x\n"
	equal(t, stream(t, "a.csv", content, options{Unlabeled: true, Fields: []string{"text"}})[0].Document, emotion.Document{Text: "a"})
}

func dated(dates ...string) string {
	for i, date := range dates {
		quoted, _ := json.Marshal(date)
		dates[i] = string(quoted)
	}
	return labelled("time", dates...)
}

func TestDates(t *testing.T) {
	for want, dates := range map[string][]string{
		"2012-03-01T00:00:00Z": {
			"2012-03-01", "2012/3/1", "2012.3.1", "2012年3月1日", "２０１２年０３月０１日", "2012年3月", "2012-03", "20120301", "201203", "40969",
			"1 March 2012", "Mar 1, 2012", "01-Mar-12", "01.03.2012", "1330560000", "1330560000.0", "1330560000000", "1330560000000000000",
		},
		"2012-03-01T15:30:00Z": {
			"2012-03-01 15:30", "2012/3/1 3:30 PM", "2012.3.1 15:30:00", "2012年3月1日 15:30", "2012年3月1日15时30分", "2012/3/1 下午3:30:00",
			"2012-03-01T23:30:00+0800", "2012-03-01 15:30:00 UTC", "201203011530", "40969.645833333",
			"Thu Mar 01 15:30:00 +0000 2012", "Thu Mar 01 07:30:00 PST 2012", "Thu, 01 Mar 2012 15:30:00 GMT",
			"2012-03-01 23:30 UTC+8", "2012-03-01 23:30:00 Asia/Shanghai", "2012-03-01T23:30+08:00[Asia/Shanghai]", "2012-03-01 23:30:00 +0800 CST",
			"北京时间2012年3月1日 星期四 晚上11点半", "2012年3月1日下午3点30分", "March 1st, 2012 at 3:30pm", "20120301T153000Z", "2012-03-01 21:00 GMT+5:30",
			"01/Mar/2012:10:30:00 -0500", "Thu Mar 01 2012 16:30:00 GMT+0100 (Central European Time)", "3:30 PM - 1 Mar 2012",
		},
		"2012-03-01T20:00:00Z": {"2012年3月1日 晚上8点", "2012-03-01 8 p.m.", "2012-03-02 UTC+4", "2012/3/2 凌晨4点 UTC+8"},
		"2012-03-02T00:00:00Z": {"2012年3月1日晚上12点", "2012/3/2 上午12:00"},
		"0001-01-01T00:00:00Z": {"", "NaN", "NaT"},
	} {
		for _, date := range dates {
			t.Run(date, func(t *testing.T) {
				equal(t, mustRead(t, "a.jsonl", dated(date), options{})[0].Time.UTC().Format(time.RFC3339), want)
			})
		}
	}
	for _, bad := range []string{"soon", "10:30", "3.5", "17", "2012-02-30", "3/1", "2012.5", "2012-03-01 10:30:00 CST",
		"今天 09:12", "05月03日 12:30", "Mar 12", "2012-03-01 25:00", "2012-03-01 10:00-11:00", "2012-03-01 or so", "2012-03-01 10:30 Mars/Base",
		"2012年3月1日 晚上", "2012-03-01 15:30 AM", "2012-03-01 10:30 UTC+99"} {
		_, err := read("a.jsonl", dated(bad), options{})
		wantError(t, err, "a.jsonl:1:", bad, "Columns.Time")
	}
	mustRead(t, "a.jsonl", dated("soon"), options{Columns: columns{Time: dataset.None}})
}

func TestDateOrder(t *testing.T) {
	for _, c := range []struct {
		order dataset.DateOrder
		dates []string
		want  string // the first date, or part of the error
	}{
		{dataset.DayFirst, []string{"01/02/2024"}, "2024-02-01"},
		{dataset.MonthFirst, []string{"1/2/24"}, "2024-01-02"},
		{dataset.YearFirst, []string{"12/3/1"}, "2012-03-01"},
		{"", []string{"01/02/2024", "13/02/2024"}, "2024-02-01"},
		{"", []string{"01/02/2024", "02/13/2024"}, "2024-01-02"},
		{"", []string{"01.02.2024", "02.13.2024"}, "another order"},
		{"", []string{"02/02/2024"}, "2024-02-02"},
		{"", []string{"02/02/2024", "01/02/2024"}, `:2: column "time": "01/02/2024": the order of day, month and year is ambiguous`},
		{"", []string{"13/02/24"}, "Options.DateOrder"},
		{"", []string{"13/02/2024", "02/13/2024"}, "another order"},
	} {
		path := filepath.Join(folder(t, "a.jsonl", dated(c.dates...)), "a.jsonl")
		set, err := dataset.Read(t.Context(), path, options{DateOrder: c.order, Skip: func(*dataset.RowError) {}})
		if err != nil {
			wantError(t, err, c.want)
		} else {
			equal(t, set.Examples[0].Time.Format(time.DateOnly), c.want)
		}
	}
}
