package relabel_test

import (
	"context"
	"fmt"
	"log"
	"reflect"
	"strings"
	"testing"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/relabel"
	"github.com/affect/affect/emotion"
)

var threeWay = []string{"negative", "neutral", "positive"}

func Example() {
	file := strings.NewReader("text,stars\nSuperb,5\nSo-so,3\nBroke at once,1\n")
	set, err := dataset.ReadFrom(context.Background(), file, "reviews.csv", dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	names := relabel.Polarity(relabel.Labels(set), []string{"negative", "neutral", "positive"})
	names.Apply(set)
	fmt.Println(names)
	fmt.Println(set.Examples[0].Label)
	// Output:
	// 1=negative, 3=neutral, 5=positive
	// positive
}

func TestPlainLabelsAreMapped(t *testing.T) {
	// Each has the negative labels, the neutral ones and the positive ones.
	for _, groups := range []string{
		"0||1", "-1|0|1", "-1||1", "-1|0|", "-2,-1|0|1,2", "0|2|4", "0||4",
		"1,2|3|4,5", "1|3|5", "||4,5", "0.5,2.5|3|3.5,4.5", "1,4|5,6|7,10", "10,20|30|40,50",
		"1 star|3 Stars|4 stars", "一星,2星|三颗星|四星", "1分|3分|5分", "★☆☆☆☆,★★|★★★☆☆|⭐️⭐️⭐️⭐️", "1.0 out of 5 stars|3/5|",
		"差评|中评|好评", "負面|中性|積極", "NEG|Neu|pos", "Very Negative,somewhat_negative||extremely-positive",
		"很差,较差|还行|推荐,力荐", "非常不满意|一般|很满意", "Not Recommended||Recommended",
	} {
		var labels []string
		want := relabel.Map{}
		for i, group := range strings.Split(groups, "|") {
			for label := range strings.FieldsFuncSeq(group, func(r rune) bool { return r == ',' }) {
				labels, want[label] = append(labels, label), threeWay[i]
			}
		}
		if got := relabel.Polarity(labels, threeWay); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v", groups, got)
		}
	}
}

func TestDoubtfulLabelsAreNotMapped(t *testing.T) {
	for _, labels := range []string{
		"", "0", "1", "0 1 2", "1 2", "1 2 3", "1 2 3 4", "0 1 2 3 4", "0 1 2 3 4 5", "1 5 7", "-2 -1 0 1", "0 0.5 1",
		"0 1 spam", "joy anger", "NaN 5", "-Inf Inf", "negative positive",
	} {
		if got := relabel.Polarity(strings.Fields(labels), threeWay); len(got) > 0 {
			t.Errorf("%s: %v", labels, got)
		}
	}
}

func TestLabelsTakeTheModelsNames(t *testing.T) {
	for model, want := range map[string]string{
		"差评,好评":                           "1=差评, 3=neutral, 5=好评",
		"1,2,3,4,5":                       "",
		"anger,joy,neutral":               "",
		"negative,positive,very positive": "",
	} {
		if got := relabel.Polarity([]string{"5", "3", "1"}, strings.Split(model, ",")).String(); got != want {
			t.Errorf("%s: %q, want %q", model, got, want)
		}
	}
	if got := relabel.Polarity([]string{"mixed", "negative", "pos"}, threeWay).String(); got != "pos=positive" {
		t.Errorf("among other words: %s", got)
	}
}

func TestApply(t *testing.T) {
	votes := map[string]float64{"a": 1, "b": 2, "x": 4, "c": 8}
	set := &dataset.Set{
		Examples: []emotion.Example{
			{Label: "x"}, {Label: "a", Votes: votes}, {Labels: []string{"a", "x", "b", "c"}}, {Labels: []string{"x"}}, {Votes: votes}, {Label: "z"},
		},
		Positions: []dataset.Position{{Line: 1}, {Line: 2}, {Line: 3}, {Line: 4}, {Line: 5}, {Line: 6}},
	}
	want := &dataset.Set{
		Examples: []emotion.Example{
			{Label: "z", Votes: votes}, {Labels: []string{"z", "c"}}, {Votes: map[string]float64{"z": 3, "c": 8}}, {Label: "a"},
		},
		Positions: []dataset.Position{{Line: 2}, {Line: 3}, {Line: 5}, {Line: 6}},
	}
	if dropped := (relabel.Map{"a": "z", "b": "z", "z": "a", "x": relabel.Drop}).Apply(set); dropped != 2 || !reflect.DeepEqual(set, want) {
		t.Errorf("left out %d, and gave %+v", dropped, set)
	}
	if got := strings.Join(relabel.Labels(set), " "); got != "a c z" {
		t.Errorf("the labels are %s", got)
	}
}

func FuzzPolarity(f *testing.F) {
	for _, labels := range []string{"0,1", "-1,0,1", "1 star,四星,★★★☆☆", "Very Negative,好评", "10,50"} {
		f.Add(labels)
	}
	f.Fuzz(func(t *testing.T, labels string) {
		for label, name := range relabel.Polarity(strings.Split(labels, ","), []string{"neg", "neu", "pos"}) {
			if name != "neg" && name != "neu" && name != "pos" {
				t.Errorf("%q became %q, which the model lacks", label, name)
			}
		}
	})
}
