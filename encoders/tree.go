package encoders

import (
	"math"

	"github.com/affect/affect/nn"
)

// autoencoder merges two nodes into a parent, and rebuilds them from it.
type autoencoder struct {
	// halves gives a node's share of a parent as the left child, then as the
	// right. It is applied once a node, and once a distinct word, not once a pair.
	halves  *nn.Linear
	rebuild [2]*nn.Linear
}

// forest is a binary tree over each sequence. Its nodes are the input rows, then
// the parents in rounds: each round adds one to every tree that is not finished.
type forest struct {
	nodes    *nn.Value
	leaves   int
	children [2][]int32 // of each parent
	sizes    []int32    // the leaves under each node
	roots    []int32
	members  []int32 // the nodes, tree by tree
	trees    nn.Spans
	rounds   nn.Spans // of parents
}

// share is the left child's part of the leaves under two nodes.
func (f *forest) share(left, right int32) float32 {
	return float32(f.sizes[left]) / float32(f.sizes[left]+f.sizes[right])
}

// grower merges, in every sequence, the adjacent pair that is rebuilt best. A
// node sits in the slot of its first leaf, which also stands for the pair that it starts.
type grower struct {
	forest
	*autoencoder
	g      *nn.Graph
	spans  nn.Spans
	breaks []float32 // by leaf, or nil: what a merge with the leaves before it adds to its error

	leafHalves   *nn.Value
	parentHalves nn.Matrix
	lengths      []float32 // of each parent, before it was made a unit vector

	node, before, after []int32 // by slot; -1 at the ends
	candidates          nn.Matrix
	errors, norms       []float32
	winners             []int32 // a tournament of each sequence's slots, for the least error
	owner               []int32 // the sequence of each slot
}

func (a *autoencoder) grow(g *nn.Graph, x *nn.Value, spans nn.Spans, breaks []float32) forest {
	leaves, parents, width := x.Rows, x.Rows-spans.Len(), x.Cols
	w := grower{
		autoencoder: a, g: g, spans: spans, breaks: breaks, leafHalves: g.Map(a.halves, x),
		parentHalves: g.Matrix(parents, 2*width), lengths: g.Floats(parents),
		node: g.Ints(leaves), before: g.Ints(leaves), after: g.Ints(leaves), owner: g.Ints(leaves),
		candidates: g.Matrix(leaves, width), errors: g.Floats(leaves), norms: g.Floats(leaves), winners: g.Ints(2 * leaves),
		nodes: g.New(leaves+parents, width), leaves: leaves, sizes: g.Ints(leaves + parents),
		children: [2][]int32{g.Ints(parents)[:0], g.Ints(parents)[:0]}, roots: g.Ints(spans.Len()),
		members: g.Ints(leaves + parents), trees: g.Ints(len(spans)), rounds: g.NewSpans(parents),
	}
	w.leafHalves.Row(0) // fetched now, it outlives the scratch memory of each round
	open, pairs := w.plant(x)
	for len(open) > 0 {
		for ; len(pairs) > pairsAtOnce; pairs = pairs[:len(pairs)-pairsAtOnce] {
			w.try(pairs[len(pairs)-pairsAtOnce:])
		}
		w.try(pairs)
		open, pairs = w.round(open, pairs[:0])
	}
	if g.Recording() {
		recorded := w
		g.OnBackward(func() { recorded.backward(x) })
	}
	return w.forest
}

const (
	pairsAtOnce = 96
	noLength    = 1e-4
)

var never = float32(math.Inf(1))

// plant makes the leaves, and returns the unfinished sequences and all the pairs.
func (w *grower) plant(x *nn.Value) (open, pairs []int32) {
	open, pairs = w.g.Ints(w.spans.Len())[:0], w.g.Ints(x.Rows)[:0]
	w.trees[0] = 0
	for i := range int32(w.spans.Len()) {
		first, last := w.spans[i], w.spans[i+1]
		w.roots[i], w.trees[i+1] = first, 2*last-i-1
		for slot := first; slot < last; slot++ {
			copy(w.nodes.Row(int(slot)), x.Row(int(slot)))
			w.node[slot], w.before[slot], w.after[slot], w.owner[slot] = slot, slot-1, slot+1, i
			w.sizes[slot], w.errors[slot], w.members[w.trees[i]+slot-first] = 1, never, slot
			w.winners[first+slot], w.winners[last+slot] = last-1, slot
			if slot+1 < last {
				pairs = append(pairs, slot)
			}
		}
		if w.before[first], w.after[last-1] = -1, -1; last-first > 1 {
			open = append(open, i)
		}
	}
	return open, pairs
}

func (w *grower) halvesOf(node int32) []float32 {
	if int(node) < w.leaves {
		return w.leafHalves.Row(int(node))
	}
	return w.parentHalves.Row(int(node) - w.leaves)
}

