package dataset_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

// task is one of Label Studio, with an annotator for each answer.
func task(text string, answers ...string) string {
	for i, answer := range answers {
		answers[i] = `{"was_cancelled":false,"result":[{"from_name":"mood","to_name":"t","value":` + answer + `}]}`
	}
	return fmt.Sprintf(`{"id":1,"annotations":[%s],"data":{"text":%q,"label":"old"}}`, strings.Join(answers, ","), text)
}

const joy, anger, both = `{"choices":["joy"]}`, `{"choices":["anger"]}`, `{"choices":["joy","anger"]}`

// exports are files of the texts a, b and c, by what they give.
var exports = map[string][]string{
	"a=joy b=anger": {
		`{"text":["a","b"],"label":["joy","anger"]}`,
		"{\"text\": [\"a\",\n\"b\"],\n\"label\": [\"joy\", \"anger\"]}",
		`{"text":{"7":"a","3":"b"},"label":{"3":"anger","7":"joy"}}`,
		`{"columns":["text","label"],"index":[0,1],"data":[["a","joy"],["b","anger"]]}`,
		`{"x":{"text":"a","label":"joy"},"y":{"text":"b","label":"anger"}}`,
		`{"count":2,"reviews":[{"text":"a","label":"joy"},{"text":"b","label":"anger"}]}`,
		`[{"text":"a","label":"joy","x":NaN,"y":"	NaN\""},{"text":"b","label":"anger","x":[-Infinity,-1]}]`,
		`{"data":"a","label":["joy"]}` + "\n" + `{"data":"b","label":["anger"]}`,
		`{"data":{"text":"a"},"label":"joy"}` + "\n" + `{"data":{"text":"b"},"label":"anger"}`,
		`[["a",{"cats":{"joy":true,"anger":false}}],["b",{"cats":{"joy":0.0,"anger":1.0}}]]`,
		"[" + task("a", joy) + "," + task("b", joy, anger, anger) + "]",
		"text,label\na,\"[{'label': 'joy', 'score': 0.9}]\"\nb,anger\n",
		"tweet_id,airline_sentiment,airline_sentiment_gold,text\n1,joy,,a\n2,anger,,b\n",
		"Customer Review,Ratings,num_ratings\na,joy,1\nb,anger,1\n",
		`{"code":0,"message":"ok","data":[{"text":"a","label":"joy"},{"text":"b","label":"anger"}]}`,
		`{"message":"ok","data":{"page":1,"comments":[{"text":"a","label":"joy"},{"text":"b","label":"anger"}]}}`,
		`{"message":"a","label":"joy","data":{"likes":1}}` + "\n" + `{"message":"b","label":"anger","data":{"likes":2}}`,
		`[{"data":{"$undefined$":"a"},"label":"joy"},{"data":{"$undefined$":"b"},"label":"anger"}]`,
		`[{"text":"a","_input_hash":1,"accept":["joy"],"answer":"accept"},{"text":"b","_input_hash":2,"accept":["anger"],"answer":"accept"}]`,
		"rating,verified_reviews,feedback\njoy,a,1\nanger,b,0\n",
		"text,joy,anger\na,True,False\nb,False,True\n",
		"用户评价内容,评价类型\na,joy\nb,anger\n",
	},
	"a=[joy] b=[anger] c=[joy anger]": {
		"text,label\na,joy\nb,anger\nc,joy#anger\n",
		"text,label\na,[joy]\nb,[anger]\nc,\"[joy, anger]\"\n",
		"text,label\na,\"('joy',)\"\nb,{'anger'}\nc,['joy' 'anger']\n",
		"text,label\na,joy\nb,anger\nc,\"{\"\"choices\"\": [\"\"joy\"\", \"\"anger\"\"]}\"\n",
		"text,label\na,[np.str_('joy')]\nb,anger\nc,\"[np.str_('joy'), np.str_('anger')]\"\n",
		"__label__joy a\n__label__anger b\n__label__joy,anger c\n",
	},
	"a=[joy] b=[anger] c=[anger joy]": {
		"ID\tTweet\tjoy\tanger\n1\ta\t1\t0\n2\tb\t\t1\n3\tc\t1.0\t1\n",
		"text,site,joy,anger,fear,likes\na,x,1,0,0,1\nb,y,0,1,0,0\nc,z,1,1,0,7\n",
		`[{"text":"a","cats":{"joy":1,"anger":0}},{"text":"b","cats":{"joy":0,"anger":1}},{"text":"c","cats":{"joy":1,"anger":1}}]`,
	},
	"a=[0] b=[none] c=[1 2]": {
		`[{"text":"a","labels":[1,0,0]},{"text":"b","labels":[0,0,0]},{"text":"c","labels":[0,1,1]}]`,
		"text,label\na,[1. 0. 0.]\nb,[0. 0. 0.]\nc,[0. 1. 1.]\n",
		"text,label\na,100\nb,000\nc,011\n",
		"text,label\na,\"[np.int64(1), np.False_, 0]\"\nb,[0 0 0]\nc,\"[0, np.True_, np.float32(1.0)]\"\n",
		"text,label\na,1 0 0\nb,0 0 0\nc,0 1 1\n",
		"text,labels\na,1|0|0\nb,0|0|0\nc,0|1|1\n",
	},
	"a=0 b=1":             {"text,label\na,\"[1, 0]\"\nb,\"[0, 1]\"\n"},
	"a=[0 1] b=[1]":       {"text,label\na,\"[0, 1]\"\nb,[1]\n"},
	"a=[0 1] b=[2 5]":     {"text,label\na,\"[0, 1]\"\nb,\"[2, 5]\"\n"},
	"a=FOOD#PRICE b=C#":   {"text,label\na,FOOD#PRICE\nb,C#\n"},
	"a=[anger joy] b=[5]": {task("a", both) + "\n" + task("b", `{"rating":5}`)},
	"a= b=": {
		"text,Mood,verified,retweet\na,joy,1,0\nb,anger,0,0\n",
		"text,verified,retweet\na,true,false\nb,false,false\n",
		"text,operating,predicted_label\na,1,2\nb,3,4\n",
		"text,votes,user_rating\na,joy:1,5\nb,joy:2,4\n",
	},
}

