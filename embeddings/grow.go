package embeddings

import (
	"maps"
	"slices"

	"github.com/affect/affect/emotion"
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
	for name, tensor := range maps.Collect(saved.All()) {
		if name != "vectors" && name != "vectors.steps" {
			continue
		}
		switch data := tensor.Data.(type) {
		case []float32:
			repeatFirstRow(saved, name, data, tensor.Shape, len(added))
		case []uint16:
			repeatFirstRow(saved, name, data, tensor.Shape, len(added))
		case []uint8:
			repeatFirstRow(saved, name, data, tensor.Shape, len(added))
		}
	}
	words = slices.Concat(words, added)
	saved.PutStrings("vocabulary", words)
	return words
}

func repeatFirstRow[T store.Number](into store.Store, name string, data []T, shape []int, times int) {
	first := data[:len(data)/shape[0]]
	into.Put(name, slices.Concat(data, slices.Repeat(first, times)), append([]int{shape[0] + times}, shape[1:]...)...)
}
