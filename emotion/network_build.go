package emotion

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

// build makes the parts: from the corpus into state, or without one, from state.
func (n Network) build(state store.Store, target Target, tokenizer Tokenizer, corpus *Corpus) (*network, error) {
	seed := uint64(0)
	if corpus != nil {
		seed = corpus.Task.Seed
	}
	net := &network{options: n, target: target, state: state, tokenizer: tokenizer, params: nn.NewParams(seed, n.TableMB<<20)}
	net.precision = precisions[n.Precision]
	b := &Builder{Scope: net.params.Scope(state, corpus == nil), Target: target, Tokenizer: tokenizer, Corpus: corpus, NewWords: n.newWords}
	reading := b
	if net.options.base, net.options.newWords = nil, nil; n.base != nil {
		reading = &Builder{Scope: net.params.Scope(state, true), Target: target, Tokenizer: tokenizer}
	}
	if err := cmp.Or(net.buildParts(reading, b), net.params.Err()); err != nil {
		return nil, err
	}
	return net, nil
}

// buildParts makes the words and the text encoder with reading, and the rest with b.
func (net *network) buildParts(reading, b *Builder) (err error) {
	n := net.options
	if len(n.texts()) > 0 {
		if b.Words, err = n.Words.Build(reading.Sub("words")); cmp.Or(err, net.params.Err()) != nil {
			return fmt.Errorf("words: %w", cmp.Or(err, net.params.Err()))
		}
		if net.words, reading.Words = b.Words, b.Words; b.Words.Settled != nil {
			net.options.Words = b.Words.Settled
		}
	}
	widths := map[Join]int{}
	for i, part := range n.Sources {
		source, err := part.Build(b.Sub(fmt.Sprint("sources.", i)))
		if err != nil {
			return fmt.Errorf("source %s: %w", describe(part), err)
		}
		source.Name, source.Join = cmp.Or(source.Name, describe(part)), cmp.Or(source.Join, Concat)
		widths[source.Join] += source.Width
		net.sources = append(net.sources, source)
	}
	if err := net.buildText(reading, widths[Condition]); err != nil {
		return err
	}
	widths[Concat] += net.text.Width
	for _, source := range net.sources {
		if err := net.checkJoin(source); err != nil {
			return fmt.Errorf("source %s joins by %s, but %w", source.Name, source.Join, err)
		}
	}
	if net.head, err = n.Classifier.Build(b.Sub("classifier"), widths[Concat]); err != nil {
		return fmt.Errorf("classifier: %w", err)
	}
	if net.head.Settled != nil {
		net.options.Classifier = net.head.Settled
	}
	return nil
}

func (net *network) buildText(b *Builder, condition int) (err error) {
	switch n := &net.options; {
	case n.Sentence != nil:
		net.text, err = n.textEncoder().Build(b, condition)
	case n.Text != nil:
		net.text, err = n.Text.Build(b.Sub("text"), condition)
		if err = cmp.Or(err, net.params.Err()); err == nil && (net.text.Encode == nil || net.text.Tokenizer == nil) {
			err = errors.New("it lacks Encode or a Tokenizer")
		}
		if err != nil {
			return fmt.Errorf("text encoder %s: %w", describe(n.Text), err)
		}
		if net.text.Settled != nil {
			n.Text = net.text.Settled
		}
	}
	return err
}

func (net *network) checkJoin(source Source) error {
	encoders := describe(net.options.textEncoder())
	switch {
	case source.Join == Concat:
	case source.Join != Product && source.Join != Condition:
		return errors.New("the joins are concat, product and condition")
	case net.text.Encode == nil:
		return errors.New("the network does not read the text; join it by concat")
	case source.Join == Product && source.Width != net.text.Width:
		return fmt.Errorf("it is %d wide and the text's vector from %s is %d", source.Width, encoders, net.text.Width)
	case source.Join == Condition && !net.text.Conditioned:
		return fmt.Errorf("nothing in %s uses its %d numbers; pool by attention, or join it by concat", encoders, source.Width)
	}
	return nil
}
