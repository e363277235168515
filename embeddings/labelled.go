package embeddings

import (
	"fmt"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
)

// sentimentSpecific is the [Table.Start] of Tang et al. (2014), whose vectors learn
// from their context and from the text's label at once, so that "good" and "bad"
// part. Here the label stands among the words, where skip-gram predicts it too.
const sentimentSpecific = "sswe"

// addLabelled adds the rows' texts, with the top label in every window of a word.
// Labels are spelled as no tokenizer spells a word.
func (c *Corpus) addLabelled(rows emotion.Rows, tokenizer emotion.Tokenizer) error {
	const gap = 3
	var tokens emotion.Tokens
	var ids []int32
	for i, doc := range rows.Docs {
		tokens.Reset()
		if err := tokenizer.Tokenize(doc.Text, &tokens); err != nil {
			return &emotion.DocumentError{Index: i, Err: err}
		}
		label := fmt.Append(nil, "label\t", kernel.Argmax(rows.Answers[i]))
		ids = slices.Grow(ids[:0], tokens.Len())
		for first, last := range tokens.Sentences() {
			for w := first; w < last; w++ {
				if ids = append(ids, c.counter.Count(tokens.Word(w), 1)); (w-first)%gap == 0 && rows.Weights[i] > 0 {
					ids = append(ids, c.counter.Count(label, 1))
				}
			}
			ids = append(ids, SentenceEnd)
		}
		if err := c.ids.append(ids); err != nil {
			return err
		}
	}
	return nil
}
