package emotion

import (
	"context"
	"errors"
	"strings"
)

// Transfer returns a network that starts from how a trained one reads text, and learns
// any labels. Its sources, classifier and optimizer are new, and may be changed; its
// tokenizer, words and encoders must stay.
func Transfer(model Model) (Network, error) {
	if trained, ok := model.(*Trained); ok && trained != nil {
		if net, ok := trained.scorer.(*network); ok && net.text.Encode != nil && len(net.sources) == 0 {
			n := net.options
			n.base = net
			return n, nil
		}
	}
	return Network{}, errors.New("only a trained network that reads the text alone can be transferred")
}

// transfer builds a new network for the task around a copy of the base's weights.
func (n Network) transfer(ctx context.Context, task *Task) (*network, *Corpus, error) {
	n, err := n.fitTo(task)
	if err != nil {
		return nil, nil, err
	}
	state := cloneWeights(n.base.state)
	for name := range n.base.state.All() {
		if strings.HasPrefix(name, "classifier.") {
			state.Delete(name)
		}
	}
	corpus, err := newCorpus(ctx, task, n.base.tokenizer, n.texts())
	if err != nil {
		return nil, nil, err
	}
	net, err := n.build(state, task.Target, n.base.tokenizer, corpus)
	return net, corpus, err
}
