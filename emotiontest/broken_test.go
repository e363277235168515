package emotiontest

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

// Each of these parts is sound, but for the fault that it is given.
type (
	faultyTokenizer  struct{ Fault string }
	faultyWords      struct{ Fault string }
	faultyEncoder    struct{ Fault string }
	faultySource     struct{ Fault string }
	faultyClassifier struct{ Fault string }
	unregistered     struct{ encoders.Pool }
)

func init() {
	registry.Register[emotion.Tokenizer]("faulty", faultyTokenizer{})
	registry.Register[emotion.WordVectors]("faulty", faultyWords{})
	registry.Register[emotion.SentenceEncoder]("faulty", faultyEncoder{})
	registry.Register[emotion.DocumentEncoder]("faulty", faultyEncoder{})
	registry.Register[emotion.SideSource]("faulty", faultySource{})
	registry.Register[emotion.Classifier]("faulty", faultyClassifier{})
}

var calls atomic.Int32

func (f faultyTokenizer) Tokenize(text string, into *emotion.Tokens) error {
	switch f.Fault {
	case "resets":
		into.Reset()
	case "bad span":
		into.Add("x", 0, len(text)+1)
	case "open sentence":
		into.Add("x", 0, len(text))
		return nil
	case "empty":
		_ = text[0]
	case "moody":
		text = text[:len(text)/int(1+calls.Add(1)%3)]
	}
	return tokenize.Whitespace{}.Tokenize(text, into)
}

// detached copies x, and so loses its gradient.
func detached(g *nn.Graph, x *nn.Value) *nn.Value { return g.Wrap(g.Dense(x).Data()) }

func (f faultyWords) Build(b *emotion.Builder) (emotion.Words, error) {
	vectors := b.Param("vectors", 3, 4, nn.Uniform(1))
	return emotion.Words{Vocabulary: emotion.NewVocabulary([]string{"", "good", "bad"}), Width: 4, Embed: func(g *nn.Graph, ids []int32) *nn.Value {
		if f.Fault == "no gradient" {
			return detached(g, g.Lookup(vectors, ids))
		}
		return g.Lookup(vectors, ids)
	}}, nil
}

func (f faultyEncoder) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	factor := float32(1)
	if f.Fault == "unsaved state" && b.Corpus != nil {
		factor = 2
	}
	var busy atomic.Int32
	return emotion.Encoder{Width: in.Width, Encode: func(g *nn.Graph, s emotion.Sequences) *nn.Value {
		y := g.Scale(g.Mean(s.Vectors, s.Spans), factor)
		switch f.Fault {
		case "no gradient":
			return g.Add(y, detached(g, y))
		case "no condition gradient":
			if s.Condition != nil {
				return g.Scale(y, 1+s.Condition.Row(0)[0])
			}
		case "shape":
			return g.Concat(y, y)
		case "fast path":
			if !g.Recording() {
				return g.Scale(y, 2)
			}
		case "sees the batch":
			return g.Scale(y, 1/float32(s.Spans.Len()))
		case "shared scratch":
			if !g.Recording() {
				defer busy.Add(-1)
				users := busy.Add(1)
				time.Sleep(2 * time.Millisecond)
				return g.Scale(y, float32(users))
			}
		}
		return y
	}}, nil
}

func (f faultySource) Has(doc *emotion.Document) bool { return f.Fault != "absent" && doc.User != "" }

func (f faultySource) Build(b *emotion.Builder) (emotion.Source, error) {
	if b.Corpus != nil {
		b.Store.Put("column", []int32{1})
		if f.Fault == "unseeded" {
			b.Store.Put("salt", []int32{calls.Add(1)})
		}
	}
	column, err := b.Store.Get[int32]("column", 1)
	if err != nil || f.Fault != "trusting" && uint32(column[0]) > 1 {
		return emotion.Source{}, errors.New("bad column")
	}
	return emotion.Source{Width: 2, Join: emotion.Product, Encode: func(batch *emotion.Batch) (*nn.Value, error) {
		y := batch.Zeros(len(batch.Docs), 2)
		for i, doc := range batch.Docs {
			if f.Has(&doc) || f.Fault == "needs it" {
				y.Row(i)[column[0]] = float32(doc.User[0]) / 100
			}
		}
		return y, nil
	}}, nil
}

func (f faultyClassifier) Build(b *emotion.Builder, width int) (emotion.Head, error) {
	head, err := fusion.Softmax{}.Build(b, width)
	switch multi := b.Target.Kind == emotion.MultiLabel; {
	case multi && f.Fault == "":
		return head, errors.New("refusing a kind of target is no fault")
	case multi && f.Fault == "loss":
		head.Loss = func(g *nn.Graph, logits *nn.Value, _ nn.Matrix, _ []float32) { g.AddLoss(float64(logits.Row(1)[0])) }
	}
	return head, err
}

func TestFaultsAreCaught(t *testing.T) {
	tests := map[string]func(fault string) error{
		"tokenizer":  func(f string) error { return TestTokenizer(faultyTokenizer{f}) },
		"words":      func(f string) error { return TestWordVectors(faultyWords{f}) },
		"sentence":   func(f string) error { return TestSentenceEncoder(faultyEncoder{f}) },
		"document":   func(f string) error { return TestDocumentEncoder(faultyEncoder{f}) },
		"source":     func(f string) error { return TestSideSource(faultySource{f}) },
		"classifier": func(f string) error { return TestClassifier(faultyClassifier{f}) },
	}
	for kind, test := range tests {
		if err := test(""); err != nil {
			t.Errorf("%s with no fault: %v", kind, err)
		}
	}
	for _, c := range []struct{ kind, fault, want string }{
		{"tokenizer", "resets", "must append"},
		{"tokenizer", "bad span", "has the span"},
		{"tokenizer", "open sentence", "not ended"},
		{"tokenizer", "empty", "tokens: panic"},
		{"tokenizer", "moody", "cut otherwise"},
		{"words", "no gradient", "recorded gradient"},
		{"sentence", "no gradient", "recorded gradient"},
		{"document", "no gradient", "recorded gradient"},
		{"sentence", "no condition gradient", "part.conditions["},
		{"sentence", "shape", "gave 5×24 numbers, not 5×12"},
		{"sentence", "fast path", "predicts otherwise"},
		{"sentence", "unsaved state", "save and load"},
		{"document", "sees the batch", "alone equals batched"},
		{"document", "shared scratch", "concurrent use"},
		{"source", "absent", "none has this source"},
		{"source", "needs it", "panic"},
		{"source", "trusting", "damaged state: with scorer.sources.0.column too large"},
		{"source", "unseeded", "same seed"},
		{"classifier", "loss", "multi-label: shapes and gradients"},
	} {
		if err := tests[c.kind](c.fault); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s, %s: got %.300v, want %q", c.kind, c.fault, err, c.want)
		}
	}
	if err := TestSentenceEncoder(unregistered{}); err == nil || !strings.Contains(err.Error(), "call registry.Register") {
		t.Errorf("unregistered: got %v", err)
	}
	if TestClassifier(nil) == nil || TestFamily(nil) == nil {
		t.Error("nil passes")
	}
}
