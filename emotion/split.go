package emotion

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	defaultHoldout = 0.1
	minValidation  = 5  // fewer held-out rows mislead more than they tell
	minGroups      = 10 // with fewer, a held-out group says little about the next
)

// holdOut fills Validation from Dev, or moves a share of Train into it.
func (t *Task) holdOut() error {
	if len(t.Dev) > 0 {
		dev, err := t.rows(t.Dev)
		if err != nil {
			return &DevError{err}
		}
		if t.Validation = dev.Pick(dev.answered()); len(t.Validation.Docs) == 0 {
			return &DevError{errors.New("no example has votes")}
		}
		return nil
	}
	if t.AllRows {
		return nil
	}
	share := cmp.Or(t.Holdout, defaultHoldout)
	parts := splitter{t.Kind, t.Train, []float64{1 - share, share}, true}.split(t.Seed)
	held, kept := placesOf(parts, 1)
	if len(held) < minValidation {
		t.Noticef("too few rows to hold some out: training on all %d, with no early stopping or calibration", len(parts))
		return nil
	}
	t.Train, t.Validation, t.places = t.Train.Pick(kept), t.Train.Pick(held), kept
	return nil
}

// placesOf lists the rows inside and outside one part.
func placesOf(parts []int, part int) (inside, outside []int) {
	for i, p := range parts {
		if p == part {
			inside = append(inside, i)
		} else {
			outside = append(outside, i)
		}
	}
	return inside, outside
}

// splitter cuts rows into parts with about the same mix of labels.
type splitter struct {
	kind     Kind
	rows     Rows
	shares   []float64 // of each part
	complete bool      // part 0 must have every label
}

// split returns the part of each row; those without an answer are in part 0.
// Rows with the same article or text stay together, so that a held-out score
// measures more than memory, unless that leaves too few or too uneven groups.
func (s splitter) split(seed uint64) []int {
	article := func(d *Document) string { return d.Article }
	text := func(d *Document) string { return d.Text }
	random, answered := rand.New(rand.NewPCG(seed, 0x73706c6974)), s.rows.answered()
	for _, keys := range [][]groupKey{{article, text}, {article}, {text}} {
		groups := groupRows(s.rows.Docs, answered, keys)
		if len(groups) < minGroups {
			continue
		}
		if parts, even := s.deal(groups, random); even {
			return parts
		}
	}
	parts, _ := s.deal(groupRows(s.rows.Docs, answered, nil), random)
	return parts
}

type groupKey func(*Document) string

// groupRows joins the rows that share a non-empty key, directly or through others.
func groupRows(docs []Document, rows []int, keys []groupKey) [][]int {
	parent := make([]int, len(docs))
	for i := range parent {
		parent[i] = i
	}
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for _, key := range keys {
		last := map[string]int{}
		for _, i := range rows {
			if value := key(&docs[i]); value != "" {
				if other, ok := last[value]; ok {
					parent[root(i)] = root(other)
				}
				last[value] = i
			}
		}
	}
	groups := make([][]int, len(docs))
	for _, i := range rows {
		groups[root(i)] = append(groups[root(i)], i)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return group == nil })
}

// deal gives each group, in random order, to the part that is furthest behind
// its share of the group's labels (Sainte-Laguë's rule). It reports whether
// every part came within a factor of two of its share.
func (s splitter) deal(groups [][]int, random *rand.Rand) (parts []int, even bool) {
	random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	width := len(s.rows.Answers[0])
	totals, counts := make([]float64, width), make([]float64, width)
	rows := 0.0
	for _, group := range groups {
		s.countLabels(group, totals)
		rows += float64(len(group))
	}
	parts = make([]int, len(s.rows.Docs))
	held, sizes := make([]float64, len(s.shares)*width), make([]float64, len(s.shares))
	for _, group := range groups {
		clear(counts)
		s.countLabels(group, counts)
		best, least := 0, math.Inf(1)
		for part, share := range s.shares {
			load := 1e-3 * sizes[part] / rows // breaks ties
			for label, n := range counts {
				if n == 0 {
					continue
				}
				load += n * (held[part*width+label] + n/2) / totals[label]
				if s.complete && part == 0 && held[label] == 0 {
					load = math.Inf(-1)
				}
			}
			if load/share < least {
				best, least = part, load/share
			}
		}
		s.countLabels(group, held[best*width:])
		sizes[best] += float64(len(group))
		for _, i := range group {
			parts[i] = best
		}
	}
	for part, share := range s.shares {
		if ratio := sizes[part] / (share * rows); ratio < 0.5 || ratio > 2 {
			return parts, false
		}
	}
	return parts, true
}

// countLabels adds the labels of a group's rows to counts. A row of votes
// counts for its top emotion.
func (s splitter) countLabels(group []int, counts []float64) {
	for _, i := range group {
		answer := s.rows.Answers[i]
		if s.kind != MultiLabel {
			counts[argmax(answer)]++
			continue
		}
		for label, holds := range answer {
			counts[label] += float64(holds)
		}
	}
}
