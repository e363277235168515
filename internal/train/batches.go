package train

import (
	"math/rand/v2"
	"slices"
)

// Row is a training row, with the work that it takes, in tokens.
type Row struct {
	Index int
	Cost  int
	// Rows of one Group, such as an article, do GroupCost of work once if they run together.
	Group     string
	GroupCost int
}

// shuffle orders the rows for one epoch. A group's rows come in runs.
func shuffle(rows []Row, batch int, random *rand.Rand) []Row {
	order := slices.Clone(rows)
	random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	var runs [][]Row
	open := map[string]int{}
	for _, row := range order {
		run, ok := open[row.Group]
		if !ok || row.Group == "" || len(runs[run]) >= batch/2 {
			run, open[row.Group], runs = len(runs), len(runs), append(runs, nil)
		}
		runs[run] = append(runs[run], row)
	}
	random.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
	return slices.Concat(runs...)
}

// costAfter is the work that rows[i] adds to that of the rows before it.
func costAfter(rows []Row, i int) int {
	if i > 0 && rows[i].Group != "" && rows[i].Group == rows[i-1].Group {
		return rows[i].Cost
	}
	return rows[i].Cost + rows[i].GroupCost
}

// cutShards deals a batch into shards of about equal cost. Their number is count,
// or if that is zero follows the cost, from 2 up to most; it never follows the threads.
func cutShards(batch []Row, count, most int) [][]Row {
	const shardCost = 2000
	type run struct {
		rows []Row
		cost int
	}
	var runs []run
	total := 0
	for i, row := range batch {
		if i == 0 || row.Group == "" || row.Group != batch[i-1].Group {
			runs = append(runs, run{batch[i:i], 0})
		}
		last, cost := &runs[len(runs)-1], costAfter(batch, i)
		last.rows, last.cost, total = last.rows[:len(last.rows)+1], last.cost+cost, total+cost
	}
	if count == 0 {
		for count = 2; 2*count <= most && total >= 2*count*shardCost; {
			count *= 2
		}
	}
	slices.SortStableFunc(runs, func(a, b run) int { return b.cost - a.cost })
	shards := make([][]Row, min(count, len(runs)))
	loads := make([]int, len(shards))
	for _, r := range runs {
		lightest := slices.Index(loads, slices.Min(loads))
		shards[lightest], loads[lightest] = append(shards[lightest], r.rows...), loads[lightest]+r.cost
	}
	return shards
}

// cutPasses cuts a shard into micro-batches that cost at most limit, or are one row.
func cutPasses(shard []Row, limit int) (passes [][]Row) {
	first, cost := 0, 0
	for i, row := range shard {
		if cost += costAfter(shard, i); cost > limit && i > first {
			passes, first, cost = append(passes, shard[first:i]), i, row.Cost+row.GroupCost
		}
	}
	return append(passes, shard[first:])
}
