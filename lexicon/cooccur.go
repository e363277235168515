package lexicon

import (
	"context"
	"iter"
	"maps"

	"github.com/affect/affect/internal/negation"
	"github.com/affect/affect/internal/parallel"
)

// Count reads the texts once, on all cores, and counts how often each word
// appears with the seeds. Its memory follows the vocabulary, not the corpus.
// An error about one text is an emotion.DocumentError.
func (p PMI) Count(ctx context.Context, texts iter.Seq2[string, error]) (Counts, error) {
	p, seeds, err := p.resolve()
	if err != nil {
		return nil, err
	}
	rules, err := p.Rules.Normalize(p.Tokenizer)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(rules, func(word string, _ Rule) bool { return seeds[word] != 0 })
	known, err := newPhrases(seeds, rules, p.Tokenizer)
	if err != nil {
		return nil, err
	}
	ctx = parallel.WithWorkers(ctx, 0)
	workers := make([]seedCounter, parallel.Workers(ctx))
	for i := range workers {
		workers[i] = seedCounter{
			scope: p.Scope, window: p.Window,
			phrases: known, tokenizer: p.Tokenizer,
			classes: polarities,
		}
	}
	done := 0
	for batch, err := range batches(texts) {
		if err == nil {
			err = eachText(ctx, len(batch), done, func(worker, i int) error { return workers[worker].add(batch[i]) })
		}
		if err != nil {
			return nil, err
		}
		done += len(batch)
	}
	counts := Counts{}
	for i := range workers {
		workers[i].addTo(counts)
	}
	return counts, nil
}

// batches groups texts into a slice that it reuses.
func batches(texts iter.Seq2[string, error]) iter.Seq2[[]string, error] {
	const maxTexts, maxBytes = 8192, 8 << 20
	return func(yield func([]string, error) bool) {
		var batch []string
		size := 0
		for text, err := range texts {
			if err != nil {
				yield(nil, err)
				return
			}
			batch, size = append(batch, text), size+len(text)
			if len(batch) == maxTexts || size >= maxBytes {
				if !yield(batch, nil) {
					return
				}
				batch, size = batch[:0], 0
			}
		}
		yield(batch, nil)
	}
}

// seedCounter counts words with seeds, for one goroutine.
type seedCounter struct {
	reader
	counter
	scope  string
	window int
	before [][polarities]int64 // the seeds before each term, and in the whole text
}

func (c *seedCounter) add(text string) error {
	if err := c.read(text); err != nil {
		return err
	}
	var seeds [polarities]int64
	c.before = append(c.before[:0], seeds)
	for i := range c.terms {
		if polarity := c.terms[i].Polarity(); polarity > 0 {
			seeds[positive]++
		} else if polarity < 0 {
			seeds[negative]++
		}
		c.before = append(c.before, seeds)
	}
	c.nextText()
	switch c.scope {
	case "document":
		c.count(0, len(c.terms), 0, len(c.terms))
	case "sentence":
		first := 0
		for _, last := range c.ends {
			c.count(first, last, first, last)
			first = last
		}
	case "window":
		for i := range c.terms {
			c.count(i, i+1, max(i-c.window, 0), min(i+c.window+1, len(c.terms)))
		}
	}
	return nil
}

// count gives each distinct word of terms[first:last] one co-occurrence, split
// between the polarities as the seeds of terms[from:to] are. So a long text
// has no more say than a short one. A negated word takes the opposite split.
func (c *seedCounter) count(first, last, from, to int) {
	c.unit++
	var split [polarities]int64
	good := c.before[to][positive] - c.before[from][positive]
	if all := good + c.before[to][negative] - c.before[from][negative]; all > 0 {
		split[positive] = good * perCooccurrence / all
		split[negative] = perCooccurrence - split[positive]
	}
	for i := first; i < last; i++ {
		t := &c.terms[i]
		if t.Role != negation.None {
			continue
		}
		with := c.see(c.word(t))
		if with == nil {
			continue
		}
		if t.Factor < 0 {
			with[positive], with[negative] = with[positive]+split[negative], with[negative]+split[positive]
		} else {
			with[positive], with[negative] = with[positive]+split[positive], with[negative]+split[negative]
		}
	}
}
