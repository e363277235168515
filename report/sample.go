package report

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/affect/affect/aspects"
	"github.com/affect/affect/emotion"
)

// sampled is a row of the sample.
type sampled struct {
	lot    uint64 // the rows with the lowest are kept
	text   string
	labels []uint8
	values []int32 // by column
	day    time.Time

	words      []int32 // each once
	complaints []int16 // the aspects, by their place in the list
}

// sample is a random part of a stream, within a number of rows and of bytes.
// The same stream gives the same sample.
type sample struct {
	rows                []sampled
	mostRows, mostBytes int
	bytes               int
	cutoff              uint64 // the lowest lot that has lost its place
	lots                *rand.PCG
}

func newSample(rows int) sample {
	const bytesEach = 320
	rows = min(rows, math.MaxInt32/bytesEach)
	return sample{mostRows: rows, mostBytes: max(rows*bytesEach, emotion.MaxTextBytes), cutoff: math.MaxUint64, lots: rand.NewPCG(1, 2)}
}

func (s *sample) offer(r sampled) {
	if r.lot = s.lots.Uint64(); r.lot >= s.cutoff {
		return
	}
	r.text = strings.Clone(r.text) // it may be part of a longer line
	s.rows, s.bytes = append(s.rows, r), s.bytes+len(r.text)
	if 4*len(s.rows) > 5*s.mostRows || 4*s.bytes > 5*s.mostBytes { // so that it is seldom sorted
		s.shuffled()
	}
}

// shuffled cuts the sample to its size, and returns it in the order of its lots.
func (s *sample) shuffled() []sampled {
	slices.SortFunc(s.rows, func(a, b sampled) int { return cmp.Compare(a.lot, b.lot) })
	for len(s.rows) > s.mostRows || s.bytes > s.mostBytes {
		last := len(s.rows) - 1
		s.cutoff, s.bytes = s.rows[last].lot, s.bytes-len(s.rows[last].text)
		s.rows = slices.Delete(s.rows, last, last+1)
	}
	return s.rows
}

// survey is the closer reading of a sample, which fills in a report.
type survey struct {
	rows     []sampled
	report   *Report
	progress func(emotion.Progress)

	tokenizer emotion.Tokenizer
	words     emotion.Counter // the rows that have each
	uses      int             // the sum of those counts
	aspects   aspects.List
}

func (s *survey) texts(yield func(string, error) bool) {
	for i := range s.rows {
		if !yield(s.rows[i].text, nil) {
			return
		}
	}
}

// blocks yields the rows a few at a time, and tells of the progress.
func (s *survey) blocks(stage string) iter.Seq[[]sampled] {
	const size = 1024
	return func(yield func([]sampled) bool) {
		for done := 0; done < len(s.rows); done += size {
			if s.progress(emotion.Progress{Stage: stage, Done: done, Total: len(s.rows)}); !yield(s.rows[done:min(done+size, len(s.rows))]) {
				return
			}
		}
	}
}

// breakdown describes the groups of the column at a place in Options.By.
func (s *survey) breakdown(place int, c *column) Breakdown {
	labels, values := s.report.Labels, c.values.Words()
	order := make([]int32, len(values))
	for id := range order {
		order[id] = int32(id)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(c.counts[b].judged()-c.counts[a].judged(), strings.Compare(values[a], values[b]))
	})
	members := map[int32][]*sampled{}
	for i := range s.rows {
		members[s.rows[i].values[place]] = append(members[s.rows[i].values[place]], &s.rows[i])
	}
	b, others := Breakdown{Column: c.name}, newCounts(len(labels))
	for rank, id := range order {
		if rank >= MaxGroups {
			others.merge(c.counts[id])
			continue
		}
		b.Groups = append(b.Groups, Group{values[id], c.counts[id].shares(labels), s.telling(members[id]), s.complaints(members[id])})
	}
	if len(order) > MaxGroups {
		b.Others = new(others.shares(labels))
	}
	return b
}
