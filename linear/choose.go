package linear

import (
	"cmp"
	"context"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/parallel"
)

// fewRows is the number of rows below which even a word seen once is worth keeping.
const fewRows = 1000

// extract gives p a bag of keys for each row that has an answer.
func (t *trainer) extract(ctx context.Context, p *problem) ([]origin, error) {
	rows := t.task.Train
	var places []int
	for i, weight := range rows.Weights {
		if weight > 0 {
			places, p.answers, p.weights = append(places, i), append(p.answers, rows.Answers[i]), append(p.weights, weight)
		}
	}
	lexicon, err := t.lexiconKeys(ctx)
	if err != nil {
		return nil, err
	}
	p.bags = make([]bag, len(places))
	origins, extractors := make([]origin, len(places)), make([]*extractor, parallel.Workers(ctx))
	return origins, parallel.For(ctx, len(places), func(worker, i int) error {
		if extractors[worker] == nil {
			extractors[worker] = t.space.newExtractor()
		}
		e := extractors[worker]
		if err := e.extract(&rows.Docs[places[i]]); err != nil {
			return &emotion.DocumentError{Index: places[i], Err: err}
		}
		if lexicon != nil {
			e.keepWords(lexicon)
		}
		p.bags[i], origins[i] = e.clone(), origin{e.text.fingerprint(), e.article.fingerprint()}
		return nil
	})
}

func (t *trainer) minCount() int {
	if len(t.task.Train.Docs) < fewRows {
		return cmp.Or(t.MinCount, 1)
	}
	return cmp.Or(t.MinCount, 2)
}

// number chooses the features to keep, and numbers the bags by them.
func (t *trainer) number(ctx context.Context, p *problem, origins []origin) error {
	known := t.knownKeys()
	room := min(maxFeatures, maxWeights/p.width) - len(known)
	keys, err := frequentKeys(ctx, p.bags, t.minCount(), min(t.MaxFeatures, room))
	if err != nil {
		return err
	}
	keys, phrases := mergeKeys(keys, known)
	candidates, err := newIndex(append(keys, endKey))
	if err != nil {
		return err
	}
	numberers := make([]numberer, parallel.Workers(ctx))
	if err := parallel.For(ctx, len(p.bags), func(worker, i int) error {
		p.bags[i].number(candidates, &numberers[worker])
		return nil
	}); err != nil {
		return err
	}

	shared, ids := sharedFeatures(p.bags, origins, len(keys)), make([]uint32, len(keys))
	var kept []uint32
	for id, key := range keys {
		if ids[id] = dropped; shared[id] || !phrases[id] {
			ids[id], kept = uint32(len(kept)), append(kept, key)
		}
	}
	if t.space.index, err = newIndex(append(kept, endKey)); err != nil {
		return err
	}
	return parallel.For(ctx, len(p.bags), func(_, i int) error {
		p.bags[i].renumber(ids)
		return nil
	})
}

// mergeKeys joins the ascending keys found in bags with those of an earlier
// model, and reports which of the result are new phrases.
func mergeKeys(found, known []uint32) (keys []uint32, phrases []bool) {
	if len(known) > 0 {
		found = slices.Concat(found, known)
		slices.Sort(found)
	}
	keys = found[:0]
	for _, key := range found {
		if plain := key &^ phraseBit; len(keys) == 0 || keys[len(keys)-1] != plain {
			keys, phrases = append(keys, plain), append(phrases, plain != key)
		}
	}
	return keys, phrases
}
