package blend

import (
	"errors"
	"fmt"
	"slices"

	"github.com/affect/affect/emotion"
)

// Evidence implements [emotion.EvidenceScorer]. It is the weighted sum of the evidence
// of the members that give any, on the tokens of the one that cuts finest.
func (s *scorer) Evidence(doc emotion.Document, label int) (emotion.Evidence, error) {
	var (
		all     []emotion.Evidence
		weights []float64
	)
	members, says, err := s.voices(doc)
	if err != nil {
		return emotion.Evidence{}, err
	}
	for i, member := range members {
		explaining, ok := member.(emotion.EvidenceScorer)
		if !ok {
			continue
		}
		evidence, err := explaining.Evidence(doc, label)
		if errors.Is(err, errors.ErrUnsupported) {
			continue
		} else if err != nil {
			return emotion.Evidence{}, err
		}
		all, weights = append(all, evidence), append(weights, float64(says[i]))
	}
	if len(all) == 0 {
		return emotion.Evidence{}, fmt.Errorf("no member of the blend gives explanations: %w", errors.ErrUnsupported)
	}
	finest := slices.MaxFunc(all, func(a, b emotion.Evidence) int { return len(a.Tokens) - len(b.Tokens) })
	sum := emotion.Evidence{Tokens: weightless(finest.Tokens), Sentences: weightless(finest.Sentences)}
	for i, evidence := range all {
		pour(sum.Tokens, evidence.Tokens, weights[i])
		for _, source := range evidence.Sources {
			at := slices.IndexFunc(sum.Sources, func(c emotion.Contribution) bool { return c.Source == source.Source })
			if at < 0 {
				at, sum.Sources = len(sum.Sources), append(sum.Sources, emotion.Contribution{Source: source.Source})
			}
			sum.Sources[at].Weight += weights[i] * source.Weight
		}
		if sum.Trees == nil {
			sum.Trees = evidence.Trees
		}
	}
	pour(sum.Sentences, sum.Tokens, 1)
	return sum, nil
}

func weightless(spans []emotion.Span) []emotion.Span {
	bare := make([]emotion.Span, len(spans))
	for i, span := range spans {
		bare[i] = emotion.Span{Start: span.Start, End: span.End}
	}
	return bare
}

// pour shares the weight of each span of from, times factor, among the spans of
// into that it overlaps, or else gives it to the next. Both are in text order.
func pour(into, from []emotion.Span, factor float64) {
	if len(into) == 0 {
		return
	}
	first := 0
	for _, span := range from {
		for first < len(into)-1 && into[first].End <= span.Start {
			first++
		}
		last := first + 1
		for last < len(into) && into[last].Start < span.End {
			last++
		}
		for i := first; i < last; i++ {
			into[i].Weight += factor * span.Weight / float64(last-first)
		}
	}
}
