package emotion

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/affect/affect/internal/parallel"
)

// Corpus is a network's training data, for parts to look at while they are built.
type Corpus struct {
	Context context.Context // of the call to Fit
	Task    *Task
	Counter Counter // the words of every distinct text that the network reads

	order []*numbered
	texts map[string]*numbered
}

// numbered is a text as word ids, with the end of each sentence.
type numbered struct{ ids, ends []int32 }

func newCorpus(ctx context.Context, task *Task, tokenizer Tokenizer, sources []TextSource) (*Corpus, error) {
	c := &Corpus{Context: ctx, Task: task, texts: map[string]*numbered{}}
	var distinct, texts []string
	for i := range task.Train.Docs {
		texts = texts[:0]
		for _, source := range sources {
			texts = source.AppendTexts(texts, &task.Train.Docs[i])
		}
		for _, text := range texts {
			if c.texts[text] == nil {
				c.texts[text] = new(numbered)
				distinct = append(distinct, text)
			}
		}
	}
	tokens := make([]Tokens, 128)
	for block := range slices.Chunk(distinct, len(tokens)) {
		err := parallel.For(ctx, len(block), func(_, i int) error {
			tokens[i].Reset()
			if err := tokenizer.Tokenize(block[i], &tokens[i]); err != nil {
				return fmt.Errorf("tokenizing %.40q: %w", block[i], err)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		for i, text := range block {
			n := c.texts[text]
			n.ids = make([]int32, 0, tokens[i].Len())
			n.add(&tokens[i], func(word []byte) int32 { return c.Counter.Count(word, 1) })
			c.order = append(c.order, n)
		}
	}
	return c, nil
}

func (n *numbered) add(tokens *Tokens, id func(word []byte) int32) {
	for first, last := range tokens.Sentences() {
		for i := first; i < last; i++ {
			n.ids = append(n.ids, id(tokens.Word(i)))
		}
		n.ends = append(n.ends, int32(len(n.ids)))
	}
}

// Sentences yields every sentence as ids of Counter.
func (c *Corpus) Sentences() iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		for _, text := range c.order {
			start := int32(0)
			for _, end := range text.ends {
				if !yield(text.ids[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// renumber turns the ids of Counter into those of the network's vocabulary.
func (c *Corpus) renumber(words *Words) {
	ids := make([]int32, c.Counter.Len())
	for i, word := range c.Counter.Words() {
		ids[i] = words.ID([]byte(word))
	}
	for _, text := range c.order {
		for i, id := range text.ids {
			text.ids[i] = ids[id]
		}
	}
}
