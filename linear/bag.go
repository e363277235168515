package linear

import (
	"math"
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
}

func (b *bag) clone() bag {
	return bag{slices.Clone(b.features), slices.Clone(b.values), slices.Clone(b.groups)}
}

// numberer is the scratch memory of [bag.number].
type numberer struct {
	*index
	ids  []uint32
	sums []float32 // by id; all zero between groups
}

func newNumberer(x *index) *numberer { return &numberer{index: x, sums: make([]float32, x.len()+1)} }

// number drops unknown features and merges a group's repeats. Above one, a
// feature's summed strength counts by its square root.
func (b *bag) number(n *numberer) {
	n.ids = slices.Grow(n.ids[:0], len(b.features))[:len(b.features)]
	n.find(b.features, n.ids)
	features, values, sums, start, kept := b.features, b.values, n.sums, 0, 0
	for g := range b.groups {
		ids := n.ids[start:b.groups[g].end]
		for i, id := range ids {
			sums[id] += values[start+i]
		}
		sums[n.len()] = 0
		for _, id := range ids {
			sum := sums[id]
			features[kept], values[kept], sums[id] = id, sum, 0
			kept += int(one(math.Float32bits(sum) != 0))
		}
		start, b.groups[g].end = b.groups[g].end, kept
	}
	b.features, b.values = features[:kept], values[:kept]
	for i, sum := range b.values {
		// The bits of positive floats order as they do, and integers compare without a branch.
		size := math.Float32frombits(max(math.Float32bits(sum)&^(1<<31), math.Float32bits(1)))
		b.values[i] = sum / float32(math.Sqrt(float64(size)))
	}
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
