package aspects_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/affect/affect/aspects"
)

func mustRead(t testing.TB, lines string) aspects.List {
	t.Helper()
	list, err := aspects.Read(strings.NewReader(lines))
	if err != nil {
		t.Fatalf("%q: %v", lines, err)
	}
	return list
}

func TestLayoutsOfOneList(t *testing.T) {
	want := aspects.List{{Name: "price", Words: []string{"cheap", "value for money"}}, {Name: "物流", Words: []string{"快递", "发货"}}}
	for _, lines := range []string{
		want.String(),
		"\ufeff# Ours, 2025\r\nprice : cheap;  value  for money,\r\n\r\n物流：快递、发货。\r\n",
		"price\tcheap\tvalue for money\t\n物流 快递 发货",
		"Aspects of the shop,\naspect,words\nprice,\"cheap, value for money\"\n物流,\"快递，发货\"\n",
		"\"Aspect\";\"Word\"\n\"price\";\"cheap\"\n\"物流\";\"快递\"\n\"Price\";\"value for money\"\n\"物流\";\"发货\"\n",
		"- price: [cheap, value for money]\n2. 物流: 快递 发货\n",
	} {
		if got := mustRead(t, lines); !reflect.DeepEqual(got, want) {
			t.Errorf("%q reads as %q", lines, got)
		}
	}
}

func TestFaultsOfAList(t *testing.T) {
	for lines, want := range map[string]string{
		"word,aspect\ncheap,price\n":             "aspects:1: the column of aspects must come before",
		"# none\n":                               "no aspects",
		`{"price": ["cheap"]}`:                   "aspects:1: expected an aspect on one line",
		"price:\n- cheap\n":                      "aspects:2: expected",
		"price,\"cheap\ncostly\"\n":              "aspects:1: expected",
		"price cheap costly\nfood pizza pasta\n": "put commas",
		"price: \xb1\xe3\xd2\xcb":                "aspects:1: the text is not UTF-8",
		"price: " + strings.Repeat("x", 300):     "256 bytes",
		"a: " + strings.Repeat("b,", 100_001):    "over the limit",
	} {
		if _, err := aspects.Read(strings.NewReader(lines)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", lines, err, want)
		}
	}
}

// Whatever the list and the text, each quote is part of the text and has its term.
func FuzzListAndText(f *testing.F) {
	f.Add("price: cheap, and\n价格 便宜", "Cheap and, but 价格便宜就是贵 - prices")
	f.Fuzz(func(t *testing.T, lines, text string) {
		list, err := aspects.Read(strings.NewReader(lines))
		if err != nil {
			return
		}
		finder, err := aspects.NewFinder(list)
		if err != nil {
			return
		}
		mentions, _ := finder.Mentions(text)
		for _, m := range mentions {
			if !strings.Contains(text, m.Quote) || !strings.Contains(m.Quote, m.Term) {
				t.Errorf("%q has the mention %+v", text, m)
			}
		}
	})
}
