package emotion

import (
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/nn"
)

// probe watches a pass over the words of one text. It fades their vectors and
// sums their gradients, or if it has no weights, gathers the encoder's trees.
type probe struct {
	tokens       *Tokens
	strength     float32
	weights      []float64
	trees, fresh []*Tree
}

// attach takes sequences that start at word first of the text.
func (p *probe) attach(g *nn.Graph, s *Sequences, first int) {
	if p.weights == nil {
		s.Trees = &p.fresh
		return
	}
	places := g.Ints(s.Vectors.Rows)
	for i := range places {
		places[i] = int32(first + i)
	}
	s.Vectors = p.watch(g, s.Vectors, places)
}

func (p *probe) watch(g *nn.Graph, vectors *nn.Value, places []int32) *nn.Value {
	faded := g.New(vectors.Rows, vectors.Cols)
	for i, place := range places {
		if copy(faded.Row(i), vectors.Row(i)); place != nn.None {
			kernel.Scale(faded.Row(i), p.strength, faded.Row(i))
		}
	}
	g.OnBackward(func() {
		for i, place := range places {
			if place != nn.None {
				p.weights[place] += float64(kernel.Dot(vectors.Row(i), faded.GradRow(i))) / fadeSteps
			}
		}
	})
	return faded
}

// Watching reports whether the pass weighs the tokens of its one document, to explain it.
func (b *Batch) Watching() bool { return b.probe != nil && b.probe.weights != nil }

// Watch returns the vectors that a [TextEncoder] goes on with in place of those of its
// tokens, while [Batch.Watching]. For each row, places has the index of its token as
// [Text.Tokenizer] cuts the text, or [nn.None] for a marker that is no part of it.
func (b *Batch) Watch(g *nn.Graph, vectors *nn.Value, places []int32) *nn.Value {
	if !b.Watching() {
		return vectors
	}
	return b.probe.watch(g, vectors, places)
}

// collectTrees changes the fresh trees from counting rows to offsets in the text.
func (p *probe) collectTrees(first int) {
	for p.trees = append(p.trees, p.fresh...); len(p.fresh) > 0; {
		node := p.fresh[len(p.fresh)-1]
		if p.fresh = p.fresh[:len(p.fresh)-1]; node.Left != nil {
			p.fresh = append(p.fresh, node.Left, node.Right)
		}
		node.Start, _ = p.tokens.Span(first + node.Start)
		_, node.End = p.tokens.Span(first + node.End - 1)
	}
}

// sideProbe returns the probe for a source that has just read b.texts. If that
// was the text itself, its words have weight by this way too.
func (b *Batch) sideProbe() *probe {
	if !b.Watching() || b.net.options.Text != nil || len(b.texts) != 1 || b.texts[0] != b.Docs[0].Text {
		return nil
	}
	return b.probe
}

const fadeSteps = 8

// Evidence implements [EvidenceScorer]. The score that it shares out is the label's
// logit less the mean of all logits. Words get their integrated gradients, from
// zero vectors to their own, and a source gets what is lost without it.
func (net *network) Evidence(doc Document, label int) (Evidence, error) {
	contrast := make([]float32, len(net.target.Labels))
	for i := range contrast {
		if net.target.Kind != MultiLabel {
			contrast[i] = -1 / float32(len(contrast))
		}
	}
	contrast[label]++
	e := explainer{batches.Get().(*Batch), net, []Document{doc}, contrast}
	defer e.release()

	var tokens Tokens
	tokenizer := net.text.Tokenizer
	if tokenizer == nil {
		tokenizer = net.tokenizer
	}
	if tokenizer != nil {
		if err := tokenizer.Tokenize(doc.Text, &tokens); err != nil {
			return Evidence{}, err
		}
	}
	weights, err := e.wordWeights(&tokens)
	if err != nil {
		return Evidence{}, err
	}
	evidence, whole := NewEvidence(&tokens, weights), probe{tokens: &tokens}
	score, err := e.score(&whole, -1)
	if err != nil {
		return Evidence{}, err
	}
	evidence.Trees = whole.trees
	for i, source := range net.sources {
		without, err := e.score(nil, i)
		if err != nil {
			return Evidence{}, err
		}
		evidence.Sources = append(evidence.Sources, Contribution{source.Name, float64(score - without)})
	}
	return evidence, nil
}

type explainer struct {
	*Batch
	of       *network
	docs     []Document
	contrast []float32
}

// score makes a pass that is ready for Backward, leaving out a source unless that is negative.
func (e explainer) score(p *probe, without int) (float32, error) {
	e.start(e.of, e.docs, nn.Pass{Mode: nn.Trace})
	if p != nil && p.tokens.Len() > 0 {
		e.probe = p
	}
	if without >= 0 {
		e.present(without)[0] = false
	}
	logits, err := e.logits()
	if err != nil {
		return 0, err
	}
	copy(logits.GradRow(0), e.contrast)
	return kernel.Dot(logits.Row(0), e.contrast), nil
}

func (e explainer) wordWeights(tokens *Tokens) ([]float64, error) {
	p := probe{tokens: tokens, weights: make([]float64, tokens.Len())}
	for step := 0; step < fadeSteps && (e.of.words.Embed != nil || e.of.text.Encode != nil); step++ {
		p.strength = (float32(step) + 0.5) / fadeSteps
		if _, err := e.score(&p, -1); err != nil {
			return nil, err
		}
		e.Backward()
	}
	return p.weights, nil
}
