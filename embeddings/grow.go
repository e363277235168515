package embeddings

import (
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

// grow adds the frequent new words to a saved table. Each starts as the unknown word, which it was.
func (t Table) grow(saved store.Store, words []string, counter *emotion.Counter) []string {
	known := emotion.NewVocabulary(words)
	added, _ := counter.Frequent(t.MinCount, t.MaxWords)
	added = slices.DeleteFunc(added, func(word string) bool {
		_, ok := known.FindStretched([]byte(word))
		return ok
	})
	words = slices.Concat(words, added)
	nn.Lengthen(saved, "vectors", len(words))
	saved.PutStrings("vocabulary", words)
	return words
}
