package emotion

import (
	"cmp"
	"slices"
	"strings"
)

// Vocabulary numbers words from zero. The zero value is empty; reading it from
// several goroutines is safe.
type Vocabulary struct {
	words []string
	ids   map[string]int32
}

// NewVocabulary numbers words in their order, and keeps the slice. A repeated
// word is found at its first place.
func NewVocabulary(words []string) *Vocabulary {
	v := &Vocabulary{words, make(map[string]int32, len(words))}
	for id, word := range slices.Backward(words) {
		v.ids[word] = int32(id)
	}
	return v
}

// Len is the number of words.
func (v *Vocabulary) Len() int { return len(v.words) }

// Words lists the words by id. The caller must not change it.
func (v *Vocabulary) Words() []string { return v.words }

// ID finds a word.
func (v *Vocabulary) ID(word string) (id int32, ok bool) { id, ok = v.ids[word]; return }

// Find is ID for a word in a buffer.
func (v *Vocabulary) Find(word []byte) (id int32, ok bool) { id, ok = v.ids[string(word)]; return }

// FindStretched is Find, which also takes "goood" for "good" and "baaad" for "bad".
func (v *Vocabulary) FindStretched(word []byte) (id int32, ok bool) {
	if id, ok = v.Find(word); ok {
		return id, true
	}
	var buffer [32]byte
	for _, keep := range [...]int{2, 1} {
		short := buffer[:0]
		for start, end := 0, 0; start < len(word); start = end {
			for end < len(word) && word[end] == word[start] {
				end++
			}
			if letter := word[start]; end-start > 2 && letter >= 'a' && letter <= 'z' {
				start = end - keep
			}
			short = append(short, word[start:end]...)
		}
		if len(short) == len(word) {
			break
		}
		if id, ok = v.Find(short); ok {
			break
		}
	}
	return id, ok
}

// Add returns the id of word, numbering it if it is new.
func (v *Vocabulary) Add(word []byte) int32 {
	id, ok := v.Find(word)
	if !ok {
		if v.ids == nil {
			v.ids = map[string]int32{}
		}
		id = int32(len(v.words))
		v.words = append(v.words, string(word))
		v.ids[v.words[id]] = id
	}
	return id
}

// Counter counts words. The zero value is ready.
type Counter struct {
	Vocabulary
	Counts []int64 // by id
}

// Count adds n to the count of word and returns its id.
func (c *Counter) Count(word []byte, n int64) int32 {
	id := c.Add(word)
	if int(id) == len(c.Counts) {
		c.Counts = append(c.Counts, 0)
	}
	c.Counts[id] += n
	return id
}

// Frequent returns up to limit words counted at least minCount times, with
// their counts: the commonest first, and equals in alphabetical order.
func (c *Counter) Frequent(minCount, limit int) (words []string, counts []int64) {
	var ids []int
	for id, count := range c.Counts {
		if count >= int64(minCount) {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b int) int {
		if order := cmp.Compare(c.Counts[b], c.Counts[a]); order != 0 {
			return order
		}
		return strings.Compare(c.words[a], c.words[b])
	})
	for _, id := range ids[:min(len(ids), limit)] {
		words, counts = append(words, c.words[id]), append(counts, c.Counts[id])
	}
	return words, counts
}
