package emotion

import (
	"context"
	"errors"
	"fmt"
	"math/bits"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/parallel"
)

// A chunk is large enough to fill a matrix product and small enough to stay in cache.
const (
	maxChunkDocs  = 64
	maxChunkBytes = 32 << 10
	minChunkBytes = 2 << 10
	minChunks     = 16 // so that a small batch keeps several cores busy
)

var errNotFinite = errors.New("the model's scores are not finite numbers")

// Logits scores docs on all cores, and returns a row of logits for each, one
// after another. An error about one document quotes its text.
func (t Target) Logits(ctx context.Context, scorer Scorer, docs []Document) ([]float32, error) {
	width := len(t.Labels)
	logits := make([]float32, len(docs)*width)
	err := eachChunk(ctx, docs, t.input, func(places []int, w *workspace) error {
		if err := w.score(scorer, width); err != nil {
			return err
		}
		for i, place := range places {
			copy(logits[place*width:], w.logits[i*width:][:width])
		}
		return nil
	})
	if bad, ok := errors.AsType[*DocumentError](err); ok {
		err = fmt.Errorf("scoring %.40q: %w", docs[bad.Index].Text, bad.Err)
	}
	if err != nil {
		return nil, err
	}
	return logits, nil
}

// workspace is one goroutine's scratch memory.
type workspace struct {
	docs   []Document
	logits []float32
	scores []float64
}

// score fills logits from docs.
func (w *workspace) score(scorer Scorer, width int) error {
	w.logits = append(w.logits[:0], make([]float32, len(w.docs)*width)...)
	if err := scorer.Score(w.docs, w.logits); err != nil {
		return withoutIndex(err)
	}
	if !kernel.Finite(w.logits...) {
		return errNotFinite
	}
	return nil
}

// withoutIndex drops an index that counts the documents of a chunk.
func withoutIndex(err error) error {
	if bad, ok := errors.AsType[*DocumentError](err); ok {
		return bad.Err
	}
	return err
}

// eachChunk checks docs and calls do in parallel on chunks of them, which it
// finds in w.docs as input gives them; places are their indices in docs.
func eachChunk(ctx context.Context, docs []Document, input func(Document) Document, do func(places []int, w *workspace) error) error {
	for i := range docs {
		if err := docs[i].Validate(); err != nil {
			return &DocumentError{i, err}
		}
	}
	ctx, chunks := parallel.WithWorkers(ctx, 0), cutChunks(docs)
	spaces := make([]*workspace, parallel.Workers(ctx))
	return parallel.For(ctx, len(chunks), func(worker, job int) error {
		if spaces[worker] == nil {
			spaces[worker] = new(workspace)
		}
		w := spaces[worker]
		run := func(places []int) error {
			w.docs = w.docs[:0]
			for _, place := range places {
				w.docs = append(w.docs, input(docs[place]))
			}
			return do(places, w)
		}
		err := run(chunks[job])
		if err != nil {
			for _, place := range chunks[job] { // find the document to blame
				if err := run([]int{place}); err != nil {
					return &DocumentError{place, err}
				}
			}
		}
		return err
	})
}

// cutChunks deals the indices of docs into chunks of about equal work, whatever
// the number of workers. An article's comments come together, so that it is
// encoded once; other texts go by length, the longest first.
func cutChunks(docs []Document) [][]int {
	order, total := chunkOrder(docs)
	budget := min(max(total/minChunks, minChunkBytes), maxChunkBytes)
	var chunks [][]int
	first, own, articles := 0, 0, 0 // the open chunk's start, and its bytes
	for i, place := range order {
		doc := &docs[place]
		size := doc.size() - len(doc.Article)
		sameArticle := i > 0 && doc.Article == docs[order[i-1]].Article
		full := own+size > budget || !sameArticle && own+articles+doc.size() > budget
		if i > first && (full || i-first == maxChunkDocs) {
			chunks = append(chunks, order[first:i])
			first, own, articles = i, 0, 0
		}
		if own += size; !sameArticle || i == first {
			articles += len(doc.Article)
		}
	}
	if first < len(order) {
		chunks = append(chunks, order[first:])
	}
	return chunks
}

// chunkOrder sorts the indices of docs by a counting sort, and sums their sizes.
func chunkOrder(docs []Document) (order []int, total int) {
	const lengthClasses = 2 * 64 // two for each power of two, with an aspect and without
	classes, starts := make([]int32, len(docs)), make([]int, lengthClasses+1)
	articles := map[string]int{}
	for i := range docs {
		size := docs[i].size()
		total += size
		class := lengthClasses - 1 - bits.Len64(uint64(size)*uint64(size))
		if hasAspect(docs[i]) { // see network.predict
			class -= lengthClasses / 2
		}
		if article := docs[i].Article; article != "" {
			if class = articles[article]; class == 0 {
				class = len(starts) - 1
				articles[article], starts = class, append(starts, 0)
			}
		}
		classes[i] = int32(class)
		starts[class+1]++
	}
	for class := range len(starts) - 1 {
		starts[class+1] += starts[class]
	}
	order = make([]int, len(docs))
	for i, class := range classes {
		order[starts[class]] = i
		starts[class]++
	}
	return order, total
}
