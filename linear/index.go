package linear

import (
	"errors"
	"math"
	"math/bits"
)

// index numbers features by the rank of their keys. Keys are hashes and so
// evenly spread: their top bits lead to within a step or two of the rank.
type index struct {
	keys   []uint32 // ascending, then endKey
	starts []uint32 // by top bits, the rank of the first key that has them or higher ones
	shift  int
}

// endKey stops every search. No feature has it, as their keys are even.
const endKey = math.MaxUint32

// newIndex keeps keys, which must ascend and finish with endKey.
func newIndex(keys []uint32) (*index, error) {
	if len(keys) == 0 || len(keys) > maxFeatures+1 || keys[len(keys)-1] != endKey {
		return nil, errors.New("the list of features is cut short or too long")
	}
	size := bits.Len(uint(len(keys)))
	x := &index{keys: keys, starts: make([]uint32, 1<<size+1), shift: 32 - size}
	for i, key := range keys {
		if i > 0 && key <= keys[i-1] {
			return nil, errors.New("the features are out of order")
		}
		x.starts[key>>x.shift+1]++
	}
	for i := 1; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	return x, nil
}

// len is the number of features, and the id that find gives to unknown keys.
func (x *index) len() int { return len(x.keys) - 1 }

// find writes the id of each key. The loops are apart and nearly free of
// branches so that the processor waits for many cache misses at once.
func (x *index) find(keys, ids []uint32) {
	known, starts, shift, unknown := x.keys, x.starts, x.shift&31, uint32(x.len())
	ids = ids[:len(keys)]
	for i, key := range keys {
		ids[i] = starts[key>>shift]
	}
	for i, key := range keys {
		ids[i] += one(known[ids[i]] < key&^phraseBit)
	}
	for i, key := range keys {
		id, key := ids[i], key&^phraseBit
		id += one(known[id] < key)
		for known[id] < key {
			id++
		}
		ids[i] = id + (unknown-id)*one(known[id] != key)
	}
}

// one compiles to a flag read, not to a branch.
func one(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
