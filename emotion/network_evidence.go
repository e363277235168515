package emotion

import (
	"context"

	"github.com/affect/affect/nn"
)

// probe watches a pass over one text. It gathers the encoder's trees, and
// weighs the words and sources if it has room for their weights.
type probe struct {
	tokens         *Tokens
	words, sources []float64
	trees, fresh   []*Tree
}

// attach takes sequences that start at word first of the text.
func (b *Batch) attach(g *nn.Graph, s *Sequences, first int) {
	places := g.Ints(s.Vectors.Rows)
	for i := range places {
		places[i] = int32(first + i)
	}
	s.Vectors, s.Trees = b.Watch(g, s.Vectors, places), &b.probe.fresh
}

// Watching reports whether the pass weighs the tokens of its one document, to explain it.
func (b *Batch) Watching() bool { return b.probe != nil && len(b.probe.words) > 0 }

// Watch returns the vectors that a [TextEncoder] goes on with in place of those of its
// tokens, while [Batch.Watching]. For each row, places has the index of its token as
// [Text.Tokenizer] cuts the text, or [nn.None] for a marker that is no part of it.
func (b *Batch) Watch(g *nn.Graph, vectors *nn.Value, places []int32) *nn.Value {
	if !b.Watching() {
		return vectors
	}
	// The slope halfway stands for that of the whole way; eight points rank words no better.
	strength := float32(0.5)
	if b.net.text.Proportional {
		strength = 1
	}
	return g.Watch(vectors, places, strength, b.probe.words)
}

// watchSource weighs a source by its slope times its distance from neutral.
func (b *Batch) watchSource(source int, x *nn.Value, neutral float32) *nn.Value {
	if b.probe == nil || b.probe.sources == nil {
		return x
	}
	x = b.Concat(x) // with a gradient of its own
	b.OnBackward(func() {
		for i, slope := range x.GradRow(0) {
			b.probe.sources[source] += float64(slope * (x.Row(0)[i] - neutral))
		}
	})
	return x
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

// watchesThrough reports whether a source reads the text itself, whose words then have weight by this way too.
func (b *Batch) watchesThrough(source TextSource) bool {
	if !b.Watching() || b.net.options.Text != nil {
		return false
	}
	b.texts = source.AppendTexts(b.texts[:0], &b.Docs[0])
	return len(b.texts) == 1 && b.texts[0] == b.Docs[0].Text
}

// Until implements [Stoppable].
func (net *network) Until(ctx context.Context) Scorer {
	stoppable := *net
	stoppable.done = ctx.Done()
	return &stoppable
}

// Evidence implements [EvidenceScorer]. The score that it shares out is the label's logit
// less the mean of all logits. One pass gives words their integrated gradients, from
// zero vectors to their own, and each source its gradient times its vector.
func (net *network) Evidence(doc Document, label int) (Evidence, error) {
	b := batches.Get().(*Batch)
	defer b.release()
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
	docs := []Document{doc}
	trace := func(p *probe) (*nn.Value, error) {
		b.start(net, docs, nn.Pass{Mode: nn.Trace, Precision: net.precision})
		b.probe = p
		return b.logits()
	}
	faded := probe{tokens: &tokens, words: make([]float64, tokens.Len()), sources: make([]float64, len(net.sources))}
	logits, err := trace(&faded)
	if err != nil {
		return Evidence{}, err
	}
	net.contrast(logits.GradRow(0), label)
	if b.Backward(); b.Stopped() {
		return Evidence{}, context.Canceled
	}
	evidence := NewEvidence(&tokens, faded.words)
	for i, source := range net.sources {
		evidence.Sources = append(evidence.Sources, Contribution{source.Name, faded.sources[i]})
	}
	if len(faded.trees) > 0 { // but of faded words
		whole := probe{tokens: &tokens}
		_, err = trace(&whole)
		evidence.Trees = whole.trees
	}
	return evidence, err
}

// contrast sets the slope, by each logit, of the score that evidence shares out.
func (net *network) contrast(slope []float32, label int) {
	for i := range slope {
		if net.target.Kind != MultiLabel {
			slope[i] = -1 / float32(len(slope))
		}
	}
	slope[label]++
}
