package embeddings

import (
	"context"
	"fmt"
	"iter"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/parallel"
)

// SentenceEnd follows the word ids of each sentence of a [Corpus].
const SentenceEnd = -1

// Corpus is text as word ids, tokenized once for many passes. Past 32 MB the ids
// move to a temporary file, so memory follows the vocabulary. The zero value is
// empty; Close it after use.
type Corpus struct {
	counter emotion.Counter
	ids     spool
}

// Counter holds the words by id and their counts. The caller must not change it.
func (c *Corpus) Counter() *emotion.Counter { return &c.counter }

// Len is the number of ids: the words and the ends of sentences.
func (c *Corpus) Len() int64 { return c.ids.len() }

// Read fills into with the ids from a position on. Several goroutines may read
// at once.
func (c *Corpus) Read(into []int32, from int64) error {
	if from < 0 || from > c.Len()-int64(len(into)) {
		return fmt.Errorf("reading %d ids at %d of a corpus of %d", len(into), from, c.Len())
	}
	return c.ids.read(into, from)
}

// Close frees the temporary file, if there is one, and empties the corpus.
func (c *Corpus) Close() error {
	err := c.ids.close()
	*c = Corpus{}
	return err
}

// AddSentences adds sentences that are already tokenized, as indexes into words.
// An index outside words stands for an unknown word, and is left out.
func (c *Corpus) AddSentences(words []string, sentences iter.Seq[[]int32]) error {
	own := make([]int32, len(words))
	for i, word := range words {
		own[i] = c.counter.Count([]byte(word), 0)
	}
	var ids []int32
	for sentence := range sentences {
		ids = ids[:0]
		for _, i := range sentence {
			if i >= 0 && int(i) < len(own) {
				ids = append(ids, own[i])
				c.counter.Counts[own[i]]++
			}
		}
		ids = append(ids, SentenceEnd)
		if err := c.ids.append(ids); err != nil {
			return err
		}
	}
	return nil
}

// AddTexts tokenizes texts, on all the cores that ctx allows, and adds them.
func (c *Corpus) AddTexts(ctx context.Context, texts iter.Seq2[string, error], tokenizer emotion.Tokenizer) error {
	tokenizer, err := emotion.ChooseStreamTokenizer(tokenizer, texts)
	if err != nil {
		return err
	}
	batches, full := make([]batch, 32), 0
	for text, err := range texts {
		if err != nil {
			return err
		}
		if batches[full].add(text) {
			full++
		}
		if full == len(batches) {
			if err := c.addBatches(ctx, batches, tokenizer); err != nil {
				return err
			}
			full = 0
		}
	}
	return c.addBatches(ctx, batches[:full+1], tokenizer)
}

// addBatches looks up known words in parallel, then numbers new ones in order.
func (c *Corpus) addBatches(ctx context.Context, batches []batch, tokenizer emotion.Tokenizer) error {
	err := parallel.For(ctx, len(batches), func(_, i int) error {
		return batches[i].tokenize(tokenizer, &c.counter.Vocabulary)
	})
	for i := 0; i < len(batches) && err == nil; i++ {
		err = c.ids.append(batches[i].count(&c.counter))
	}
	return err
}

// batch is one goroutine's share of the texts.
type batch struct {
	texts  []string
	bytes  int
	tokens emotion.Tokens
	ids    []int32
}

const newWord = -2

func (b *batch) add(text string) (full bool) {
	b.texts = append(b.texts, text)
	b.bytes += len(text) + 1
	return b.bytes >= 1<<15
}

func (b *batch) tokenize(tokenizer emotion.Tokenizer, known *emotion.Vocabulary) error {
	b.tokens.Reset()
	for _, text := range b.texts {
		if err := tokenizer.Tokenize(text, &b.tokens); err != nil {
			return err
		}
	}
	b.texts, b.bytes, b.ids = b.texts[:0], 0, b.ids[:0]
	for first, last := range b.tokens.Sentences() {
		for i := first; i < last; i++ {
			id, ok := known.Find(b.tokens.Word(i))
			if !ok {
				id = newWord
			}
			b.ids = append(b.ids, id)
		}
		b.ids = append(b.ids, SentenceEnd)
	}
	return nil
}

// count counts the words of the batch and returns their ids. It leaves out a
// word too long for a vector file, and a new one once the counter is full: that
// far into a corpus, it is rare.
func (b *batch) count(counter *emotion.Counter) []int32 {
	ids, token := b.ids[:0], 0
	for _, id := range b.ids {
		if id != SentenceEnd {
			word := b.tokens.Word(token)
			token++
			if id == newWord {
				if len(word) > maxWord/4 || counter.Len() >= maxWords { // escaping may take four bytes for one
					continue
				}
				id = counter.Count(word, 0)
			}
			counter.Counts[id]++
		}
		ids = append(ids, id)
	}
	return ids
}
