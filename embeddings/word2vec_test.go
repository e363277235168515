package embeddings

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
)

const topicCount = 8

// topicCorpus has sentences that each keep to one topic. Word i has the topic
// i % topicCount, and the first words are the commonest.
func topicCorpus(t testing.TB, words, sentences, length int) *Corpus {
	names := make([]string, words)
	for i := range names {
		names[i] = fmt.Sprintf("%d-%d", i%topicCount, i)
	}
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 2, uint64(words/topicCount-1))
	corpus := &Corpus{}
	t.Cleanup(func() { _ = corpus.Close() })
	err := corpus.AddSentences(names, func(yield func([]int32) bool) {
		sentence := make([]int32, length)
		for range sentences {
			topic := random.Int32N(topicCount)
			for i := range sentence {
				sentence[i] = topic + topicCount*int32(zipf.Uint64())
			}
			if !yield(sentence) {
				return
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func train(t testing.TB, w Word2Vec, corpus *Corpus, training emotion.Training) *Vectors {
	t.Helper()
	v, err := w.Train(t.Context(), corpus, training)
	if err != nil {
		t.Fatalf("%+v: %v", w, err)
	}
	return v
}

// checkTopics wants neighbors to share a topic, and no vector to have blown up.
func checkTopics(t *testing.T, w Word2Vec, v *Vectors) {
	t.Helper()
	right := 0
	for _, word := range v.Vocabulary.Words() {
		if nearest, _ := v.Similar(word, 1); nearest[0].Word[0] == word[0] {
			right++
		}
	}
	if largest := max(slices.Max(v.Data), -slices.Min(v.Data)); right < v.Len()*95/100 || largest > 10 {
		t.Errorf("%+v: %d of %d neighbors are right, and the largest number is %g", w, right, v.Len(), largest)
	}
}

func TestWord2VecFindsTopics(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	corpus := topicCorpus(t, 160, 2000, 8)
	for _, w := range []Word2Vec{
		{Dim: 20},
		{Dim: 20, Method: CBOW},
		{Dim: 7, Negatives: 1, Window: 1, Sample: 1, Epochs: 5},
		{Dim: 33, Negatives: 14, Method: CBOW},
	} {
		checkTopics(t, w, train(t, w, corpus, emotion.Training{}))
	}
}

func TestWideWindowsOverFewWordsAreStable(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	corpus := topicCorpus(t, 32, 60, 250)
	for _, method := range []string{SkipGram, CBOW} {
		w := Word2Vec{Method: method, Dim: 16, Window: 100, Sample: 1, Epochs: 2}
		checkTopics(t, w, train(t, w, corpus, emotion.Training{}))
	}
}

func TestRunsOfOneWordAreStable(t *testing.T) {
	var corpus Corpus
	var sentence []int32
	for run := range int32(80) {
		sentence = append(sentence, slices.Repeat([]int32{run % 3}, 300)...)
	}
	if err := corpus.AddSentences([]string{"ha", "!", "哈"}, slices.Values([][]int32{sentence})); err != nil {
		t.Fatal(err)
	}
	if v := train(t, Word2Vec{Dim: 16, Sample: 1, Epochs: 2}, &corpus, emotion.Training{}); slices.Max(v.Data) > 10 {
		t.Errorf("the vectors blew up: %v", v.Data)
	}
}

func TestSeedGivesTheSameVectorsAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	corpus := topicCorpus(t, 160, 32*blockSize/9, 8)
	w := Word2Vec{Dim: 8, Method: CBOW, Epochs: 9, Sample: 1e-4}
	mostShards, done := 0, 0
	one := train(t, w, corpus, emotion.Training{Threads: 1, Progress: func(p emotion.Progress) {
		mostShards, done = max(mostShards, p.Done-done), p.Done
	}})
	if mostShards < 4 {
		t.Fatalf("the corpus is too small to test merging: %d shards", mostShards)
	}
	checkTopics(t, w, one)
	if !equal(one, train(t, w, corpus, emotion.Training{Threads: 3})) {
		t.Error("three threads gave other vectors than one")
	}
	w.Epochs = 1
	if equal(train(t, w, corpus, emotion.Training{Seed: 1}), train(t, w, corpus, emotion.Training{Seed: 2})) {
		t.Error("the seed has no effect")
	}
}

func TestMergeAddsUnrelatedChangesAndAveragesEqualOnes(t *testing.T) {
	r, err := newRun(Word2Vec{Dim: 2, Window: 1, MinCount: 1, MaxWords: 3}, topicCorpus(t, 16, 10, 8), 0)
	if err != nil {
		t.Fatal(err)
	}
	for word := range int32(3) {
		copy(r.row(inputs, word), []float32{1, 1})
	}
	shards := []shard{newShard(r), newShard(r)}
	for i, rows := range [][][]float32{{{2, 1}, {3, 1}}, {{1, 4}, {3, 1}, {5, 5}}} {
		s := &shards[i]
		for word, row := range rows {
			s.counts[inputs] = int(s.slot(int32(word))) + 1
			s.windows.In = slices.Concat(s.windows.In, row, make([]float32, r.stride-2))
		}
	}
	r.merge(shards, 0, inputs)
	r.merge(shards, 1, inputs)
	if v, err := r.vectors(); err != nil || !slices.Equal(v.Data, []float32{2, 4, 3, 1, 5, 5}) {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestWindowsStopAtTheEndOfASentence(t *testing.T) {
	corpus := topicCorpus(t, 16, 1000, 1)
	if !equal(train(t, Word2Vec{Epochs: 1}, corpus, emotion.Training{}), train(t, Word2Vec{Epochs: 3}, corpus, emotion.Training{})) {
		t.Error("sentences of one word changed the vectors")
	}
}

func TestNoiseFollowsTheCounts(t *testing.T) {
	const offsets = 100
	counts := []int64{1e8, 160000, 10000, 81, 16, 1}
	weights := []float64{1e6, 8000, 1000, 27, 8, 1}
	noise, drawn := newNoise(counts), make([]float64, len(counts))
	for i := range offsets * poolSize {
		drawn[noise.word(i/offsets, (float64(i%offsets)+0.5)/offsets)]++
	}
	for word, weight := range weights {
		if want := weight / 1009036 * offsets * poolSize; math.Abs(drawn[word]-want) > 1 {
			t.Errorf("word %d was drawn %g times, want %g", word, drawn[word], want)
		}
	}
}

func TestWord2VecErrors(t *testing.T) {
	corpus := topicCorpus(t, 16, 100, 8)
	if _, err := (Word2Vec{}).Train(t.Context(), &Corpus{}, emotion.Training{}); !errors.Is(err, ErrTooLittleText) {
		t.Errorf("an empty corpus gave %v", err)
	}
	if _, err := (Word2Vec{Dim: -1}).Train(t.Context(), corpus, emotion.Training{}); err == nil || !strings.Contains(err.Error(), "dim") {
		t.Errorf("a negative size gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := (Word2Vec{}).Train(ctx, corpus, emotion.Training{Progress: func(emotion.Progress) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
}

func BenchmarkWord2Vec(b *testing.B) {
	const sentences, length, epochs = 50_000, 20, 5
	corpus := topicCorpus(b, 30_000, sentences, length)
	for _, method := range []string{SkipGram, CBOW} {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				train(b, Word2Vec{Method: method, Epochs: epochs}, corpus, emotion.Training{})
			}
			b.ReportMetric(float64(b.N)*sentences*length*epochs/b.Elapsed().Seconds(), "words/s")
		})
	}
}

func TestGoingOnPlacesNewWordsAmongOldOnes(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	earlier := train(t, Word2Vec{Dim: 20}, topicCorpus(t, 160, 2000, 8), emotion.Training{})
	earlier.Data = append(earlier.Data, earlier.Row(0)...)
	earlier.Vocabulary.Add([]byte(earlier.Vocabulary.Words()[0] + "-absent"))
	before, w := slices.Clone(earlier.Data), Word2Vec{From: earlier}
	later := train(t, w, topicCorpus(t, 240, 1500, 8), emotion.Training{Seed: 1})
	if later.Len() < 200 || !slices.Equal(later.Vocabulary.Words()[:161], earlier.Vocabulary.Words()) {
		t.Fatalf("the words are %v", later.Vocabulary.Words())
	}
	if !slices.Equal(earlier.Data, before) || !slices.Equal(later.Row(160), earlier.Row(160)) {
		t.Error("the earlier vectors changed, or that of a word that the text lacks")
	}
	wrong := 0
	for id, word := range later.Vocabulary.Words() { // they share one space, which fresh vectors would not
		if nearest, _ := earlier.Nearest(later.Row(id), 1); nearest[0].Word[0] != word[0] {
			wrong++
		}
	}
	if wrong > later.Len()/20 {
		t.Errorf("%d of %d words lie among the earlier ones of another topic", wrong, later.Len())
	}
	w.Dim = 10
	if _, err := w.Train(t.Context(), &Corpus{}, emotion.Training{}); err == nil || !strings.Contains(err.Error(), "20 dimensions") {
		t.Errorf("another size gave %v", err)
	}
}

func TestVectorsThatCannotFitAreRefused(t *testing.T) {
	corpus := topicCorpus(t, 80_000, 20_000, 8)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(200e6))
	_, trainErr := Word2Vec{Dim: 2048, MinCount: 1}.Train(t.Context(), corpus, emotion.Training{})
	_, readErr := Read(t.Context(), strings.NewReader("16000000 4\na 1 2 3 4\n"), Filter{})
	for _, err := range []error{trainErr, readErr} {
		if err == nil || !strings.Contains(err.Error(), "GB of memory") {
			t.Errorf("got %v", err)
		}
	}
}

func TestOrderOfWordsTellsNothingOfTheText(t *testing.T) {
	var corpus Corpus
	defer corpus.Close()
	if err := corpus.AddSentences([]string{"zoe", "owes", "bob"}, slices.Values([][]int32{{0, 1, 2}})); err != nil {
		t.Fatal(err)
	}
	if got := train(t, Word2Vec{MinCount: 1}, &corpus, emotion.Training{}).Vocabulary.Words(); !slices.IsSorted(got) {
		t.Errorf("got %q", got)
	}
}
