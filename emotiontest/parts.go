package emotiontest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/tokenize"
)

// host is the small network that a part is tried in.
func host() emotion.Network {
	return emotion.Network{
		Tokenizer:  tokenize.Unicode{},
		Words:      embeddings.Table{Dim: 12, Start: "random"},
		Sentence:   encoders.Pool{},
		Classifier: fusion.Softmax{},
		Precision:  "float32",
	}
}

func resolved[Part any](part *Part) check {
	return check{"options", func() (err error) {
		if *part, err = options.Resolve(*part); err == nil && any(*part) == nil {
			return errors.New("the part is nil")
		}
		return err
	}}
}

func inModel(network emotion.Network, examples ...emotion.Example) check {
	return check{"in a model", func() error { return TestFamily(network, examples...) }}
}

// The sequences that parts are given. The first is an empty text.
var spans = nn.Spans{0, 1, 2, 4, 11, 14}

// someWords returns an id for each row of spans, with repeats and the unknown word.
func someWords(words emotion.Words) []int32 {
	ids := []int32{nn.None, 1, 2, 3, 4, 5, 0, 6, 2, 7, 8, 9, 4, 10}
	for i := range ids[1:] {
		ids[i+1] %= int32(words.Vocabulary.Len())
	}
	return ids
}

// TestWordVectors checks the shape and the gradients of what the part embeds,
// the unknown word and [nn.None] included.
func TestWordVectors(part emotion.WordVectors) error {
	network := host()
	network.Words = part
	r := rig{words: part, build: func(b *emotion.Builder) ([]pass, error) {
		ids := someWords(b.Words)
		return []pass{{len(ids), b.Words.Width, func(batch *emotion.Batch) (*nn.Value, error) {
			return b.Words.Embed(batch.Graph, ids), nil
		}}}, nil
	}}
	return runChecks(resolved(&part), r.on(Examples()), inModel(network))
}

// TestSentenceEncoder checks the shapes and gradients of an encoder of words,
// with and without a condition.
func TestSentenceEncoder(part emotion.SentenceEncoder) error {
	network := host()
	network.Sentence, network.Document = part, encoders.Pool{}
	return testEncoder(part, true, network)
}

// TestTextEncoder checks the shapes and gradients of an encoder of whole texts,
// with and without a condition. Gradients are checked by finite differences, so give it a small one.
func TestTextEncoder(part emotion.TextEncoder) error {
	network, examples := host(), Examples()
	network.Tokenizer, network.Words, network.Sentence, network.Text = nil, nil, nil, part
	docs := []emotion.Document{{}, examples[0].Document, examples[1].Document, {Text: examples[2].Text, Aspect: "room"}}
	on := func(condition int) check {
		return rig{docs: docs, build: func(b *emotion.Builder) ([]pass, error) {
			text, err := part.Build(b.Sub("encoder"), condition)
			if text.Conditioned {
				network.Sources = []emotion.SideSource{fusion.User{Dim: 3}}
			}
			var conditions *nn.Param
			if condition > 0 {
				conditions = b.Param("conditions", 2, condition, nn.Uniform(1))
			}
			return []pass{{len(docs), text.Width, func(batch *emotion.Batch) (*nn.Value, error) {
				if conditions == nil {
					return text.Encode(batch, nil)
				}
				return text.Encode(batch, batch.Lookup(conditions, []int32{0, 1, 1, 0}))
			}}}, err
		}}.on(examples)
	}
	if err := runChecks(resolved(&part), on(0), on(3)); err != nil {
		return err
	}
	return runChecks(inModel(network))
}

// TestDocumentEncoder is [TestSentenceEncoder] for an encoder of sentences.
func TestDocumentEncoder(part emotion.DocumentEncoder) error {
	network := host()
	network.Document = part
	return testEncoder(part, false, network)
}

func testEncoder(part emotion.SentenceEncoder, ofWords bool, network emotion.Network) error {
	conditioned := false
	on := func(condition int) check {
		return rig{build: func(b *emotion.Builder) ([]pass, error) {
			in := emotion.Input{Width: b.Words.Width, Condition: condition, Words: ofWords}
			encoder, err := part.Build(b.Sub("encoder"), in)
			conditioned = encoder.Conditioned
			return encoderPasses(b, encoder, in), err
		}}.on(Examples())
	}
	if err := runChecks(resolved(&part), on(0), on(3)); err != nil {
		return err
	}
	if conditioned {
		network.Sources = []emotion.SideSource{fusion.User{Dim: 3}}
	}
	return runChecks(inModel(network))
}

