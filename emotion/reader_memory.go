package emotion

import (
	"hash/maphash"
	"math/bits"
	"sync"
)

// textMemory keeps the vectors of recent texts. It holds a 128-bit hash in
// place of each text, so its size is fixed, and a newcomer takes over its slot.
type textMemory struct {
	mu    sync.Mutex
	slots [1024]struct {
		key    textKey
		vector []float32
	}
}

type textKey [2]uint64

var keySeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// keyOf mixes by hand, since maphash.Comparable allocates in a purego build.
func keyOf(texts []string) (key textKey) {
	for i, seed := range keySeeds {
		for _, text := range texts {
			key[i] = bits.RotateLeft64(key[i]*0x9e3779b97f4a7c15, 29) + maphash.String(seed, text)
		}
	}
	return key
}

func (m *textMemory) recall(key textKey, into []float32) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	slot := &m.slots[key[0]%uint64(len(m.slots))]
	return slot.key == key && copy(into, slot.vector) > 0
}

func (m *textMemory) keep(key textKey, vector []float32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	slot := &m.slots[key[0]%uint64(len(m.slots))]
	slot.key, slot.vector = key, append(slot.vector[:0], vector...)
}
