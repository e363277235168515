package aspects_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/aspects"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
)

func Example() {
	finder, err := aspects.NewFinder(aspects.List{{Name: "food", Words: []string{"pizza"}}, {Name: "service", Words: []string{"waiter"}}})
	if err != nil {
		log.Fatal(err)
	}
	model, err := lexicon.NewScorer(nil, nil, nil) // or a ready model, or your own
	if err != nil {
		log.Fatal(err)
	}
	opinions, err := finder.Judge(context.Background(), model, []emotion.Document{{Text: "Great pizza, but the waiters were rude."}})
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range opinions[0] {
		fmt.Printf("%s is %s: %s\n", o.Aspect, o.Label, o.Quote)
	}
	// Output:
	// food is positive: Great pizza
	// service is negative: the waiters were rude
}

func newFinder(t *testing.T) *aspects.Finder {
	t.Helper()
	finder, err := aspects.NewFinder(mustRead(t, "food: dish, dim sum\nservice: delivery\nprice: overpriced\n价格: 便宜\n物流: 快递\n质量"))
	if err != nil {
		t.Fatal(err)
	}
	return finder
}

func TestClauses(t *testing.T) {
	finder := newFinder(t)
	for text, want := range map[string]string{
		"价格便宜，就是快递太慢了":                             "价格=价格便宜|物流=快递太慢了",
		"價格便宜就是快遞太慢了":                              "价格=價格便宜|物流=快遞太慢了",
		"质量很好物流太慢":                                 "质量=质量很好|物流=物流太慢",
		"快递太慢 颜色很好看":                               "物流=快递太慢",
		"质量和物流都很好":                                 "质量=质量和物流都很好|物流=质量和物流都很好",
		"价格却很高":                                    "价格=价格却很高",
		"Great FOOD and slow service":              "food=Great FOOD|service=slow service",
		"Food and service were great.":             "food=Food and service were great|service=Food and service were great",
		"The dishes, as ever, were cold":           "food=The dishes, as ever, were cold",
		"It is overpriced and poor service":        "price=It is overpriced|service=poor service",
		"Deliveries are late and the zip broke":    "service=Deliveries are late",
		"Good dim sum - awful food. Nice food":     "food=Good dim sum|food=awful food|food=Nice food",
		"The food was good but cold":               "food=The food was good but cold",
		"A dim view of seafood, says the dishrag!": "",
	} {
		mentions, err := finder.Mentions(text)
		var got []string
		for _, m := range mentions {
			got = append(got, m.Aspect+"="+m.Quote)
		}
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("%s: %q, %v", text, got, err)
		}
	}
}

func TestAClauseOfAnEndlessSentenceIsShort(t *testing.T) {
	mentions, err := newFinder(t).Mentions(strings.Repeat("good food ", 50_000))
	if err != nil || len(mentions) < 1000 || slices.ContainsFunc(mentions, func(m aspects.Mention) bool { return len(m.Quote) > 500 }) {
		t.Errorf("%d mentions, %v", len(mentions), err)
	}
}

// scripted answers by a table of "aspect/text", and is neutral about the rest.
type scripted struct {
	emotion.Model
	fields  []string
	answers map[string]string
}

func (s scripted) Fields() []string { return s.fields }
func (scripted) Labels() []string   { return []string{"negative", "neutral", "positive"} }

func (s scripted) PredictBatch(_ context.Context, docs []emotion.Document) (all []emotion.Prediction, _ error) {
	for i, doc := range docs {
		p := emotion.Prediction{Label: "neutral", Scores: map[string]float64{"negative": 0.1, "neutral": 0.1, "positive": 0.1}}
		if answer, ok := s.answers[doc.Aspect+"/"+doc.Text]; ok {
			p.Label = answer
		}
		if p.Label == "fail" {
			return nil, &emotion.DocumentError{Index: i, Err: errors.New("failed")}
		} else if p.Label != "unknown" {
			p.Scores[p.Label] = 0.8
		}
		all = append(all, p)
	}
	return all, nil
}

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		why, text, want string
		fields          []string
		answers         map[string]string
	}{
		{"the term is the model's aspect", "Dishes beat service", "positive negative", []string{"aspect", "text"},
			map[string]string{"Dishes/Dishes beat service": "positive", "service/Dishes beat service": "negative"}},
		{"the clause counts more", "Nice food, slow service", "positive negative", []string{"text"},
			map[string]string{"/Nice food": "positive", "/slow service": "negative", "/Nice food, slow service": "negative"}},
		{"the sentence helps a bland clause", "We had food, so tasty", "positive", nil, map[string]string{"/We had food, so tasty": "positive"}},
		{"but not across a contrast", "We ate food, but it rained", "neutral", nil, map[string]string{"/We ate food, but it rained": "negative"}},
		{"an unknown language", "Quel service", "unknown", nil, map[string]string{"/Quel service": "unknown"}},
	} {
		opinions, err := newFinder(t).Judge(t.Context(), scripted{fields: c.fields, answers: c.answers}, []emotion.Document{{Text: c.text}})
		if err != nil {
			t.Fatal(err)
		}
		var labels []string
		for _, o := range opinions[0] {
			labels = append(labels, o.Label)
		}
		if strings.Join(labels, " ") != c.want {
			t.Errorf("%s: %q", c.why, labels)
		}
	}
}

func TestManyDocumentsKeepTheirPlaces(t *testing.T) {
	docs := slices.Repeat([]emotion.Document{{Text: "none"}, {Text: "Nice food, slow service"}}, 2000)
	model := scripted{answers: map[string]string{"/slow service": "negative", "/odd food": "fail"}}
	opinions, err := newFinder(t).Judge(t.Context(), model, docs)
	for i := 0; i < len(opinions); i += 2 {
		if len(opinions[i]) != 0 || opinions[i+1][1].Label != "negative" {
			t.Fatalf("document %d: %v", i, opinions[i:i+2])
		}
	}
	if err != nil || len(opinions) != len(docs) {
		t.Fatal(len(opinions), err)
	}
	_, err = newFinder(t).Judge(t.Context(), model, append(docs, emotion.Document{Text: "odd food"}))
	if bad, ok := errors.AsType[*emotion.DocumentError](err); !ok || bad.Index != len(docs) {
		t.Errorf("the fault of the last document is %v", err)
	}
}
