package linear

import (
	"context"
	"fmt"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/memory"
	"github.com/affect/affect/internal/parallel"
)

// Bytes that training takes.
const (
	occurrenceBytes = 12 // a key and a strength in a bag, and the key again while counting
	featureBytes    = 40 // indexes, counts and origins
	priorBytes      = 12 // for each weight: its count, start and variance
	solutionBytes   = 6  // for each weight of each fit: as solved and as kept
	residualBytes   = 8  // for each row and label of each running fit
)

// checkBags refuses rows whose features would not fit in memory, judging by a sample.
func (t *trainer) checkBags(ctx context.Context) error {
	const sampleRows = 100
	docs, e := t.task.Train.Docs, t.space.newExtractor()
	var size, sampled, occurrences float64
	for i := 0; i < len(docs) && ctx.Err() == nil; i++ {
		bytes := 1.0
		for _, field := range t.Fields {
			bytes += float64(len(fieldText(&docs[i], field)))
		}
		if size += bytes; i%(len(docs)/sampleRows+1) > 0 {
			continue
		}
		if err := e.extract(&docs[i]); err != nil {
			return &emotion.DocumentError{Index: i, Err: err}
		}
		sampled, occurrences = sampled+bytes, occurrences+float64(len(e.features))
	}
	t.bagBytes = occurrenceBytes * occurrences * size / max(sampled, 1)
	return memory.Check(fmt.Sprintf("the n-grams of %d rows", len(docs)), t.bagBytes)
}

// checkWeights refuses a problem whose weights would not fit beside its bags.
func (t *trainer) checkWeights(ctx context.Context, p *problem) error {
	features, fits := t.space.index.len(), len(t.costs())
	bytes := float64(features)*float64(featureBytes+p.width*(priorBytes+fits*solutionBytes)) +
		float64(len(p.bags))*float64(p.width*min(fits, parallel.Workers(ctx))*residualBytes)
	return memory.Check(fmt.Sprintf("fitting %d features for %d labels", features, len(t.task.Labels)), t.bagBytes+bytes)
}

// bytes is about the memory that a trained model holds.
func (s *scorer) bytes() float64 {
	weights := len(s.weights)
	if s.fallback != nil {
		weights *= 2
	}
	return float64(2*weights + 4*(len(s.index.keys)+len(s.index.starts)) + len(s.scales))
}
