package linear

import (
	"slices"

	"github.com/affect/affect/emotion"
)

// Evidence shares each feature's part of the label's logit among the words that
// it is made of. With the other fields' parts and the bias, they add up to it.
func (s *scorer) Evidence(doc emotion.Document, label int) (emotion.Evidence, error) {
	e, _ := s.explainers.Get().(*explainer)
	if e == nil {
		e = &explainer{extractor: s.newExtractor()}
	}
	defer s.explainers.Put(e)
	e.spans = slices.Grow(e.spans[:0], 1)
	if err := e.extract(&doc); err != nil {
		return emotion.Evidence{}, err
	}
	merged := &e.merged
	merged.set(&e.bag)
	merged.number(s.index, &e.numberer)
	s.weigh(merged)

	missing := s.missing(merged)
	weights := make([]float64, len(e.text.words))
	var sources []emotion.Contribution
	start, g := 0, 0
	for group, parts := range merged.parts() {
		total := 0.0
		for i, id := range parts.features {
			weight := float64(1-missing) * s.weight(&s.table, id, label)
			if missing > 0 && !group.side() {
				weight += float64(missing) * s.weight(&s.fallback.table, id, label)
			}
			parts.values[i] *= float32(weight)
			total += float64(parts.values[i])
		}
		end := e.groups[g].end
		switch last := len(sources) - 1; {
		case group.worded:
			e.shareOut(weights, parts, start, end)
		case last >= 0 && sources[last].Source == group.field:
			sources[last].Weight += total
		case group.field != "":
			sources = append(sources, emotion.Contribution{Source: group.field, Weight: total})
		}
		start, g = end, g+1
	}
	evidence := emotion.NewEvidence(&e.text.tokens, weights)
	evidence.Sources = sources
	return evidence, nil
}

// explainer is the scratch memory of Evidence. Its extractor's bag keeps each occurrence.
type explainer struct {
	*extractor
	numberer numberer
	merged   bag
	totals   []float32 // of the strength of each feature's occurrences
}

// shareOut divides each feature's part among its occurrences [from, to) by their
// strength, and an occurrence's evenly among its words.
func (e *explainer) shareOut(weights []float64, parts bag, from, to int) {
	e.totals = append(e.totals[:0], make([]float32, len(parts.features))...)
	ids, strengths := e.numberer.ids[from:to], e.values[from:to]
	e.numberer.locate(parts.features, ids)
	for i, place := range ids {
		if strengths[i] = max(strengths[i], -strengths[i]); place != dropped {
			e.totals[place] += strengths[i]
		}
	}
	for i, place := range ids {
		if place == dropped {
			continue
		}
		words := weights[e.spans[from+i].first:e.spans[from+i].last]
		share := parts.values[place] * strengths[i] / (e.totals[place] * float32(len(words)))
		for w := range words {
			words[w] += float64(share)
		}
	}
}

// weight is what a feature says for a label. Where labels exclude each other,
// that is its lead over their mean.
func (s *scorer) weight(t *table, id uint32, label int) float64 {
	row, unit := t.weights[int(id)*s.width:][:s.width], float64(t.unit)
	switch {
	case s.width == 1:
		return unit * float64(row[0]) * (0.5 - float64(label))
	case s.target.Kind == emotion.MultiLabel:
		return unit * float64(row[label])
	}
	sum := 0
	for _, w := range row {
		sum += int(w)
	}
	return unit * (float64(row[label]) - float64(sum)/float64(len(row)))
}