func encoderPasses(b *emotion.Builder, encoder emotion.Encoder, in emotion.Input) []pass {
	ids := someWords(b.Words)
	var conditions *nn.Param
	if in.Condition > 0 {
		conditions = b.Param("conditions", 2, in.Condition, nn.Uniform(1))
	}
	through := func(f func(*nn.Graph, emotion.Sequences) *nn.Value) func(*emotion.Batch) (*nn.Value, error) {
		return func(batch *emotion.Batch) (*nn.Value, error) {
			s := emotion.Sequences{Vectors: b.Words.Embed(batch.Graph, ids), Spans: spans, Words: ids, Documents: spans.Len()}
			if !in.Words {
				s.Vectors, s.Words = batch.Dense(s.Vectors), nil
			} else if encoder.Enrich != nil {
				s.Vectors = encoder.Enrich(batch.Graph, s)
			}
			if conditions != nil {
				s.Condition = batch.Lookup(conditions, []int32{0, 1, 1, 0, 1})
			}
			return f(batch.Graph, s), nil
		}
	}
	passes := []pass{{spans.Len(), encoder.Width, through(encoder.Encode)}}
	if encoder.States != nil {
		passes = append(passes, pass{len(ids), encoder.Width, through(encoder.States)})
	}
	return passes
}

// TestSideSource checks the shape and gradients of a source, on documents with
// and without it. Some of the examples must have it; if none are given, they
// are [Examples].
func TestSideSource(part emotion.SideSource, examples ...emotion.Example) error {
	if len(examples) == 0 {
		examples = Examples()
	}
	var source emotion.Source
	r := rig{docs: []emotion.Document{{}}}
	r.build = func(b *emotion.Builder) (passes []pass, err error) {
		source, err = part.Build(b)
		return []pass{{len(r.docs), source.Width, source.Encode}}, err
	}
	return runChecks(
		resolved(&part),
		check{"examples", func() error {
			for _, example := range examples {
				if len(r.docs) < 4 && part.Has(&example.Document) {
					r.docs = append(r.docs, example.Document)
				}
			}
			if len(r.docs) == 1 {
				return errors.New("none has this source; pass some that do")
			}
			r.docs = append(r.docs, r.docs[1])
			r.texts, _ = part.(emotion.TextSource)
			return nil
		}},
		check{gradients, func() error { return r.run(examples) }},
		check{"in a model", func() error {
			network := host()
			network.Sources = []emotion.SideSource{part}
			network.Sentence = encoders.Conv{Width: 1, Filters: source.Width, Pool: encoders.Attention} // suits any join
			return TestFamily(network, examples...)
		}},
	)
}

// TestClassifier checks the shape and gradients of a classifier's logits and of
// its loss, for each kind of target. Build may refuse all but single labels.
func TestClassifier(part emotion.Classifier) error {
	network := host()
	network.Classifier = part
	if err := runChecks(resolved(&part)); err != nil {
		return err
	}
	for _, kind := range []emotion.Kind{emotion.SingleLabel, emotion.MultiLabel, emotion.VoteShares} {
		refused, examples := false, retarget(kind)
		r := rig{build: func(b *emotion.Builder) ([]pass, error) {
			head, err := part.Build(b, b.Words.Width)
			refused = err != nil && kind != emotion.SingleLabel
			return headPasses(b, head), err
		}}
		if err := runChecks(r.on(examples), inModel(network, examples...)); err != nil && !refused {
			return fmt.Errorf("%s: %w", kind, err)
		}
	}
	return nil
}

func headPasses(b *emotion.Builder, head emotion.Head) []pass {
	ids, weights := someWords(b.Words)[:4], []float32{1, 0.5, 0, 2}
	labels, answers := len(b.Target.Labels), slices.Concat(b.Corpus.Task.Train.Answers[:len(ids)]...)
	return []pass{{len(ids), labels, func(batch *emotion.Batch) (*nn.Value, error) {
		logits := head.Logits(batch.Graph, batch.Dense(b.Words.Embed(batch.Graph, ids)))
		if batch.Training() {
			wanted := batch.Matrix(len(ids), labels)
			copy(wanted.Data, answers)
			head.Loss(batch.Graph, logits, wanted, weights)
		}
		return logits, nil
	}}}
}
