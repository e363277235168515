package topics

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/parallel"
)

// Limits that keep a model and its training within memory.
const (
	MaxCorpusWords = 1 << 28 // running words in training
	MaxTableCells  = 1 << 28 // topics × vocabulary, and topics × training documents
)

// docsPerJob is the number of documents that a worker takes at a time.
const docsPerJob = 128

// forBlocks calls do for the ranges [first, last) that cut n items into blocks of docsPerJob.
func forBlocks(ctx context.Context, n int, do func(worker, first, last int) error) error {
	return parallel.For(ctx, blocks(n), func(worker, job int) error {
		first, last := block(job, n)
		return do(worker, first, last)
	})
}

func blocks(n int) int { return (n + docsPerJob - 1) / docsPerJob }

func block(job, n int) (first, last int) { return job * docsPerJob, min(n, (job+1)*docsPerJob) }

// corpus is the training text as numbers.
type corpus struct {
	vocabulary *emotion.Vocabulary
	words      []word
	starts     []int32 // document d is words[starts[d]:starts[d+1]]
}

func (c *corpus) docs() int        { return len(c.starts) - 1 }
func (c *corpus) doc(d int) []word { return c.words[c.starts[d]:c.starts[d+1]] }

// head returns the first documents.
func (c *corpus) head(docs int) *corpus {
	return &corpus{c.vocabulary, c.words[:c.starts[docs]], c.starts[:docs+1]}
}

// distinctTexts gives each document the number of the first that has the same words.
func (c *corpus) distinctTexts() []int32 {
	texts, first, seed := make([]int32, c.docs()), map[uint64]int32{}, maphash.MakeSeed()
	for d := range texts {
		var hash maphash.Hash
		hash.SetSeed(seed)
		for _, w := range c.doc(d) {
			maphash.WriteComparable(&hash, w.id)
		}
		if _, seen := first[hash.Sum64()]; !seen {
			first[hash.Sum64()] = int32(d)
		}
		texts[d] = first[hash.Sum64()]
	}
	return texts
}

// draft is a document whose words are numbered by one worker's own counter,
// with noWord after each sentence.
type draft struct {
	worker int
	ids    []int32
}

// tally is one worker's count of words, and of the documents that have them.
type tally struct {
	emotion.Counter
	docs, lastDoc []int32 // by id
}

func (t *tally) count(word []byte, doc int) int32 {
	id := t.Count(word, 1)
	if int(id) == len(t.docs) {
		t.docs, t.lastDoc = append(t.docs, 0), append(t.lastDoc, -1)
	}
	if t.lastDoc[id] != int32(doc) {
		t.docs[id], t.lastDoc[id] = t.docs[id]+1, int32(doc)
	}
	return id
}

// readCorpus tokenizes each document once. The vocabulary starts with the known words.
func (l *Learner) readCorpus(ctx context.Context, task *emotion.Task, docs []emotion.Document, known []string) (*corpus, error) {
	drafts, counters, err := l.draft(ctx, docs)
	if err != nil {
		return nil, err
	}
	vocabulary, err := l.chooseWords(counters, known, task)
	if err != nil {
		return nil, err
	}
	final, total := make([][]int32, len(counters)), int64(0)
	for worker := range counters {
		for i, w := range counters[worker].Words() {
			id, ok := vocabulary.ID(w)
			if ok {
				total += counters[worker].Counts[i]
			} else {
				id = noWord
			}
			final[worker] = append(final[worker], id)
		}
	}
	if total > MaxCorpusWords {
		return nil, fmt.Errorf("the texts have %d words; the limit for a topic model is %d", total, MaxCorpusWords)
	}
	c := &corpus{vocabulary, make([]word, 0, total), make([]int32, 1, len(drafts)+1)}
	for _, d := range drafts {
		after := int32(noWord)
		for _, id := range d.ids {
			if id != noWord {
				id = final[d.worker][id]
			}
			if id != noWord {
				c.words = append(c.words, word{id, after})
			}
			after = id
		}
		c.starts = append(c.starts, int32(len(c.words)))
	}
	return c, nil
}

