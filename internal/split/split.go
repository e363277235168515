// Package split cuts rows into parts, such as folds, that have about the same mix
// of labels and share no text or article, so that a held-out score measures more than memory.
package split

import (
	"math"
	"math/rand/v2"
	"slices"
)

const minGroups = 10 // with fewer, a held-out group says little about the next

// Row is what the split knows of a row.
type Row struct {
	Text, Article uint64 // hashes; zero if it has none
	Labels        []int  // below Plan.Labels
}

// Plan describes the parts.
type Plan struct {
	Labels int
	Shares []float64 // of each part
	// Training says that part 0 is for training. It gets every label, and any
	// text so common that it would be most of another part.
	Training bool
	Seed     uint64
}

// CutAmong is Cut for the rows at some places. The others are in part 0.
func (p Plan) CutAmong(rows []Row, places []int) []int {
	picked := make([]Row, len(places))
	for i, place := range places {
		picked[i] = rows[place]
	}
	parts := make([]int, len(rows))
	for i, part := range p.Cut(picked) {
		parts[places[i]] = part
	}
	return parts
}

// Cut returns the part of each row. Copies of a text stay together unless there are
// too few texts to go round, and an article's comments unless the parts would be uneven.
func (p Plan) Cut(rows []Row) []int {
	random := rand.New(rand.NewPCG(p.Seed, 0x73706c6974))
	all := make([][]int, len(rows))
	for i := range all {
		all[i] = []int{i}
	}
	texts := join(all, func(group []int) []uint64 { return []uint64{rows[group[0]].Text} })
	var common, usual [][]int
	for _, group := range texts {
		if len(group) > max(len(rows)/minGroups, 1) {
			common = append(common, group)
		} else {
			usual = append(usual, group)
		}
	}
	articles := func(group []int) (keys []uint64) {
		for _, i := range group {
			keys = append(keys, rows[i].Article)
		}
		return keys
	}
	// A text such as "first!" stands under many articles, and would tie them all together.
	ownArticle := func(group []int) []uint64 {
		if keys := slices.Compact(articles(group)); len(keys) == 1 {
			return keys
		}
		return nil
	}
	fewest := max(minGroups, len(p.Shares))
	if len(usual) < fewest {
		common, usual = nil, all
	}
	for _, keys := range []func([]int) []uint64{articles, ownArticle} {
		if groups := join(usual, keys); len(groups) >= fewest {
			if parts, even := p.deal(rows, groups, common, random); even {
				return parts
			}
		}
	}
	parts, _ := p.deal(rows, usual, common, random)
	return parts
}

// join unites the groups that share a key other than zero, directly or through others.
func join(groups [][]int, keys func(group []int) []uint64) [][]int {
	parent := make([]int, len(groups))
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	last := map[uint64]int{}
	for i, group := range groups {
		parent[i] = i
		for _, key := range keys(group) {
			if other, ok := last[key]; ok && key != 0 {
				parent[root(i)] = root(other)
			}
			last[key] = i
		}
	}
	joined := make([][]int, len(groups))
	for i, group := range groups {
		joined[root(i)] = append(joined[root(i)], group...)
	}
	return slices.DeleteFunc(joined, func(group []int) bool { return group == nil })
}

// deal gives each group, in random order, to the part that is furthest behind its
// share of the group's labels (Sainte-Laguë's rule). It reports whether every part
// came within a factor of two of its share. The common texts come last, and do not count.
func (p Plan) deal(rows []Row, groups, common [][]int, random *rand.Rand) (parts []int, even bool) {
	random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	count := func(group []int, counts []float64) {
		for _, i := range group {
			for _, label := range rows[i].Labels {
				counts[label]++
			}
		}
	}
	totals, counts, size := make([]float64, p.Labels), make([]float64, p.Labels), 0.0
	for _, group := range groups {
		count(group, totals)
		size += float64(len(group))
	}
	parts = make([]int, len(rows))
	held, sizes := make([]float64, len(p.Shares)*p.Labels), make([]float64, len(p.Shares))
	give := func(group []int, part int) {
		count(group, held[part*p.Labels:])
		sizes[part] += float64(len(group))
		for _, i := range group {
			parts[i] = part
		}
	}
	for _, group := range groups {
		clear(counts)
		count(group, counts)
		best, least := 0, math.Inf(1)
		for part, share := range p.Shares {
			load := 1e-3 * sizes[part] / size // breaks ties
			for label, n := range counts {
				if n == 0 {
					continue
				}
				load += n * (held[part*p.Labels+label] + n/2) / totals[label]
				if p.Training && part == 0 && held[label] == 0 {
					load = math.Inf(-1)
				}
			}
			if load/share < least {
				best, least = part, load/share
			}
		}
		give(group, best)
	}
	even = true
	for part, share := range p.Shares {
		ratio := sizes[part] / (share * size)
		even = even && ratio >= 0.5 && ratio <= 2
	}
	for _, group := range common {
		if !p.Training {
			give(group, slices.Index(sizes, slices.Min(sizes)))
		}
	}
	return parts, even
}
