package linear

import (
	"context"
	"errors"
	"slices"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/store"
)

// fallback makes up for missing side fields. What they explained in training,
// the weights of the text did not have to learn. So the text is also fitted alone,
// and a document moves towards that fit as far as it lacks the fields that mattered.
type fallback struct {
	table           // the weights of the text alone
	parts []float32 // by field, its part of what the side fields said in training
}

// missing sums the parts of the fields of which the bag has no feature, as with
// a user who is absent or new.
func (s *scorer) missing(b *bag) (share float32) {
	if s.fallback == nil {
		return 0
	}
	for i, field := range s.features.Fields {
		if !b.has(field) {
			share += s.fallback.parts[i]
		}
	}
	return share
}

func (b *bag) has(field string) bool {
	for g, part := range b.parts() {
		if g.field == field && len(part.features) > 0 {
			return true
		}
	}
	return false
}

// dropSides leaves the groups of the text and the bias.
func (b *bag) dropSides() {
	start, kept := 0, 0
	for i, g := range b.groups {
		if !g.side() {
			copy(b.features[kept:], b.features[start:g.end])
			kept += copy(b.values[kept:], b.values[start:g.end])
		}
		start, b.groups[i].end = g.end, kept
	}
	b.features, b.values = b.features[:kept], b.values[:kept]
}

// fitFallback gives s a fallback if it needs one. It uses p up.
func (t *trainer) fitFallback(ctx context.Context, p *problem, s *scorer, cost float64) error {
	if len(t.Fields) == 1 || !slices.Contains(t.Fields, textField) {
		return nil
	}
	parts := s.sideParts(p.bags)
	if t.start != nil && t.start.fallback != nil {
		parts = t.start.fallback.parts
		t.startFrom(p, t.start.fallback.table)
	}
	if slices.Max(parts) == 0 {
		return nil
	}
	for i := range p.bags {
		p.bags[i].dropSides()
	}
	weights, err := t.solve(ctx, p, cost)
	if err != nil {
		return err
	}
	s.fallback = &fallback{newTable(weights), parts}
	return nil
}

// sideParts returns each side field's part of their squared scores over the bags.
func (s *scorer) sideParts(bags []bag) []float32 {
	squares, scores, total := make([]float64, len(s.features.Fields)), make([]float32, s.width), tiny
	for i := range bags {
		for g, part := range bags[i].parts() {
			if !g.side() {
				continue
			}
			s.score(&part, scores)
			square := float64(kernel.Dot(scores, scores))
			squares[slices.Index(s.features.Fields, g.field)] += square
			total += square
		}
	}
	parts := make([]float32, len(squares))
	for i, square := range squares {
		parts[i] = float32(square / total)
	}
	return parts
}

func (f *fallback) save(into store.Store, width int) {
	if f != nil {
		f.saveWeights(into, width)
		into.Put("parts", f.parts)
	}
}

// restoreFallback returns nil if none was saved.
func (s *scorer) restoreFallback(from store.Store) (_ *fallback, err error) {
	if !from.Has("weights") {
		return nil, nil
	}
	f := new(fallback)
	if f.table, err = restoreTable(from, s.index.len(), s.width); err != nil {
		return nil, err
	}
	if f.parts, err = from.Get[float32]("parts", len(s.features.Fields)); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(f.parts, func(part float32) bool { return !(part >= 0 && part <= 1) }) {
		return nil, errors.New("the parts of the fields are out of range")
	}
	return f, nil
}