func TestExports(t *testing.T) {
	for want, files := range exports {
		for _, content := range files {
			t.Run(content, func(t *testing.T) {
				set, err := dataset.ReadFrom(t.Context(), iotest.OneByteReader(strings.NewReader(content)), "stdin", options{})
				if err != nil {
					t.Fatal(err)
				}
				equal(t, strings.Join(brief(set.Examples), " "), want)
			})
		}
	}
}

func TestNoJunkLabels(t *testing.T) {
	for content, want := range map[string]string{
		labelled("label", `[0.2,0.8]`, `[1,0]`):                        ":1:…as votes",
		labelled("label", `[1,0,0]`, `[1,0]`):                          ":2:…vector of 2",
		labelled("label", `[[0,4,"PER"]]`):                             ":1:…flat list",
		labelled("label", `[{"start":0,"end":4,"labels":["x"]}]`):      ":1:…expected 0 or 1",
		labelled("label", `"{\"choices\": [\"a"`):                      ":1:…not valid JSON",
		task("a", joy) + "\n" + task("b", joy, anger):                  ":2:…majority",
		"text,joy,anger\n" + strings.Repeat("a,1,0\n", 11) + "b,l,0\n": `:13:…"l"`,
		`{"text":"a","_input_hash":1,"label":"joy","answer":"reject"}`: `:1:…"reject"`,
		"__label__joy,真好\n":                                            ":1:…no text",
	} {
		_, err := read("stdin", content, options{})
		wantError(t, err, strings.Split(want, "…")...)
	}
	equal(t, stream(t, "stdin", task("a", joy, anger), options{Unlabeled: true})[0].Text, "a")
}

func TestLabelsJoinedByAMarkThatALabelMayHold(t *testing.T) {
	for _, joiner := range []string{"/", "+", " "} {
		content := strings.ReplaceAll("text,label\na,joy\nb,anger\nc,joy~anger\nd,joy~fear\n", "~", joiner)
		_, err := read("stdin", content, options{})
		wantError(t, err, ":4:", "several labels or one")
		equal(t, brief(mustRead(t, "stdin", content, options{Columns: columns{Labels: "label"}})), []string{"a=[joy]", "b=[anger]", "c=[joy anger]", "d=[joy fear]"})
	}
	equal(t, brief(mustRead(t, "stdin", "text,label\na,sad\nb,very sad\n", options{})), []string{"a=sad", "b=very sad"})
}

func TestNamedColumns(t *testing.T) {
	const nested = `{"post":{"Body":"a","by":{"name":"ann"}},"tags":[{"v":"joy"}],"x.y":"p"}`
	equal(t, mustRead(t, "stdin", nested, options{Columns: columns{Text: "post.body", User: "post.by.name", Label: "tags.0.v", Product: "x.y"}})[0].Document,
		emotion.Document{Text: "a", User: "ann", Product: "p", Extra: map[string]string{"post": `{"Body":"a","by":{"name":"ann"}}`, "tags": `[{"v":"joy"}]`}})

	const flags = "text,label,joy,anger\na,x,TRUE,1\nb,y,0,false\n"
	equal(t, brief(mustRead(t, "stdin", flags, options{Columns: columns{Indicators: []string{"joy", "anger"}}})), []string{"a=[anger joy]", "b=[none]"})
}

func TestNamesByRule(t *testing.T) {
	e := mustRead(t, "a.csv", "会员昵称,商品名称,下单时间,评价时间,评价内容,评价对象\nann,茶,2011-01-01,2012-03-01,好,味道\n", options{})[0]
	equal(t, []any{e.Product, e.User, e.Time.Year(), e.Text, e.Aspect}, []any{"茶", "ann", 2012, "好", "味道"})
	equal(t, e.Extra["商品名称"], "茶") // as a model that names the column needs it

	_, err := read("a.csv", "pos,great review\nneg,bad\n", options{})
	wantError(t, err, "Options.Header")
}

const semEval = `<sentences>
<sentence id="1"><text>Good soup, rude staff</text>
<aspectTerms><aspectTerm term="soup" polarity="positive"/></aspectTerms>
<aspectCategories><aspectCategory category="service" polarity="negative"/></aspectCategories></sentence>
<sentence id="2"><text>We left</text></sentence>
<sentence id="3"><text>Dear wine</text><Opinions>
<Opinion target="wine" category="DRINKS#PRICES" polarity="negative"/><Opinion target="NULL" category="BAR#PRICES" polarity="neutral"/>
</Opinions></sentence>
</sentences>`

func TestSemEval(t *testing.T) {
	var got []string
	for _, e := range mustRead(t, "stdin", semEval, options{}) {
		got = append(got, e.ID+" "+e.Aspect+" "+e.Label)
	}
	equal(t, got, []string{"1 soup positive", "1 service negative", "3 wine negative", "3 BAR#PRICES neutral"})
	unjudged := stream(t, "a.xml", semEval, options{})[2]
	equal(t, []any{unjudged.Text, unjudged.Aspect, unjudged.Line}, []any{"We left", "", 5})
}
