package encoders

import (
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/nn"
)

// RAE is a recursive autoencoder. It builds a tree over each sequence by merging
// the neighbours that it can best rebuild from their parent, and gives the root
// beside the mean of all nodes.
type RAE struct {
	Reconstruction float64  `yaml:"reconstruction" default:"0.2" min:"1e-9" max:"1000" help:"weight of a node's error in rebuilding its children"`
	L2             *float64 `yaml:"l2" default:"1e-5" min:"0" max:"1" help:"penalty on the autoencoder's weights"`
}

// Build implements [emotion.SentenceEncoder] and [emotion.DocumentEncoder].
func (r RAE) Build(b *emotion.Builder, in emotion.Input) (emotion.Encoder, error) {
	return r.build(b, in.Width, nil, nil), nil
}

func (r RAE) build(b *emotion.Builder, width int, judge *judge, parts grammar) emotion.Encoder {
	a := &autoencoder{
		nn.NewLinear(b.Scope.Sub("merge"), width, 2*width),
		[2]*nn.Linear{nn.NewLinear(b.Scope.Sub("left"), width, width), nn.NewLinear(b.Scope.Sub("right"), width, width)},
	}
	for _, layer := range []*nn.Linear{a.halves, a.rebuild[0], a.rebuild[1]} {
		layer.W.Decay = float32(*r.L2)
	}
	return emotion.Encoder{Width: 2 * width, Encode: func(g *nn.Graph, s emotion.Sequences) *nn.Value {
		f := a.grow(g, s.Vectors, s.Spans, parts.breaks(g, s.Words))
		if g.Training() {
			perNode := float32(s.Documents) / float32(f.nodes.Rows)
			a.addLoss(g, &f, float32(r.Reconstruction)*perNode)
			if judge != nil {
				judge.addLoss(g, &f, s, perNode)
			}
		}
		if s.Trees != nil {
			*s.Trees = append(*s.Trees, f.draw(judge.polarities(g, f.nodes))...)
		}
		return g.Concat(g.Take(f.nodes, f.roots), g.Mean(g.Take(f.nodes, f.members), f.trees))
	}}
}

// addLoss adds each child's error, by its share of the leaves under its parent.
func (a *autoencoder) addLoss(g *nn.Graph, f *forest, weight float32) {
	parents := g.Dense(g.Slice(f.nodes, f.leaves, f.nodes.Rows))
	for side, children := range f.children {
		weights := g.Floats(parents.Rows)
		for i, child := range children {
			weights[i] = weight * f.share(child, f.children[1-side][i])
		}
		g.SquaredError(g.Map(a.rebuild[side], parents), g.Take(f.nodes, children), weights)
	}
}

// draw returns the trees, given each node's polarity.
func (f *forest) draw(polarities []float64) []*emotion.Tree {
	nodes, trees := make([]emotion.Tree, f.nodes.Rows), make([]*emotion.Tree, len(f.roots))
	for i := range nodes {
		nodes[i] = emotion.Tree{Start: i, End: i + 1, Polarity: polarities[i]}
		if i >= f.leaves {
			left, right := &nodes[f.children[0][i-f.leaves]], &nodes[f.children[1][i-f.leaves]]
			nodes[i].Start, nodes[i].End, nodes[i].Left, nodes[i].Right = left.Start, right.End, left, right
		}
	}
	for i, root := range f.roots {
		trees[i] = &nodes[root]
	}
	return trees
}
