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
	sortByLowBytes(keys, spare)
	distinct = keys[:0]
	for first, last := 0, 0; first < len(keys); first = last {
		for last < len(keys) && keys[last] == keys[first] {
			last++
		}
		distinct, counts = append(distinct, keys[first]), append(counts, uint16(min(last-first, countCap)))
	}
	return distinct, counts
}

// sortByLowBytes is a radix sort by the low 24 bits, in two digits.
func sortByLowBytes(keys, spare []uint32) {
	const bits, digits = 12, 1 << 12
	var low, high [digits]uint32
	for _, key := range keys {
		low[key%digits]++
		high[key>>bits%digits]++
	}
	var lows, highs uint32
	for digit := range digits {
		low[digit], lows = lows, lows+low[digit]
		high[digit], highs = highs, highs+high[digit]
	}
	for _, key := range keys {
		spare[low[key%digits]] = key
		low[key%digits]++
	}
	for _, key := range spare {
		keys[high[key>>bits%digits]] = key
		high[key>>bits%digits]++
	}
}
