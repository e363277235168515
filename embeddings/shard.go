package embeddings

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/internal/kernel"
)

const absent = -1

// shard does one job at a time on private copies of rows. The copies are packed
// in slots, which keeps a job within the core's own cache.
type shard struct {
	run    *run
	random rand.PCG

	slots   []int32         // by word, or absent
	words   []int32         // by slot: first those of the text, then those that are only noise
	counts  [2]int          // slots in use in each table
	text    []int32         // the block, as slots and ends of sentences
	pool    [poolSize]int32 // the slots from which negatives are picked
	windows kernel.Windows
	targets kernel.Targets
}

func newShard(r *run) shard {
	return shard{
		run:     r,
		slots:   slices.Repeat([]int32{absent}, r.vocabulary.Len()),
		text:    make([]int32, blockSize+1),
		windows: kernel.NewWindows(r.Dim, 2*r.Window),
	}
}

func (s *shard) do(job int) error {
	r := s.run
	s.random.Seed(r.seed, uint64(job+1)*0x9e3779b97f4a7c15)
	for _, word := range s.words {
		s.slots[word] = absent
	}
	s.words = s.words[:0]
	if err := s.readBlock(r.blocks[job%len(r.blocks)]); err != nil {
		return err
	}
	s.counts[inputs] = len(s.words)
	s.drawPool(job)
	s.counts[outputs] = len(s.words)
	s.windows.In = s.copyRows(inputs, s.windows.In)
	s.windows.Out = s.copyRows(outputs, s.windows.Out)

	rate := r.rate(job)
	for rest := s.text; len(rest) > 0; {
		end := slices.Index(rest, SentenceEnd)
		if end > 1 {
			s.learn(rest[:end], rate)
		}
		rest = rest[end+1:]
	}
	return nil
}

// readBlock fills text with the words that outlive subsampling.
func (s *shard) readBlock(block int) error {
	from := int64(block) * blockSize
	ids := s.text[:min(blockSize, s.run.corpus.Len()-from)]
	if err := s.run.corpus.Read(ids, from); err != nil {
		return err
	}
	text := ids[:0]
	for _, id := range ids {
		if id == SentenceEnd {
			text = append(text, id)
		} else if fate := s.run.fates[id]; uint32(s.random.Uint64()>>33) < fate.keep {
			text = append(text, s.slot(fate.word))
		}
	}
	text = append(text, SentenceEnd)
	s.text = text
	return nil
}

// drawPool steps by the golden ratio from job to job, which spreads the turns of
// a rare word evenly over the training.
func (s *shard) drawPool(job int) {
	_, offset := math.Modf(float64(job+1) * math.Phi)
	for part := range s.pool {
		s.pool[part] = s.slot(s.run.noise.word(part, offset))
	}
}

func (s *shard) slot(word int32) int32 {
	if s.slots[word] == absent {
		s.slots[word] = int32(len(s.words))
		s.words = append(s.words, word)
	}
	return s.slots[word]
}

func (s *shard) copyRows(table int, rows []float32) []float32 {
	rows = slices.Grow(rows[:0], s.counts[table]*s.run.stride)
	for _, word := range s.held(table) {
		rows = append(rows, s.run.row(table, word)...)
	}
	return rows
}

// learn makes one update for each window of a sentence. The words of a window
// share its negatives, so the update is a small matrix product.
func (s *shard) learn(sentence []int32, rate float32) {
	r, cbow := s.run, s.run.Method == CBOW
	for i, center := range sentence {
		reach := 1 + int(s.random.Uint64()>>32*uint64(r.Window)>>32)
		first, last := max(i-reach, 0), min(i+reach+1, len(sentence))
		sentence[i] = sentence[first] // leaves the center out of one unbroken slice
		context := sentence[first+1 : last]
		for left := r.Negatives; left > 0; left -= kernel.TargetCount - 1 {
			s.pickTargets(center, left, rate)
			if cbow {
				s.windows.CBOW(context, &s.targets)
			} else {
				s.windows.SkipGram(context, &s.targets)
			}
		}
		sentence[i] = center
	}
}

// pickTargets picks the next of the negatives that are left for a window. The
// center goes with the first ones, and is never a negative itself.
func (s *shard) pickTargets(center int32, left int, rate float32) {
	t := &s.targets
	t.Rows[0], t.Labels[0], t.Rates[0] = center, 1, rate
	if left < s.run.Negatives {
		t.Rates[0] = 0
	}
	for i, bits := 1, s.random.Uint64(); i < kernel.TargetCount; i, bits = i+1, bits>>poolBits {
		t.Rows[i], t.Rates[i] = s.pool[bits%poolSize], rate
		if i > left || t.Rows[i] == center {
			t.Rates[i] = 0
		}
	}
}

// held lists the words whose rows of a table the shard has copied.
func (s *shard) held(table int) []int32 { return s.words[:s.counts[table]] }

// row returns the shard's copy of a row, or nil.
func (s *shard) row(table int, word int32) []float32 {
	slot := int(s.slots[word])
	if slot == absent || slot >= s.counts[table] {
		return nil
	}
	rows := s.windows.In
	if table == outputs {
		rows = s.windows.Out
	}
	return rows[slot*s.run.stride:][:s.run.stride]
}
