package emotion

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/affect/affect/store"
)

func TestPrediction(t *testing.T) {
	p := must(fitted(labelled("1", "5"), Training{}).Predict(t.Context(), Document{Text: "0 1.0986123"}))
	near(t, "score", p.Scores["5"], 0.75, 1e-6)
	near(t, "rating", *p.Rating, 4, 1e-6)
	if p.Label != "5" || p.Labels != nil {
		t.Errorf("got %+v", p)
	}
	multi := fitted([]Example{{Labels: []string{"a", "b", "c"}}}, Training{})
	for text, want := range map[string][]string{"1 -1 2": {"c", "a"}, "-3 -1 -2": {"b"}, "50 60 -1": {"b", "a"}} {
		if p := must(multi.Predict(t.Context(), Document{Text: text})); !slices.Equal(p.Labels, want) || p.Label != want[0] {
			t.Errorf("logits %s gave %+v, want %v", text, p, want)
		}
	}
}

func TestBatchEqualsOneAtATime(t *testing.T) {
	model := fitted(labelled("a", "b"), Training{})
	rapid.Check(t, func(t *rapid.T) {
		docs := make([]Document, rapid.IntRange(0, 200).Draw(t, "docs"))
		for i := range docs {
			docs[i].Text = fmt.Sprint(float64(i)/100, " ", strings.Repeat("x", 1<<rapid.IntRange(0, 11).Draw(t, "length")))
			docs[i].Article = rapid.StringMatching("[ab]?").Draw(t, "article")
		}
		for i, p := range must(model.PredictBatch(context.Background(), docs)) {
			if alone := must(model.Predict(context.Background(), docs[i])); !reflect.DeepEqual(p, alone) {
				t.Fatalf("document %d: %v in a batch, %v alone", i, p, alone)
			}
		}
	})
}

func TestChunks(t *testing.T) {
	var comments, texts []Document
	for i := range 600 {
		comments = append(comments, Document{Text: "so sad", Article: strings.Repeat(fmt.Sprint(i%10), 50_000)})
		texts = append(texts, Document{Text: strings.Repeat("x", 10+i%2*5000)})
	}
	if chunks := cutChunks(comments); len(chunks) != 10 || comments[chunks[3][0]].Article != comments[chunks[3][59]].Article {
		t.Errorf("comments on 10 long articles came in %d chunks", len(chunks))
	}
	mixed := 0
	for _, chunk := range cutChunks(texts) {
		size := 0
		for _, place := range chunk {
			size += texts[place].size()
		}
		if size != len(chunk)*texts[chunk[0]].size() {
			mixed++
		}
		if size > maxChunkBytes || len(chunk) > maxChunkDocs || mixed > 1 {
			t.Fatalf("a chunk of %d documents and %d bytes; %d of mixed lengths", len(chunk), size, mixed)
		}
	}
}

func TestErrorsNameTheDocument(t *testing.T) {
	model := fitted(labelled("a", "b"), Training{})
	for _, text := range []string{"refuse", "NaN", "0 -Inf", strings.Repeat("x", MaxTextBytes+1)} {
		docs := make([]Document, 300)
		docs[217].Text = text
		if _, err := model.PredictBatch(t.Context(), docs); indexOf(err) != 217 {
			t.Errorf("%.10s in a batch: %v", text, err)
		}
		if _, err := model.Predict(t.Context(), docs[217]); err == nil || indexOf(err) >= 0 {
			t.Errorf("%.10s alone: %v", text, err)
		}
	}
}

func TestUntrainedAndCancelled(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, model := range map[error]*Trained{ErrUntrained: {}, context.Canceled: fitted(labelled("a", "b"), Training{})} {
		_, one := model.Predict(cancelled, Document{})
		_, batch := model.PredictBatch(cancelled, []Document{{}})
		if !errors.Is(one, want) || !errors.Is(batch, want) {
			t.Errorf("got %v and %v, want %v", one, batch, want)
		}
	}
}

// able is a scorer with every optional ability.
type able struct {
	echo
	logits []float32
	rows   Rows
}

func (able) Evidence(_ Document, label int) (Evidence, error) {
	return Evidence{Tokens: []Span{{Weight: float64(label)}}}, nil
}

func (able) Embed(docs []Document) (vectors [][]float32, _ error) {
	for _, doc := range docs {
		vectors = append(vectors, []float32{float32(len(doc.Text))})
	}
	return vectors, nil
}

func (a able) HeldOut() ([]float32, Rows) { return a.logits, a.rows }

func (a able) Train(context.Context, *Task) (Scorer, error) { return a, nil }

