package emotion

import (
	"math/rand/v2"
	"slices"
)

// shuffleRows orders the rows that have an answer for one epoch. An article's
// comments come in runs, so that it is encoded once for several of them.
func shuffleRows(rows Rows, batch int, random *rand.Rand) []int {
	order := rows.answered()
	random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	var runs [][]int
	open := map[string]int{}
	for _, row := range order {
		article := rows.Docs[row].Article
		run, ok := open[article]
		if !ok || article == "" || len(runs[run]) >= batch/2 {
			run, open[article], runs = len(runs), len(runs), append(runs, nil)
		}
		runs[run] = append(runs[run], row)
	}
	random.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
	return slices.Concat(runs...)
}

// cutShards deals a batch into shards of about equal work. Their number is
// count, or if that is zero follows the work; it never follows the threads.
func cutShards(docs []Document, batch []int, count int) [][]int {
	const shardBytes, mostShards = 8 << 10, 8
	type run struct {
		rows []int
		work int
	}
	var runs []run
	total := 0
	for i, row := range batch {
		doc := &docs[row]
		work := doc.size() + 16
		if i > 0 && doc.Article != "" && doc.Article == docs[batch[i-1]].Article {
			work -= len(doc.Article)
		} else {
			runs = append(runs, run{batch[i:i], 0})
		}
		last := &runs[len(runs)-1]
		last.rows, last.work, total = last.rows[:len(last.rows)+1], last.work+work, total+work
	}
	if count == 0 {
		for count = 2; count < mostShards && total >= 2*count*shardBytes; {
			count *= 2
		}
	}
	slices.SortStableFunc(runs, func(a, b run) int { return b.work - a.work })
	shards := make([][]int, min(count, len(runs)))
	loads := make([]int, len(shards))
	for _, r := range runs {
		lightest := slices.Index(loads, slices.Min(loads))
		shards[lightest], loads[lightest] = append(shards[lightest], r.rows...), loads[lightest]+r.work
	}
	return shards
}
