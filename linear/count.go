package linear

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/affect/affect/internal/parallel"
)

// countCap is where counting stops: features this common are all alike here.
const countCap = math.MaxUint16

// frequentKeys returns, ascending, the keys that occur at least minCount times
// in the bags, or the limit commonest of them.
func frequentKeys(ctx context.Context, bags []bag, minCount, limit int) ([]uint32, error) {
	parts, err := partition(ctx, bags)
	if err != nil {
		return nil, err
	}
	counts := make([][]uint16, len(parts))
	spares := make([][]uint32, parallel.Workers(ctx))
	err = parallel.For(ctx, len(parts), func(worker, p int) error {
		spares[worker] = slices.Grow(spares[worker][:0], len(parts[p]))
		parts[p], counts[p] = tally(parts[p], spares[worker][:len(parts[p])])
		return nil
	})
	if err != nil {
		return nil, err
	}

	histogram := make([]int, countCap+1)
	for _, part := range counts {
		for _, count := range part {
			histogram[count]++
		}
	}
	least, room := countCap, limit
	for least > minCount && histogram[least] < room {
		room -= histogram[least]
		least--
	}
	var keys []uint32
	for p, part := range parts {
		for i, key := range part {
			switch count := int(counts[p][i]); {
			case count > least:
				keys = append(keys, key)
			case count == least && room > 0:
				keys = append(keys, key)
				room--
			}
		}
	}
	return keys, nil
}

// partition copies all keys into lists by their top byte, each of which then
// sorts within the cache.
func partition(ctx context.Context, bags []bag) ([][]uint32, error) {
	// Each share of the bags has its own stretch of every list.
	shares := slices.Collect(slices.Chunk(bags, len(bags)/parallel.Workers(ctx)+1))
	places := make([][256]int, len(shares))
	err := parallel.For(ctx, len(shares), func(_, share int) error {
		for i := range shares[share] {
			for _, key := range shares[share][i].features {
				places[share][key>>24]++
			}
		}
		return nil
	})
	var ends [256]int
	total := 0
	for top := range ends {
		for share := range places {
			places[share][top], total = total, total+places[share][top]
		}
		ends[top] = total
	}
	all, parts, start := make([]uint32, total), make([][]uint32, len(ends)), 0
	for top, end := range ends {
		parts[top], start = all[start:end], end
	}
	return parts, cmp.Or(err, parallel.For(ctx, len(shares), func(_, share int) error {
		next := &places[share]
		for i := range shares[share] {
			for _, key := range shares[share][i].features {
				all[next[key>>24]] = key
				next[key>>24]++
			}
		}
		return nil
	}))
}

// tally overwrites keys, which share their top byte, with the distinct ones in
// order, and counts each.
func tally(keys, spare []uint32) (distinct []uint32, counts []uint16) {
	sortByByte(spare, keys, 0)
	sortByByte(keys, spare, 8)
	sortByByte(spare, keys, 16)
	distinct = keys[:0]
	for first, last := 0, 0; first < len(spare); first = last {
		for last < len(spare) && spare[last] == spare[first] {
			last++
		}
		distinct, counts = append(distinct, spare[first]), append(counts, uint16(min(last-first, countCap)))
	}
	return distinct, counts
}

// sortByByte is one pass of a radix sort.
func sortByByte(to, from []uint32, shift int) {
	var next [256]int
	for _, key := range from {
		next[uint8(key>>shift)]++
	}
	start := 0
	for b, size := range next {
		next[b], start = start, start+size
	}
	for _, key := range from {
		b := uint8(key >> shift)
		to[next[b]] = key
		next[b]++
	}
}
