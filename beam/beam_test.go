package affectbeam_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/mtime"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/ptest"

	affectbeam "github.com/affect/affect/beam"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

func TestMain(m *testing.M) { ptest.MainWithDefault(m, "prism") }

func init() {
	register.Function1x2(stamp)
	register.Function3x0(keepTagged)
	register.Function1x0(keepRejected)
	register.Function2x0(keepTally)
	register.Function2x0(keepPolarity)
	registry.Register[emotion.Tokenizer]("split", split{})
	filesystem.Register("counted", func(ctx context.Context) filesystem.Interface { return counted{local.New(ctx)} })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Prism's workers run in this process, so they can leave their results here.
var (
	mu  sync.Mutex
	got results
)

type results struct {
	tagged   map[string]affectbeam.Tagged
	rejected map[string]string
	counts   lexicon.Counts
	words    lexicon.Lexicon
	mistimed []string
}

func run(t *testing.T, p *beam.Pipeline) results {
	t.Helper()
	mu.Lock()
	got = results{map[string]affectbeam.Tagged{}, map[string]string{}, lexicon.Counts{}, lexicon.Lexicon{}, nil}
	mu.Unlock()
	ptest.RunAndValidate(t, p)
	mu.Lock()
	defer mu.Unlock()
	return got
}

func keep(do func()) { mu.Lock(); defer mu.Unlock(); do() }

func keepRejected(r affectbeam.Rejected)     { keep(func() { got.rejected[r.Document.ID] += r.Reason }) }
func keepTally(word string, t lexicon.Tally) { keep(func() { got.counts[word] = t }) }
func keepPolarity(word string, p float64)    { keep(func() { got.words[word] = p }) }

func keepTagged(w beam.Window, at beam.EventTime, t affectbeam.Tagged) {
	keep(func() {
		_, twice := got.tagged[t.Document.ID]
		span, timed := w.(window.IntervalWindow)
		if twice || at != mtime.FromTime(t.Document.Time) || timed && (at < span.Start || at >= span.End) {
			got.mistimed = append(got.mistimed, t.Document.ID)
		}
		got.tagged[t.Document.ID] = t
	})
}

func stamp(doc emotion.Document) (beam.EventTime, emotion.Document) {
	return mtime.FromTime(doc.Time), doc
}

// counted is the local file system under counted://, and counts what it opens.
type counted struct{ filesystem.Interface }

var opened atomic.Int64

func (c counted) OpenRead(ctx context.Context, path string) (io.ReadCloser, error) {
	opened.Add(1)
	return c.Interface.OpenRead(ctx, strings.TrimPrefix(path, "counted://"))
}

// split is a plugin's tokenizer, with an option that must reach the workers.
type split struct {
	At string `yaml:"at"`
}

func (s split) Tokenize(text string, into *emotion.Tokens) error {
	for word := range strings.SplitSeq(text, s.At) {
		into.Add(word, 0, len(text))
	}
	into.EndSentence()
	return nil
}

func reviews(n int) (docs []emotion.Document, examples []emotion.Example) {
	for i := range n {
		label, words := "positive", []string{"good", "lovely", "not bad", "很 满意", "roomy", "宽敞"}
		if i%3 == 0 {
			label, words = "negative", []string{"bad", "rude", "not good", "太 差", "damp"}
		}
		doc := emotion.Document{
			ID:   fmt.Sprint(i),
			Text: fmt.Sprintf("room%d was %s and %s", i%11, words[i/3%len(words)], words[i/7%len(words)]),
			Time: time.Unix(int64(1e9+i), 0).UTC(),
		}
		docs, examples = append(docs, doc), append(examples, emotion.Example{Document: doc, Label: label})
	}
	return docs, examples
}

// shards makes a collection that reaches the next step in several bundles.
func shards(s beam.Scope, docs []emotion.Document) beam.PCollection {
	var parts []beam.PCollection
	for part := range slices.Chunk(docs, 300) {
		parts = append(parts, beam.CreateList(s, part))
	}
	return beam.Flatten(s, parts...)
}

func TestTagEqualsOneMachine(t *testing.T) {
	docs, examples := reviews(700)
	path := filepath.Join(t.TempDir(), "m.affect")
	bad := slices.Insert(slices.Clone(docs), 100, emotion.Document{ID: "bad", Votes: map[string]float64{"joy": math.NaN()}, Time: docs[0].Time})
	// The second model replaces the first at its path, and must be the one used.
	for i, windows := range []*window.Fn{window.NewGlobalWindows(), window.NewFixedWindows(time.Minute)} {
		model := must(must(registry.Preset("ngram")).Fit(t.Context(), examples[:100*(i+1)], emotion.Training{}))
		if err := registry.SaveFile(path, model); err != nil {
			t.Fatal(err)
		}
		opened.Store(0)
		p, s := beam.NewPipelineWithRoot()
		tagged, rejected := affectbeam.Tag(s, "counted://"+path, beam.WindowInto(s, windows, beam.ParDo(s, stamp, shards(s, bad))))
		beam.ParDo0(s, keepTagged, beam.Reshuffle(s, tagged)) // through the coder
		beam.ParDo0(s, keepRejected, rejected)
		got := run(t, p)

		for i, want := range must(model.PredictBatch(t.Context(), docs)) {
			one := got.tagged[docs[i].ID]
			if one.Document.Text != docs[i].Text || one.Prediction.Label != want.Label || !maps.Equal(one.Prediction.Scores, want.Scores) {
				t.Fatalf("%v: got %+v, want %+v", windows, one, want)
			}
		}
		if len(got.tagged) != len(docs) || len(got.rejected) != 1 || !strings.Contains(got.rejected["bad"], "votes") {
			t.Errorf("%v: tagged %d of %d, and rejected %v", windows, len(got.tagged), len(docs), got.rejected)
		}
		if got.mistimed != nil || opened.Load() != 1 {
			t.Errorf("%v: loaded the model %d times; repeated or mistimed %v", windows, opened.Load(), got.mistimed)
		}
	}
}

func TestMissingModelFailsThePipeline(t *testing.T) {
	p, s := beam.NewPipelineWithRoot()
	affectbeam.Tag(s, filepath.Join(t.TempDir(), "none.affect"), beam.Create(s, emotion.Document{Text: "a"}))
	if err := ptest.Run(p); err == nil || !strings.Contains(err.Error(), "none.affect") {
		t.Errorf("got %v, want an error that names the file", err)
	}
}

func TestLexiconEqualsOneMachine(t *testing.T) {
	docs, _ := reviews(700)
	texts := func(yield func(string, error) bool) {
		for _, doc := range docs {
			if !yield(doc.Text, nil) {
				return
			}
		}
	}
	for _, pmi := range []lexicon.PMI{
		{Tokenizer: tokenize.Unicode{}},
		{Tokenizer: split{At: " "}, Scope: "window", Window: 2, Positive: []string{"roomy"}, Rules: lexicon.Rules{}},
	} {
		p, s := beam.NewPipelineWithRoot()
		bad := emotion.Document{ID: "bad", Votes: map[string]float64{"joy": -1}}
		counts, rejected, err := affectbeam.Count(s, pmi, shards(s, append(slices.Clone(docs), bad)))
		if err != nil {
			t.Fatal(err)
		}
		beam.ParDo0(s, keepTally, counts)
		beam.ParDo0(s, keepRejected, rejected)
		beam.ParDo0(s, keepPolarity, must(affectbeam.Lexicon(s, pmi, counts)))
		got := run(t, p)
		if want := must(pmi.Count(t.Context(), texts)); !reflect.DeepEqual(got.counts, want) || len(got.rejected) != 1 {
			t.Errorf("got %v and rejected %v, want %v", got.counts, got.rejected, want)
		}
		if want := must(pmi.Build(t.Context(), texts)); !maps.Equal(got.words, want) {
			t.Errorf("got %v, want %v", got.words, want)
		}
	}
}

func TestNoTextReportsTheSeeds(t *testing.T) {
	p, s := beam.NewPipelineWithRoot()
	pmi := lexicon.PMI{Tokenizer: tokenize.Unicode{}}
	counts, _, err := affectbeam.Count(s, pmi, beam.Create(s, emotion.Document{}))
	must(affectbeam.Lexicon(s, pmi, must(counts, err)))
	if err := ptest.Run(p); err == nil || !strings.Contains(err.Error(), "none of the positive seeds") {
		t.Errorf("got %v, want an error about the seeds", err)
	}
}

func TestCountRefusesWhatShardsCannotShare(t *testing.T) {
	_, s := beam.NewPipelineWithRoot()
	docs := beam.Create(s, emotion.Document{})
	for _, pmi := range []lexicon.PMI{{}, {Tokenizer: tokenize.Words{}}, {Tokenizer: struct{ split }{}}, {Tokenizer: tokenize.Unicode{}, Scope: "page"}} {
		if _, _, err := affectbeam.Count(s, pmi, docs); err == nil {
			t.Errorf("took %+v", pmi)
		}
	}
	if _, _, err := affectbeam.Count(s, lexicon.PMI{Tokenizer: tokenize.Unicode{}}, beam.WindowInto(s, window.NewFixedWindows(time.Minute), docs)); err == nil {
		t.Error("took windowed documents")
	}
}
