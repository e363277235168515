package transformer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/nn"
)

// ErrNotClassifier is the error of opening a bare encoder as a classifier.
var ErrNotClassifier = errors.New("it is an encoder with no classifier; it gives vectors, and can be fine-tuned on labelled rows")

// OpenClassifier reads a published sequence classifier: a folder, or a name that
// [checkpoint.Open] knows. The model has the checkpoint's own labels and scores. It is
// an [*emotion.Trained] network, so it also explains, gives vectors, saves and trains on.
func OpenClassifier(ctx context.Context, name string, o Options) (emotion.Model, error) {
	c, err := checkpoint.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	head := c.Config.Head
	if head == nil && (c.Has("classifier.weight") || c.Has("classifier.out_proj.weight")) {
		return nil, fmt.Errorf("checkpoint %s: only the classifier of a …ForSequenceClassification with two or more labels can be run, and no regression", name)
	} else if head == nil {
		return nil, fmt.Errorf("checkpoint %s: %w", name, ErrNotClassifier)
	}
	target := emotion.Target{Kind: emotion.SingleLabel, Labels: emotion.SortedLabels(slices.Values(head.Labels))}
	if head.MultiLabel {
		target.Kind = emotion.MultiLabel
	}
	encoder, err := options.Resolve(Encoder{Checkpoint: c.Name, Pool: PoolHead, Window: widestWindow})
	if err != nil {
		return nil, err
	}
	network := emotion.Network{Text: publishedText{encoder, c, o.precision()}, Classifier: publishedHead{c}, Precision: "int8"}
	if o.Exact {
		network.Precision = "float32"
	}
	model, err := network.Assemble(ctx, target)
	if err != nil {
		return nil, err
	}
	return model, nil
}

// publishedText is an [Encoder] that is not to be trained, and so is rounded as it is read.
type publishedText struct {
	encoder    Encoder
	checkpoint *checkpoint.Checkpoint
	precision  nn.Precision
}

func (p publishedText) String() string { return p.encoder.String() }

func (p publishedText) Build(b *emotion.Builder, _ int) (emotion.Text, error) {
	if err := p.encoder.copyCheckpoint(b.Corpus.Context, b.Store, p.checkpoint, p.precision); err != nil {
		return emotion.Text{}, err
	}
	return p.encoder.text(b)
}

// publishedHead is a [fusion.Softmax] with a checkpoint's weights, in the order of the target's labels.
type publishedHead struct{ checkpoint *checkpoint.Checkpoint }

func (p publishedHead) Build(b *emotion.Builder, width int) (emotion.Head, error) {
	labels := p.checkpoint.Config.Head.Labels
	weights, weightsErr := p.checkpoint.Tensor("classifier.weight", len(labels), width)
	biases, biasesErr := p.checkpoint.Tensor("classifier.bias", len(labels))
	if err := cmp.Or(weightsErr, biasesErr); err != nil {
		return emotion.Head{}, err
	}
	columns := func(rows []float32) nn.Init {
		return func(m nn.Matrix, _ *rand.Rand) {
			for j, label := range b.Target.Labels {
				for i, x := range rows[slices.Index(labels, label)*m.Rows:][:m.Rows] {
					m.Row(i)[j] = x
				}
			}
		}
	}
	output := &nn.Linear{W: b.Param("weight", width, len(labels), columns(weights)), B: b.Param("bias", 1, len(labels), columns(biases))}
	return emotion.Head{Logits: func(g *nn.Graph, x *nn.Value) *nn.Value { return g.Map(output, x) }, Settled: fusion.Softmax{}}, nil
}
