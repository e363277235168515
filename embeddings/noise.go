package embeddings

import (
	"math"
	"slices"
)

// A job picks its negatives from a pool, so as to copy fewer rows. A smaller pool
// measurably harms the vectors of rare words.
const (
	poolBits = 12
	poolSize = 1 << poolBits
)

// noise is the distribution of negatives, in which a word weighs count^¾. It is
// cut into poolSize parts of equal weight, and a pool has one word from each.
type noise struct {
	ends  []float64 // by word: the running sum of weights, up to poolSize
	parts []int     // the first word of each part, then the last word
}

func newNoise(counts []int64) noise {
	n := noise{make([]float64, len(counts)), make([]int, poolSize+1)}
	var total float64
	for word, count := range counts {
		total += math.Pow(float64(count), 0.75)
		n.ends[word] = total
	}
	for word := range n.ends {
		n.ends[word] *= poolSize / total
	}
	for part := range n.parts {
		n.parts[part], _ = slices.BinarySearch(n.ends[:len(counts)-1], float64(part))
	}
	return n
}

// word returns the word at an offset in [0, 1) of a part.
func (n *noise) word(part int, offset float64) int32 {
	first := n.parts[part]
	i, _ := slices.BinarySearch(n.ends[first:n.parts[part+1]], float64(part)+offset)
	return int32(first + i)
}
