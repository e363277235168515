package transformer_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/checkpoint/checkpointtest"
	"github.com/affect/affect/checkpoint/tokenizer"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/transformer"
)

var exact = transformer.Options{Exact: true}

func (r reference) ids(text string) []int32 {
	var tokens tokenizer.Tokens
	r.Tokenizer.Append(&tokens, text)
	return tokens.IDs
}

// window frames some ids of a text, and an aspect unless that is empty.
func (r reference) window(text []int32, aspect string) (ids []int32, second int) {
	frame := r.Tokenizer.Frame()
	if ids = append([]int32{frame.Start}, text...); aspect != "" {
		ids, second = slices.Concat(ids, frame.Between, r.ids(aspect)), len(r.ids(aspect))+1
	}
	return append(ids, frame.End), second
}

// vector is the mean state of a window: with an aspect, of the tokens there and at these places of the text.
func (r reference) vector(text []int32, aspect string, mentions ...int) vector {
	ids, second := r.window(text, aspect)
	states := r.states(ids, second)
	if aspect == "" {
		return mean(states...)
	}
	pooled := slices.Clone(states[len(ids)-second : len(ids)-1])
	for _, at := range mentions {
		pooled = append(pooled, states[1+at])
	}
	return mean(pooled...)
}

func TestAnAspectsVectorIsThatOfItsMentions(t *testing.T) {
	r := reference{checkpointtest.Open(t, checkpointtest.Spec{}), t}
	e := must(transformer.OpenEmbedder(t.Context(), r.Name, exact))
	for _, c := range []struct {
		text, aspect string
		mentions     []int
	}{
		{"a b c B", "b", []int{1, 3}},
		{"a b c b", "b c", []int{1, 2}},
		{"很好很", "好", []int{1}},
		{"ab c", "a", nil},
		{"", "a", nil},
	} {
		got := must(e.Vectors(t.Context(), []emotion.Document{{Text: c.text, Aspect: c.aspect}}))
		if d := distance(got[0], r.vector(r.ids(c.text), c.aspect, c.mentions...)); d > 1e-4 {
			t.Errorf("%q in %q: off by %g", c.aspect, c.text, d)
		}
	}
}

func TestVectorsAreTheMeanOfTheLastStates(t *testing.T) {
	docs := []emotion.Document{{Text: "The room was good, 很好!"}, {}, {Text: "good food, bad wine", Aspect: "room"}}
	for _, architecture := range checkpoint.Architectures() {
		r := reference{checkpointtest.Open(t, checkpointtest.Spec{Architecture: architecture, Width: 64, Inner: 80}), t}
		for options, tolerance := range map[transformer.Options]float64{exact: 1e-4, {}: 0.08} {
			e := must(transformer.OpenEmbedder(t.Context(), r.Name, options))
			for i, got := range must(e.Vectors(t.Context(), docs)) {
				ids, _ := r.window(r.ids(docs[i].Text), docs[i].Aspect)
				if tokens := e.Tokens(docs[i]); !slices.Equal(tokens, ids) {
					t.Errorf("%s, text %d: the tokens are %v, not %v", architecture, i, tokens, ids)
				}
				if d := distance(got, r.vector(r.ids(docs[i].Text), docs[i].Aspect)); d > tolerance {
					t.Errorf("%s %+v, text %d: off by %g", architecture, options, i, d)
				}
			}
		}
	}
}

func TestLongTextsAreReadInEqualWindows(t *testing.T) {
	r := reference{checkpointtest.Open(t, checkpointtest.Spec{Window: 16}), t}
	e := must(transformer.OpenEmbedder(t.Context(), r.Name, exact))
	const text = "a b c d e f g h i j k l m n o p q r s t u v w x"
	for aspect, size := range map[string]int{"": 12, "i j": 8} {
		var windows []vector
		for ids := range slices.Chunk(r.ids(text), size) {
			var mentions []int
			if len(windows) == 1 {
				mentions = []int{0, 1}
			}
			windows = append(windows, r.vector(ids, aspect, mentions...))
		}
		got := must(e.Vectors(t.Context(), []emotion.Document{{Text: text, Aspect: aspect}}))
		if d := distance(got[0], mean(windows...)); d > 1e-4 {
			t.Errorf("with the aspect %q: off by %g", aspect, d)
		}
	}
	if _, err := e.Vectors(t.Context(), []emotion.Document{{Text: text, Aspect: text}}); err != nil {
		t.Errorf("an aspect longer than the window: %v", err)
	}
}

func TestAVectorDoesNotDependOnItsBatch(t *testing.T) {
	e := must(transformer.OpenEmbedder(t.Context(), checkpointtest.Write(t, checkpointtest.Spec{Width: 64}), transformer.Options{}))
	var docs []emotion.Document
	for i := range 40 {
		docs = append(docs, emotion.Document{Text: strings.Repeat("so good ", i)})
	}
	for i, batched := range must(e.Vectors(t.Context(), docs)) {
		if alone := must(e.Vectors(t.Context(), docs[i:i+1])); !slices.Equal(alone[0], batched) {
			t.Fatalf("text %d differs alone", i)
		}
	}
}

func TestEmbedderErrors(t *testing.T) {
	folder := checkpointtest.Write(t, checkpointtest.Spec{})
	e := must(transformer.OpenEmbedder(t.Context(), folder, exact))
	_, err := e.Vectors(t.Context(), []emotion.Document{{}, {Text: strings.Repeat("a", emotion.MaxTextBytes+1)}})
	if bad, ok := errors.AsType[*emotion.DocumentError](err); !ok || bad.Index != 1 {
		t.Errorf("a text past the limit: %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Vectors(ended, make([]emotion.Document, 3)); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context: %v", err)
	}
	if _, err := transformer.OpenEmbedder(t.Context(), t.TempDir(), exact); err == nil || !strings.Contains(err.Error(), "config.json") {
		t.Errorf("an empty folder: %v", err)
	}
}

func TestAWindowIsAsWideAsTheCheckpoints(t *testing.T) {
	folder := checkpointtest.Write(t, checkpointtest.Spec{Layers: 1, Window: 1024})
	half := strings.Repeat("a b ", 200)
	v := must(must(transformer.OpenEmbedder(t.Context(), folder, exact)).Vectors(t.Context(), []emotion.Document{{Text: half}, {Text: half + half}}))
	if slices.Equal(v[0], v[1]) {
		t.Error("a text that fits was read in two windows")
	}
}

// ending is a context that is cancelled just after it is first asked.
type ending struct {
	context.Context
	cancel func()
}

func (e ending) Err() error {
	defer e.cancel()
	return e.Context.Err()
}

func TestEmbeddingStopsWithinAText(t *testing.T) {
	embedder := must(transformer.OpenEmbedder(t.Context(), checkpointtest.Write(t, checkpointtest.Spec{}), exact))
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := embedder.Vectors(ending{ctx, cancel}, []emotion.Document{{Text: "good day"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("it returns %v", err)
	}
}
