package transformer_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/checkpoint/checkpointtest"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/transformer"
)

var unsorted = []string{"sad", "angry", "glad"}

func (r reference) logits(text string) vector {
	activation := math.Tanh
	if r.Config.Architecture == checkpoint.DistilBERT {
		activation = func(x float64) float64 { return max(x, 0) }
	}
	pooled := r.dense("pooler.dense", r.Config.Width, r.states(r.window(r.ids(text), ""))[:1], activation)
	return r.dense("classifier", len(r.Config.Head.Labels), pooled, same)[0]
}

func TestAPublishedClassifierGivesItsOwnScores(t *testing.T) {
	docs := []emotion.Document{{Text: "What a good day!"}, {Text: "不好"}}
	for i, architecture := range checkpoint.Architectures() {
		spec := checkpointtest.Spec{Architecture: architecture, Layers: 1 + i%3, Width: 64, Labels: unsorted, MultiLabel: i == 2}
		r := reference{checkpointtest.Open(t, spec), t}
		for options, tolerance := range map[transformer.Options]float64{exact: 1e-5, {}: 0.02} {
			model := must(transformer.OpenClassifier(t.Context(), r.Name, options))
			for i, p := range must(model.PredictBatch(t.Context(), docs)) {
				want := softmax(r.logits(docs[i].Text))
				if spec.MultiLabel {
					want = each(r.logits(docs[i].Text), func(_ int, x float64) float64 { return 1 / (1 + math.Exp(-x)) })
				}
				got := each(unsorted, func(_ int, label string) float64 { return p.Scores[label] })
				if distance(got, want) > tolerance || (p.Labels != nil) != spec.MultiLabel {
					t.Errorf("%s %+v: %+v, not %v", architecture, options, p, want)
				}
			}
		}
	}
}

func TestAPublishedClassifierSavesAndGivesVectors(t *testing.T) {
	folder, docs := checkpointtest.Write(t, checkpointtest.Spec{Labels: unsorted}), []emotion.Document{{Text: "good"}}
	model := must(transformer.OpenClassifier(t.Context(), folder, transformer.Options{})).(*emotion.Trained)
	var file bytes.Buffer
	if err := registry.Save(&file, model); err != nil {
		t.Fatal(err)
	}
	got, want := must(must(registry.Load(&file)).PredictBatch(t.Context(), docs)), must(model.PredictBatch(t.Context(), docs))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("loaded, it predicts %v, not %v", got, want)
	}
	if vectors := must(model.Vectors(t.Context(), docs)); len(vectors[0]) != 32 || len(model.Missing(docs)) > 0 {
		t.Errorf("the vector is %v, and it misses %v", vectors, model.Missing(docs))
	}
}

func TestExplanationsWeighWholeWordsInEveryWindow(t *testing.T) {
	const text = "Unbearable, 很好. So so good!"
	words := []string{"Unbearable", ",", "很", "好", ".", "So", "so", "good", "!"}
	for _, window := range []int{64, 8} {
		folder := checkpointtest.Write(t, checkpointtest.Spec{Labels: unsorted, Window: window})
		model := must(transformer.OpenClassifier(t.Context(), folder, transformer.Options{}))
		e := must(model.(emotion.Explainer).Explain(t.Context(), emotion.Document{Text: text}))
		got := each(e.Tokens, func(_ int, s emotion.Span) string { return text[s.Start:s.End] })
		weightless := slices.ContainsFunc(e.Tokens, func(s emotion.Span) bool { return s.Weight == 0 })
		if !slices.Equal(got, words) || weightless || len(e.Sentences) != 2 || !strings.HasPrefix(text[e.Sentences[1].Start:], "So so") {
			t.Errorf("in windows of %d: %q, %+v", window, got, e.Evidence)
		}
	}
}

func TestAPublishedClassifierMayFindNoLabel(t *testing.T) {
	spec := checkpointtest.Spec{Labels: unsorted, MultiLabel: true}
	tensors, folder := spec.Tensors(), checkpointtest.Write(t, spec)
	copy(tensors[len(tensors)-1].Values, []float32{-9, -9, -9}) // the classifier's bias
	if err := os.WriteFile(filepath.Join(folder, "model.safetensors"), checkpointtest.Safetensors(tensors), 0o600); err != nil {
		t.Fatal(err)
	}
	model := must(transformer.OpenClassifier(t.Context(), folder, exact))
	if p := must(model.Predict(t.Context(), emotion.Document{Text: "good"})); p.Labels == nil || len(p.Labels) > 0 || p.Holds(p.Label) {
		t.Errorf("it predicts %+v", p)
	}
}

func TestAScoreIsNoClassifier(t *testing.T) {
	_, err := transformer.OpenClassifier(t.Context(), checkpointtest.Write(t, checkpointtest.Spec{Labels: []string{"score"}}), exact)
	if err == nil || !strings.Contains(err.Error(), "no regression") {
		t.Error(err)
	}
}

func TestABareEncoderIsNoClassifier(t *testing.T) {
	model, err := transformer.OpenClassifier(t.Context(), checkpointtest.Write(t, checkpointtest.Spec{}), exact)
	if model != nil || !errors.Is(err, transformer.ErrNotClassifier) {
		t.Errorf("got %v, %v", model, err)
	}
}
