package linear

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

// bag is a document as a sparse vector. An extractor fills it with keys and
// strengths, one for each occurrence; number turns those into ids and term
// frequencies, and weigh into the values that weights multiply.
type bag struct {
	features []uint32
	values   []float32
	groups   []group
}

// group is a run of features that is scaled to a set length, so that a long
// field does not drown a short one.
type group struct {
	field  string
	end    int
	length float32
	worded bool // an explanation shares it among the words of the text
}

// side reports whether the group is neither of the text nor the bias.
func (g group) side() bool { return g.field != textField && g.field != "" }

// parts yields each group with its features.
func (b *bag) parts() iter.Seq2[group, bag] {
	return func(yield func(group, bag) bool) {
		start := 0
		for _, g := range b.groups {
			if !yield(g, bag{features: b.features[start:g.end], values: b.values[start:g.end]}) {
				return
			}
			start = g.end
		}
	}
}

func (b *bag) clone() bag {
	return bag{slices.Clone(b.features), slices.Clone(b.values), slices.Clone(b.groups)}
}

// set makes b a copy of another bag, in its own memory.
func (b *bag) set(to *bag) {
	*b = bag{append(b.features[:0], to.features...), append(b.values[:0], to.values...), append(b.groups[:0], to.groups...)}
}

// numberer is the scratch memory of [bag.number].
type numberer struct {
	ids    []uint32 // of each occurrence in the last bag
	places []uint32 // a hash table by id: one more than its place in the merged bag
}

// number drops unknown features and merges a group's repeats. Above one, a
// feature's summed strength counts by its square root.
func (b *bag) number(x *index, n *numberer) {
	n.ids = slices.Grow(n.ids[:0], len(b.features))[:len(b.features)]
	x.find(b.features, n.ids)
	features, values, unknown, start, kept := b.features, b.values, uint32(x.len()), 0, 0
	for g := range b.groups {
		known := kept
		for i := start; i < b.groups[g].end; i++ {
			features[known], values[known] = n.ids[i], values[i]
			known += int(one(n.ids[i] != unknown))
		}
		start = b.groups[g].end
		kept += n.merge(features[kept:known], values[kept:known])
		b.groups[g].end = kept
	}
	b.features, b.values = features[:kept], values[:kept]
	for i, sum := range b.values {
		// The bits of positive floats order as they do, and integers compare without a branch.
		size := math.Float32frombits(max(math.Float32bits(sum)&^(1<<31), math.Float32bits(1)))
		b.values[i] = sum / float32(math.Sqrt(float64(size)))
	}
}

// merge sums the values of equal ids into the first of them, and returns how many differ.
func (n *numberer) merge(ids []uint32, values []float32) int {
	places, mask := n.emptyTable(len(ids))
	kept := uint32(0)
	for i, id := range ids {
		value, slot := values[i], id&mask
		// A new id takes the place kept, so that new and old ones go the same way.
		ids[kept], values[kept] = id, 0
		for {
			place := places[slot]
			fresh := one(place == 0)
			if place += fresh * (kept + 1); ids[place-1] == id {
				places[slot] = place
				values[place-1] += value
				kept += fresh
				break
			}
			slot = (slot + 1) & mask
		}
	}
	return int(kept)
}

// locate replaces each of ids by its place among distinct, or by dropped.
func (n *numberer) locate(distinct, ids []uint32) {
	places, mask := n.emptyTable(len(distinct))
	slotOf := func(id uint32) *uint32 {
		slot := id & mask
		for places[slot] != 0 && distinct[places[slot]-1] != id {
			slot = (slot + 1) & mask
		}
		return &places[slot]
	}
	for place, id := range distinct {
		*slotOf(id) = uint32(place + 1)
	}
	for i, id := range ids {
		ids[i] = *slotOf(id) - 1
	}
}

func (n *numberer) emptyTable(ids int) (places []uint32, mask uint32) {
	size := 8 << bits.Len(uint(ids)) // so sparse that probes seldom go on
	n.places = slices.Grow(n.places[:0], size)[:size]
	clear(n.places)
	return n.places, uint32(size - 1)
}

// dropped is the new id of a feature that is not kept.
const dropped = math.MaxUint32

// renumber replaces each id by its element of ids.
func (b *bag) renumber(ids []uint32) {
	features, values, i, kept := b.features, b.values, 0, 0
	for g := range b.groups {
		for end := b.groups[g].end; i < end; i++ {
			id := ids[features[i]]
			features[kept], values[kept] = id, values[i]
			kept += int(one(id != dropped))
		}
		b.groups[g].end = kept
	}
	b.features, b.values = features[:kept], values[:kept]
}

// weigh multiplies each feature by its scale and brings each group to its length.
func (b *bag) weigh(scales []uint8) {
	start := 0
	for _, g := range b.groups {
		values, squares := b.values[start:g.end], float32(1e-12)
		for i, id := range b.features[start:g.end] {
			values[i] *= float32(scales[id])
			squares += values[i] * values[i]
		}
		factor := g.length / float32(math.Sqrt(float64(squares)))
		for i := range values {
			values[i] *= factor
		}
		start = g.end
	}
}

// product sets scores to the bag times weights, which has a row for each feature.
func product[W int16 | float32](b *bag, weights []W, scores []float32) {
	width, values := len(scores), b.values[:len(b.features)]
	column := 0
	// Four sums at a time stay in registers.
	for ; column+4 <= width; column += 4 {
		var s0, s1, s2, s3 float32
		for i, id := range b.features {
			x, w := values[i], (*[4]W)(weights[int(id)*width+column:])
			s0, s1, s2, s3 = s0+x*float32(w[0]), s1+x*float32(w[1]), s2+x*float32(w[2]), s3+x*float32(w[3])
		}
		copy(scores[column:], []float32{s0, s1, s2, s3})
	}
	for ; column < width; column++ {
		var sum float32
		for i, id := range b.features {
			sum += values[i] * float32(weights[int(id)*width+column])
		}
		scores[column] = sum
	}
}
