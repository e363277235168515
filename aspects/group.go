package aspects

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
)

// meanings returns a vector of unit length for each target. Their mean is taken
// away, since on little text all words point much the same way.
func meanings(ctx context.Context, corpus *embeddings.Corpus, targets []target) ([][]float32, error) {
	const work, mostEpochs = 6_000_000, 30 // in running words
	epochs := min(max(work/int(corpus.Len()), 1), mostEpochs)
	vectors, err := embeddings.Word2Vec{Dim: 64, Window: 3, MinCount: fewestUses, Epochs: epochs}.Train(ctx, corpus, emotion.Training{})
	if err != nil {
		return nil, err
	}
	rows, mean := make([][]float32, len(targets)), make([]float32, vectors.Dim)
	for i, t := range targets {
		rows[i], _ = vectors.Lookup(t.head)
		toUnit(rows[i])
		kernel.Axpy(mean, 1/float32(len(targets)), rows[i])
	}
	for _, row := range rows {
		kernel.Axpy(row, -1, mean)
		toUnit(row)
	}
	return rows, nil
}

func toUnit(v []float32) {
	if squares := kernel.Dot(v, v); squares > 0 {
		kernel.Scale(v, 1/float32(math.Sqrt(float64(squares))), v)
	}
}

const (
	alike     = 0.5 // the least cosine of a word with the name of its group
	groupSize = 15
)

// cluster is an aspect in the making.
type cluster struct {
	Aspect
	vector []float32 // of its name
	usual  *Aspect   // the common aspect that its name belongs to, if any
	judged int
}

// group makes aspects of targets. Those of one common aspect go together, and bring along its
// other words that the corpus uses. Any other joins the nearest commoner one, if that is alike.
func group(targets []target, vectors [][]float32, usual map[string]*Aspect, corpus *emotion.Counter) (list List) {
	var clusters []*cluster
	for i, t := range targets {
		var home *cluster
		best := float32(alike)
		for _, c := range clusters {
			if usual[t.head] != nil {
				if c.usual == usual[t.head] {
					home = c
				}
			} else if cosine := kernel.Dot(c.vector, vectors[i]); cosine > best {
				home, best = c, cosine
			}
		}
		if home == nil {
			clusters = append(clusters, &cluster{Aspect{Name: t.word}, vectors[i], usual[t.head], t.judged})
		} else {
			home.Words, home.judged = append(home.Words, t.word), home.judged+t.judged
		}
	}
	slices.SortStableFunc(clusters, func(a, b *cluster) int { return b.judged - a.judged })
	for _, c := range clusters[:min(len(clusters), Proposals)] {
		for _, word := range cmp.Or(c.usual, &c.Aspect).terms() {
			if id, ok := corpus.ID(word); ok && corpus.Counts[id] >= fewestUses && !slices.Contains(c.terms(), word) {
				c.Words = append(c.Words, word)
			}
		}
		if i := slices.Index(c.Words, cmp.Or(c.usual, &c.Aspect).Name); i >= 0 { // "packaging" is a better name than "box"
			c.Name, c.Words[i] = c.Words[i], c.Name
		}
		list = append(list, Aspect{c.Name, c.Words[:min(len(c.Words), groupSize-1)]})
	}
	return list
}
