package linear

import (
	"math"

	"github.com/affect/affect/emotion"
)

// Evidence shares each feature's part of the label's logit among the words that
// it is made of. With the other fields' parts and the bias, they add up to it.
func (s *scorer) Evidence(doc emotion.Document, label int) (emotion.Evidence, error) {
	e := s.newExtractor()
	e.spans = []span{}
	if err := e.extract(&doc); err != nil {
		return emotion.Evidence{}, err
	}
	merged := e.clone()
	var n numberer
	merged.number(s.index, &n)
	s.weigh(&merged)

	missing := float64(s.missing(&merged))
	weights := make([]float64, len(e.text.words))
	var sources []emotion.Contribution
	start, mergedStart := 0, 0
	for g, group := range e.groups {
		parts, total := map[uint32]float64{}, 0.0
		for ; mergedStart < merged.groups[g].end; mergedStart++ {
			id := merged.features[mergedStart]
			weight := (1 - missing) * s.weight(s.table, id, label)
			if missing > 0 && !group.side() {
				weight += missing * s.weight(s.fallback.table, id, label)
			}
			parts[id] = float64(merged.values[mergedStart]) * weight
			total += parts[id]
		}
		switch last := len(sources) - 1; {
		case group.worded:
			shareOut(weights, parts, n.ids[start:group.end], e.values[start:], e.spans[start:])
		case last >= 0 && sources[last].Source == group.field:
			sources[last].Weight += total
		case group.field != "":
			sources = append(sources, emotion.Contribution{Source: group.field, Weight: total})
		}
		start = group.end
	}
	evidence := emotion.NewEvidence(&e.text.tokens, weights)
	evidence.Sources = sources
	return evidence, nil
}

// shareOut divides each feature's part among its occurrences by their strength,
// and an occurrence's evenly among its words.
func shareOut(weights []float64, parts map[uint32]float64, ids []uint32, strengths []float32, spans []span) {
	totals := map[uint32]float64{}
	for i, id := range ids {
		totals[id] += math.Abs(float64(strengths[i]))
	}
	for i, id := range ids {
		words := weights[spans[i].first:spans[i].last]
		for w := range words {
			words[w] += parts[id] * math.Abs(float64(strengths[i])) / totals[id] / float64(len(words))
		}
	}
}

// weight is what a feature says for a label. Where labels exclude each other,
// that is its lead over their mean.
func (s *scorer) weight(t table, id uint32, label int) float64 {
	row, unit := t.weights[int(id)*s.width:][:s.width], float64(t.unit)
	switch {
	case s.width == 1:
		return unit * float64(row[0]) * (0.5 - float64(label))
	case s.target.Kind == emotion.MultiLabel:
		return unit * float64(row[label])
	}
	mean := 0.0
	for _, w := range row {
		mean += float64(w) / float64(len(row))
	}
	return unit * (float64(row[label]) - mean)
}
