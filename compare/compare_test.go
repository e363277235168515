package compare_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/affect/affect/compare"
	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

// letter answers with the letter at its place in a text.
type letter struct {
	emotion.Model
	place int
}

func (letter) Labels() []string { return []string{"a", "b", "c"} }

func (l letter) PredictBatch(_ context.Context, docs []emotion.Document) (all []emotion.Prediction, _ error) {
	for _, doc := range docs {
		label := doc.Text[l.place : l.place+1]
		all = append(all, emotion.Prediction{Label: label, Scores: map[string]float64{label: 1}})
	}
	return all, nil
}

func pair(t *testing.T, set *dataset.Set) (first, second *compare.Entry) {
	t.Helper()
	var entries [2]*compare.Entry
	for place := range entries {
		var err error
		if entries[place], err = compare.Model(t.Context(), fmt.Sprint("m", place), letter{place: place}, set); err != nil {
			t.Fatal(err)
		}
	}
	if err := compare.Pair(entries[:]...); err != nil {
		t.Fatal(err)
	}
	return entries[0], entries[1]
}

// The intervals should be as wide as the leads vary from one draw of rows to another.
func TestIntervalsMatchTheSpreadOfRepeats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	often := func(label string, share float64) string {
		if random.Float64() < share {
			return label
		}
		return string("aaaabbc"[random.IntN(7)])
	}
	var leads, halves [2][]float64
	for range 400 {
		set := new(dataset.Set)
		for range 400 {
			right := often("", 0)
			shared := often(right, 0.7) // the two models make many of the same mistakes
			set.Examples = append(set.Examples, emotion.Example{Text: often(shared, 0.8) + often(shared, 0.95), Label: right})
		}
		_, second := pair(t, set)
		for i, d := range []compare.Difference{second.Lead.Accuracy, second.Lead.MacroF1} {
			leads[i], halves[i] = append(leads[i], d.Value), append(halves[i], (d.High-d.Low)/2)
		}
	}
	for i := range leads {
		if got, want := stat.Mean(halves[i], nil), 1.96*stat.StdDev(leads[i], nil); math.Abs(got/want-1) > 0.1 || stat.Mean(leads[i], nil) < 0.03 {
			t.Errorf("metric %d: the interval is ±%.4f, and the leads vary by ±%.4f", i, got, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for content, want := range map[string]string{
		"id,text,label\n1,aa,a\n2,ab,b\n3,cc,b\n":        "source,id,label,wrong: m0,wrong: m1,text|a.csv:3,2,b,a,,ab|a.csv:4,3,b,c,c,cc",
		"text,votes.a,votes.b\nab,2,2\nab,0,0\nab,3,1\n": "source,label,wrong: m0,wrong: m1,text|a.csv:4,a,,b,ab",
		"text,labels\naa,a\nab,b;a\n":                    "source,label,wrong: m0,wrong: m1,text|a.csv:3,a;b,a,b,ab",
	} {
		set, err := dataset.ReadFrom(t.Context(), strings.NewReader(content), "a.csv", dataset.Options{})
		if err != nil {
			t.Fatal(err)
		}
		first, second := pair(t, set)
		var out strings.Builder
		err = compare.WriteMistakes(&out, export.Options{Format: export.CSV, Terminal: true}, first, second)
		if got := strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", "|"); err != nil || got != want {
			t.Errorf("%q gives %q, %v", content, got, err)
		}
		if lead := second.Lead.Accuracy; lead.Low > 0 || lead.High < 0 {
			t.Errorf("%q: so few rows give the sure lead %v", content, lead)
		}
	}
}

func TestALearnerHasASizeAndASpeed(t *testing.T) {
	set := new(dataset.Set)
	for i := range 40 {
		set.Examples = append(set.Examples, emotion.Example{Text: fmt.Sprint([]string{"good ", "bad "}[i%2], i), Label: fmt.Sprint("l", i%2)})
	}
	e, err := compare.Learner(t.Context(), "ngram", linear.NGram{}, set, 2, emotion.Training{})
	if err != nil || e.Accuracy != 1 || e.Bytes < 100 || e.RowsPerSecond <= 0 || e.Predictions[1].Label != "l1" {
		t.Errorf("%+v, %v", e, err)
	}
}