func (l *Learner) draft(ctx context.Context, docs []emotion.Document) ([]draft, []tally, error) {
	drafts, counters := make([]draft, len(docs)), make([]tally, parallel.Workers(ctx))
	err := forBlocks(ctx, len(docs), func(worker, first, last int) error {
		var tokens emotion.Tokens
		for d := first; d < last; d++ {
			tokens.Reset()
			if err := l.Tokenizer.Tokenize(docs[d].Text, &tokens); err != nil {
				return fmt.Errorf("tokenizing %.40q: %w", docs[d].Text, err)
			}
			ids := make([]int32, 0, tokens.Len()+tokens.Len()/8+1)
			for from, to := range tokens.Sentences() {
				for i := from; i < to; i++ {
					ids = append(ids, counters[worker].count(tokens.Word(i), d))
				}
				ids = append(ids, noWord)
			}
			drafts[d] = draft{worker, ids}
		}
		return nil
	})
	return drafts, counters, err
}

func (l *Learner) chooseWords(counters []tally, known []string, task *emotion.Task) (*emotion.Vocabulary, error) {
	wanted, err := l.wordFilter()
	if err != nil {
		return nil, err
	}
	var all, docs emotion.Counter
	for _, counter := range counters {
		for i, w := range counter.Words() {
			if wanted(w) {
				all.Count([]byte(w), counter.Counts[i])
				docs.Count([]byte(w), int64(counter.docs[i]))
			}
		}
	}
	words, _ := all.Frequent(l.MinCount, all.Len())
	words = slices.DeleteFunc(words, func(w string) bool {
		id, _ := docs.ID(w)
		return docs.Counts[id] < int64(l.MinDocs)
	})
	if len(known)+len(words) < min(l.Topics, l.MaxWords, all.Len()) {
		task.Noticef("only %d words occur %d times and in %d documents, so rarer words are kept too", len(words), l.MinCount, l.MinDocs)
		words, _ = all.Frequent(1, l.MaxWords)
	}
	vocabulary := &emotion.Vocabulary{}
	for _, w := range known {
		vocabulary.Add([]byte(w))
	}
	for _, w := range words {
		if vocabulary.Len() < l.MaxWords {
			vocabulary.Add([]byte(w))
		}
	}
	if vocabulary.Len() == 0 {
		return nil, errors.New("the texts have no words to find topics in, only stop words, numbers and punctuation")
	}
	return vocabulary, l.checkTable(vocabulary.Len(), "words; lower topics or max_words")
}

func (l *Learner) checkTable(rows int, what string) error {
	if rows > MaxTableCells/l.Topics {
		return fmt.Errorf("%d topics allow %d, not %d %s", l.Topics, MaxTableCells/l.Topics, rows, what)
	}
	return nil
}

// groups lists numbers by key: those of key k are members[starts[k]:starts[k+1]].
type groups struct{ starts, members []int32 }

func (g groups) len() int           { return len(g.starts) - 1 }
func (g groups) of(key int) []int32 { return g.members[g.starts[key]:g.starts[key+1]] }

// groupBy is a stable counting sort of items by a key in [0, keys).
func groupBy(items []int32, keys int, key func(int32) int32) groups {
	starts := make([]int32, keys+2)
	for _, item := range items {
		starts[key(item)+2]++
	}
	for k := range keys {
		starts[k+2] += starts[k+1]
	}
	members := make([]int32, len(items))
	for _, item := range items {
		next := &starts[key(item)+1]
		members[*next] = item
		*next++
	}
	return groups{starts[:keys+1], members}
}

// index groups the places of the corpus's words by the word before (its id plus
// one), and by the word itself; there, equal pairs stand together.
func (c *corpus) index() (byContext, byWord groups) {
	places := make([]int32, len(c.words))
	for i := range places {
		places[i] = int32(i)
	}
	byContext = groupBy(places, c.vocabulary.Len()+1, func(i int32) int32 { return c.words[i].after + 1 })
	return byContext, groupBy(byContext.members, c.vocabulary.Len(), func(i int32) int32 { return c.words[i].id })
}

// pairs cuts the places of one word, as index orders them, into runs of equal pairs.
func (c *corpus) pairs(places []int32) iter.Seq2[word, []int32] {
	return func(yield func(word, []int32) bool) {
		for len(places) > 0 {
			pair, n := c.words[places[0]], 1
			for n < len(places) && c.words[places[n]] == pair {
				n++
			}
			if !yield(pair, places[:n]) {
				return
			}
			places = places[n:]
		}
	}
}
