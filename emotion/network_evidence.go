package emotion

import (
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/nn"
)

// probe fades the main text's word vectors, and gives each word a gradient of its own.
type probe struct {
	strength     float32
	words, faded *nn.Value
	trees        []*Tree
}

func (p *probe) attach(g *nn.Graph, s *Sequences) {
	p.words, p.faded = s.Vectors, g.Scale(s.Vectors, p.strength)
	s.Vectors, s.Trees = p.faded, &p.trees
}

// Evidence implements [Witness]. The score that it shares out is the label's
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
	if net.tokenizer != nil {
		if err := net.tokenizer.Tokenize(doc.Text, &tokens); err != nil {
			return Evidence{}, err
		}
	}
	weights, err := e.wordWeights(tokens.Len())
	if err != nil {
		return Evidence{}, err
	}
	evidence, whole := NewEvidence(&tokens, weights), probe{strength: 1}
	score, err := e.score(&whole, -1)
	if err != nil {
		return Evidence{}, err
	}
	if tokens.Len() > 0 {
		evidence.Trees = inBytes(whole.trees, &tokens)
	}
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
	if e.probe = p; without >= 0 {
		e.present(without)[0] = false
	}
	logits, err := e.logits()
	if err != nil {
		return 0, err
	}
	copy(logits.GradRow(0), e.contrast)
	return kernel.Dot(logits.Row(0), e.contrast), nil
}

func (e explainer) wordWeights(words int) ([]float64, error) {
	const steps = 8
	weights := make([]float64, words)
	for step := 0; step < steps && e.of.text != nil; step++ {
		p := probe{strength: (float32(step) + 0.5) / steps}
		if _, err := e.score(&p, -1); err != nil {
			return nil, err
		}
		e.Backward()
		for i := range weights {
			weights[i] += float64(kernel.Dot(p.words.Row(i), p.faded.GradRow(i))) / steps
		}
	}
	return weights, nil
}

// inBytes changes the trees from counting words to offsets in the text.
func inBytes(trees []*Tree, tokens *Tokens) []*Tree {
	for open := append([]*Tree(nil), trees...); len(open) > 0; {
		node := open[len(open)-1]
		if open = open[:len(open)-1]; node.Left != nil {
			open = append(open, node.Left, node.Right)
		}
		node.Start, _ = tokens.Span(node.Start)
		_, node.End = tokens.Span(node.End - 1)
	}
	return trees
}
