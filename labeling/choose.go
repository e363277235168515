package labeling

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fnv"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/tokenize"
)

// byDoubt returns the most doubtful rows that are fit, and equal ones at random.
func byDoubt(rows []Advice, most int, random *rand.Rand, fit func(*Advice) bool) (picked []*Advice) {
	order := random.Perm(len(rows))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rows[b].Doubt, rows[a].Doubt) })
	for _, i := range order {
		if len(picked) < most && fit(&rows[i]) {
			picked = append(picked, &rows[i])
		}
	}
	return picked
}

// chooseNext picks the rows to label. Doubt alone favours odd texts, which teach
// little about the rest. So of every three doubtful rows, it takes the one with
// the most words that are common in the file and rare in the rows labelled so far.
func chooseNext(labelled, blank []Advice, most int, random *rand.Rand) ([]*Advice, error) {
	const rivals = 3
	taken := map[[2]uint64]bool{}
	fresh := func(a *Advice) bool {
		key := [2]uint64{fold.Fingerprint(a.Row.Text), fold.Fingerprint(a.Row.Aspect)}
		defer func() { taken[key] = true }()
		return key[0] != 0 && !taken[key]
	}
	for i := range labelled {
		fresh(&labelled[i])
	}
	candidates := byDoubt(blank, rivals*min(most, len(blank)), random, fresh)
	if len(candidates) <= most || candidates[0].Suggestion == nil {
		return candidates[:min(len(candidates), most)], nil
	}
	var c coverage
	c.wanted, c.known = make([]float32, buckets), make([]float32, buckets)
	for i := range blank {
		c.count(c.wanted, &blank[i])
	}
	for i := range labelled {
		c.count(c.known, &labelled[i])
	}
	random.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	picked := candidates[:most]
	for i := range picked {
		for rival := i + most; rival < len(candidates); rival += most {
			if c.gain(candidates[rival]) > c.gain(picked[i]) {
				picked[i] = candidates[rival]
			}
		}
		c.count(c.known, picked[i])
	}
	slices.SortStableFunc(picked, func(a, b *Advice) int { return cmp.Compare(b.Doubt, a.Doubt) })
	return picked, c.err
}

const buckets = 1 << 20

// coverage counts the rows that have each word or pair of words, by its hash.
type coverage struct {
	wanted, known []float32 // among the unlabelled rows, and the labelled or picked ones
	tokens        emotion.Tokens
	err           error
}

func (c *coverage) features(a *Advice) (hashes []uint64) {
	c.tokens.Reset()
	c.err = cmp.Or(c.err, tokenize.Unicode{}.Tokenize(a.Row.Text, &c.tokens))
	before := fnv.Empty
	for i := range c.tokens.Len() {
		word, pair := fnv.Extend(fnv.Empty, c.tokens.Word(i)), fnv.Extend(before, c.tokens.Word(i))
		hashes, before = append(hashes, word>>20%buckets, pair>>20%buckets), word
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func (c *coverage) count(into []float32, a *Advice) {
	for _, f := range c.features(a) {
		into[f]++
	}
}

// gain is a mean over the row's words, so that it does not ask a person to read the longest texts.
func (c *coverage) gain(a *Advice) (sum float32) {
	const padding = 10 // keeps a text of one common word from leading
	features := c.features(a)
	for _, f := range features {
		sum += (c.wanted[f] - 1) / (1 + c.known[f]) / (1 + c.known[f])
	}
	return sum / float32(len(features)+padding)
}