func TestOptionalAbilities(t *testing.T) {
	docs := []Document{{Text: "0 1"}, {Text: "a longer one"}}
	model := must(Fit(t.Context(), able{}, labelled("a", "b"), Training{})).(*Trained)
	if e := must(model.Explain(t.Context(), docs[0])); e.Label != "b" || e.Tokens[0].Weight != 1 {
		t.Errorf("explained as %+v", e)
	}
	if vectors := must(model.Vectors(t.Context(), docs)); fmt.Sprint(vectors) != "[[3] [12]]" {
		t.Errorf("vectors %v", vectors)
	}
	model = fitted(labelled("a", "b"), Training{})
	_, explain := model.Explain(t.Context(), docs[0])
	_, vectors := model.Vectors(t.Context(), docs)
	if !errors.Is(explain, errors.ErrUnsupported) || !errors.Is(vectors, errors.ErrUnsupported) {
		t.Errorf("got %v and %v", explain, vectors)
	}
}

func TestSaveAndRestore(t *testing.T) {
	model, saved := fitted(simulate(MultiLabel, 300, 3), Training{}), store.New()
	if err := model.Save(saved); err != nil {
		t.Fatal(err)
	}
	if restored := must(Restore(echo{}, saved)); !reflect.DeepEqual(restored, model) {
		t.Errorf("saved %+v, restored %+v", model, restored)
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(`{"kind":"single-label","labels":["1","2"]}`, `{"scale":[1,1],"shift":[0,0]}`)
	f.Add(`{"kind":"multi-label","labels":["a","b"]}`, `{"scale":[1,2],"shift":[0,1],"thresholds":[0.5,0.1]}`)
	f.Add(`{"kind":"multi-label","labels":["a","b"]}`, `{"scale":[1,2],"shift":[0,1],"thresholds":[0,0,0]}`)
	f.Add(`{"kind":"vote-shares","labels":["a","a"]}`, `{"scale":[1,1],"shift":[0,0]}`)
	f.Add(`{"kind":"vote-shares","labels":["a","b"]}`, `{"scale":[1e308,1e308],"shift":[0,0]}`)
	f.Add(`{"kind":"single-label","labels":["a","b"]}`, `{"scale":[1]}`)
	f.Add(`null`, `null`)
	f.Fuzz(func(t *testing.T, target, calibration string) {
		saved := store.New()
		saved.Put("target", []byte(target))
		saved.Put("calibration", []byte(calibration))
		model, err := Restore(echo{}, saved)
		if err != nil {
			return
		}
		p := must(model.Predict(t.Context(), Document{Text: "3 -2"}))
		if score := p.Scores[p.Label]; len(p.Scores) != len(model.Labels()) || !(score >= 0 && score <= 1) {
			t.Errorf("predicted %+v", p)
		}
	})
}

func TestConcurrentPrediction(t *testing.T) {
	model := fitted(labelled("a", "b"), Training{})
	var wait sync.WaitGroup
	for i := range 64 {
		wait.Go(func() {
			for range 50 {
				if p := must(model.Predict(t.Context(), Document{Text: fmt.Sprint("0.5 ", i%2)})); p.Label != model.Labels()[i%2] {
					t.Errorf("goroutine %d got %+v", i, p)
				}
			}
		})
	}
	wait.Wait()
}

func TestWarmPredictAllocatesOnlyItsResult(t *testing.T) {
	model := fitted(labelled("a", "b", "c"), Training{})
	n := 100.0
	for range 50 { // under the race detector, pools drop some of what they are given
		n = min(n, testing.AllocsPerRun(1, func() { must(model.Predict(t.Context(), Document{Text: "1 2"})) }))
	}
	if n > 2 {
		t.Errorf("%v allocations; a small map takes 2", n)
	}
}

func BenchmarkPredictOverhead(b *testing.B) {
	model, ctx := fitted(labelled("a", "b", "c", "d", "e", "f"), Training{}), b.Context()
	b.ReportAllocs()
	for b.Loop() {
		must(model.Predict(ctx, Document{}))
	}
}

func BenchmarkBatchOverhead(b *testing.B) {
	model, docs := fitted(labelled("a", "b", "c", "d", "e", "f"), Training{}), make([]Document, 1000)
	for b.Loop() {
		must(model.PredictBatch(b.Context(), docs))
	}
}

func TestPredictionHasTheCommandsJSONKeys(t *testing.T) {
	p := Prediction{Label: "a", Scores: map[string]float64{"a": 1}}
	if got := string(must(json.Marshal(p))); got != `{"label":"a","scores":{"a":1}}` {
		t.Error(got)
	}
}