// try finds the parent that each pair would have, and its error.
func (w *grower) try(pairs []int32) {
	g, width := w.g, w.nodes.Cols
	defer g.Release(g.Mark())
	parents, left, right := g.Matrix(len(pairs), width), g.Matrix(len(pairs), width), g.Matrix(len(pairs), width)
	for i, slot := range pairs {
		nn.Sum(parents.Row(i), w.halvesOf(w.node[slot]), w.halvesOf(w.node[w.after[slot]])[width:])
	}
	nn.TanhOf(parents.Data, parents.Data)
	for i, slot := range pairs {
		parent := parents.Row(i)
		w.norms[slot] = float32(math.Sqrt(float64(nn.Dot(parent, parent)) + 1e-12))
		nn.Scale(parent, 1/w.norms[slot], parent)
		copy(w.candidates.Row(int(slot)), parent)
	}
	g.Multiply(left, parents, w.rebuild[0].W, w.rebuild[0].B)
	g.Multiply(right, parents, w.rebuild[1].W, w.rebuild[1].B)
	for i, slot := range pairs {
		a, b := w.node[slot], w.node[w.after[slot]]
		share := w.share(a, b)
		miss := share*nn.Distance(left.Row(i), w.nodes.Row(int(a))) + (1-share)*nn.Distance(right.Row(i), w.nodes.Row(int(b)))
		if w.breaks != nil {
			miss += w.breaks[w.after[slot]]
		}
		if !(miss < never) { // a diverging run must still finish its trees
			miss = math.MaxFloat32
		}
		w.setError(slot, miss)
	}
}

func (w *grower) setError(slot int32, miss float32) {
	w.errors[slot] = miss
	first, last := w.spans[w.owner[slot]], w.spans[w.owner[slot]+1]
	winners := w.winners[2*first : 2*last]
	for at := (last - first + slot - first) / 2; at > 0; at /= 2 {
		a, b := winners[2*at], winners[2*at+1]
		if w.errors[b] < w.errors[a] {
			a = b
		}
		winners[at] = a
	}
}

// round merges the best pair of each open sequence. It returns those still open, and the pairs that changed.
func (w *grower) round(open, pairs []int32) (_, _ []int32) {
	from, still := len(w.children[0]), open[:0]
	for _, i := range open {
		slot := w.winners[2*w.spans[i]+1]
		gone, made := w.after[slot], len(w.children[0])
		left, right, parent := w.node[slot], w.node[gone], int32(w.leaves+made)
		copy(w.nodes.Row(int(parent)), w.candidates.Row(int(slot)))
		w.children[0], w.children[1] = append(w.children[0], left), append(w.children[1], right)
		w.sizes[parent], w.lengths[made] = w.sizes[left]+w.sizes[right], w.norms[slot]
		w.roots[i], w.members[w.trees[i+1]-int32(len(w.rounds))] = parent, parent

		w.node[slot], w.after[slot] = parent, w.after[gone]
		w.setError(gone, never)
		if next := w.after[slot]; next >= 0 {
			w.before[next], pairs = slot, append(pairs, slot)
		} else {
			w.setError(slot, never)
		}
		if w.before[slot] >= 0 {
			pairs = append(pairs, w.before[slot])
		}
		if w.before[slot] >= 0 || w.after[slot] >= 0 {
			still = append(still, i)
		}
	}
	to := len(w.children[0])
	w.rounds = append(w.rounds, int32(to))
	w.g.Multiply(w.parentHalves.Slice(from, to), w.nodes.Data().Slice(w.leaves+from, w.leaves+to), w.halves.W, w.halves.B)
	return still, pairs
}

func (w *grower) backward(x *nn.Value) {
	g, width, all := w.g, w.nodes.Cols, w.nodes.Rows
	parents, dParents := w.nodes.Data().Slice(w.leaves, all), w.nodes.Grad().Slice(w.leaves, all)
	dHalves, squashed := g.Zeros(parents.Rows, 2*width).Data(), g.Floats(width)
	dHalvesOf := func(node int32) []float32 {
		if int(node) < w.leaves {
			return w.leafHalves.GradRow(int(node))
		}
		return dHalves.Row(int(node) - w.leaves)
	}
	for round := w.rounds.Len() - 1; round >= 0; round-- {
		from, to := w.rounds.At(round)
		g.MultiplyBack(dParents.Slice(from, to), dHalves.Slice(from, to), w.halves.W)
		for i := from; i < to; i++ {
			parent, d := parents.Row(i), dParents.Row(i)
			if w.lengths[i] < noLength { // a zero vector has no direction to turn, and dividing by its length overflows
				continue
			}
			nn.Axpy(d, -nn.Dot(d, parent), parent) // the part along a unit vector changes nothing
			nn.Scale(d, 1/w.lengths[i], d)
			nn.Scale(squashed, w.lengths[i], parent)
			nn.TanhGrad(dHalvesOf(w.children[0][i])[:width], d, squashed)
			nn.TanhGrad(dHalvesOf(w.children[1][i])[width:], d, squashed)
		}
	}
	g.Learn(w.halves.W, w.halves.B, parents, dHalves)
	for leaf := range w.leaves {
		nn.Axpy(x.GradRow(leaf), 1, w.nodes.GradRow(leaf))
	}
}
