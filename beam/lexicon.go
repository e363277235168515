package affectbeam

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

func init() {
	register.DoFn4x1[context.Context, emotion.Document, func(string, lexicon.Tally), func(Rejected), error](&countFn{})
	register.DoFn3x1[int, func(*wordTally) bool, func(string, float64), error](&lexiconFn{})
	register.Function2x1(addTallies)
	register.Function2x2(gatherTally)
	register.Emitter1[Rejected]()
	register.Emitter2[string, lexicon.Tally]()
	register.Emitter2[string, float64]()
	register.Iter1[wordTally]()
}

// Count counts the co-occurrences of words and seeds in the Text of each
// [emotion.Document] of docs, which must be in the global window. It returns a
// collection of KV<string, [lexicon.Tally]> with one pair for each word, and one
// of [Rejected].
//
// The tokenizer of pmi must be a registered one, and not "words", which each
// shard would settle differently; [lexicon.PMI.Choose] settles it on a sample.
func Count(s beam.Scope, pmi lexicon.PMI, docs beam.PCollection) (counts, rejected beam.PCollection, err error) {
	if !isGlobal(docs) {
		return counts, rejected, errors.New("counting needs documents in the global window")
	}
	packed, err := pack(pmi)
	if err != nil {
		return counts, rejected, err
	}
	s = s.Scope("affect.Count")
	partial, rejected := beam.ParDo2(s, &countFn{PMI: packed}, docs)
	return beam.CombinePerKey(s, addTallies, partial), rejected, nil
}

func addTallies(a, b lexicon.Tally) lexicon.Tally { return a.Plus(b) }

// countFn counts a batch at a time, so that it emits a common word seldom.
type countFn struct {
	PMI packedPMI

	pmi   lexicon.PMI
	texts []string
	bytes int
}

func (f *countFn) Setup() (err error) {
	f.pmi, err = f.PMI.unpack()
	return err
}

func (f *countFn) ProcessElement(ctx context.Context, doc emotion.Document, emit func(string, lexicon.Tally), rejected func(Rejected)) error {
	const maxTexts, maxBytes = 20_000, 8 << 20
	if err := doc.Validate(); err != nil {
		rejected(Rejected{doc, err.Error()})
		return nil //nolint:nilerr // a bad row goes to the second output, and the job goes on
	}
	f.texts, f.bytes = append(f.texts, doc.Text), f.bytes+len(doc.Text)
	if len(f.texts) < maxTexts && f.bytes < maxBytes {
		return nil
	}
	return f.FinishBundle(ctx, emit, rejected)
}

func (f *countFn) FinishBundle(ctx context.Context, emit func(string, lexicon.Tally), _ func(Rejected)) error {
	texts := f.texts
	f.texts, f.bytes = nil, 0
	counts, err := f.pmi.Count(emotion.WithWorkers(ctx, 1), func(yield func(string, error) bool) {
		for _, text := range texts {
			if !yield(text, nil) {
				return
			}
		}
	})
	for word, tally := range counts {
		emit(word, tally)
	}
	return err
}

// Lexicon turns the counts from [Count], made with the same options, into a
// collection of KV<string, float64>: words and their polarities. One worker
// holds the vocabulary for this step.
func Lexicon(s beam.Scope, pmi lexicon.PMI, counts beam.PCollection) (beam.PCollection, error) {
	packed, err := pack(pmi)
	if err != nil {
		return beam.PCollection{}, err
	}
	s = s.Scope("affect.Lexicon")
	// The blank makes the step run, and report the missing seeds, on no counts at all.
	blank := beam.AddFixedKey(s, beam.Create(s, wordTally{}))
	all := beam.Flatten(s, blank, beam.ParDo(s, gatherTally, counts))
	return beam.ParDo(s, &lexiconFn{packed}, beam.GroupByKey(s, all)), nil
}

type wordTally struct {
	Word  string
	Tally lexicon.Tally
}

func gatherTally(word string, tally lexicon.Tally) (int, wordTally) { return 0, wordTally{word, tally} }

type lexiconFn struct{ PMI packedPMI }

func (f *lexiconFn) ProcessElement(_ int, next func(*wordTally) bool, emit func(string, float64)) error {
	pmi, err := f.PMI.unpack()
	if err != nil {
		return err
	}
	counts := lexicon.Counts{}
	for one := (wordTally{}); next(&one); {
		if one.Word != "" {
			counts[one.Word] = counts[one.Word].Plus(one.Tally)
		}
	}
	words, err := pmi.Lexicon(counts)
	for word, polarity := range words {
		emit(word, polarity)
	}
	return err
}

// packedPMI is a PMI's options in a form that Beam can send to its workers.
type packedPMI struct {
	Tokenizer                 string // its registered name
	TokenizerOptions, Options []byte // JSON
}

// keepNil tells seeds and rules that are left to their defaults from empty ones.
var keepNil = json.JoinOptions(json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true))

func pack(pmi lexicon.PMI) (packedPMI, error) {
	if _, unsettled := pmi.Tokenizer.(tokenize.Words); unsettled || pmi.Tokenizer == nil {
		return packedPMI{}, errors.New("name one tokenizer for all shards, such as unicode, whitespace, jieba or gse")
	}
	if _, err := pmi.Count(context.Background(), func(func(string, error) bool) {}); err != nil {
		return packedPMI{}, err // bad options fail here rather than on the cluster
	}
	for name, tokenizer := range registry.Registered[emotion.Tokenizer]() {
		if reflect.TypeOf(tokenizer) == reflect.TypeOf(pmi.Tokenizer) {
			tokenizerOptions, tokenizerErr := json.Marshal(pmi.Tokenizer, keepNil)
			pmi.Tokenizer = nil // JSON cannot fill an interface
			options, err := json.Marshal(pmi, keepNil)
			return packedPMI{name, tokenizerOptions, options}, cmp.Or(tokenizerErr, err)
		}
	}
	return packedPMI{}, fmt.Errorf("the tokenizer %T is not registered", pmi.Tokenizer)
}

func (p packedPMI) unpack() (lexicon.PMI, error) {
	blank, ok := registry.Registered[emotion.Tokenizer]()[p.Tokenizer]
	if !ok {
		return lexicon.PMI{}, fmt.Errorf("the worker has no tokenizer %q", p.Tokenizer)
	}
	tokenizer := reflect.New(reflect.TypeOf(blank))
	var pmi lexicon.PMI
	err := cmp.Or(json.Unmarshal(p.Options, &pmi), json.Unmarshal(p.TokenizerOptions, tokenizer.Interface()))
	pmi.Tokenizer = tokenizer.Elem().Interface().(emotion.Tokenizer)
	return pmi, err
}
