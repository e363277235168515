package emotion

import (
	"context"
	"slices"
	"strings"

	"github.com/affect/affect/nn"
)

// textIsFixed reports whether training cannot change the vectors of the text encoder.
func (net *network) textIsFixed() bool {
	learns := func(p *nn.Param) bool { return !p.Frozen && strings.HasPrefix(p.Name, "text.") }
	readsMore := slices.ContainsFunc(net.text.Fields, func(field string) bool { return field != "text" && field != "aspect" })
	return net.options.Text != nil && !net.text.Conditioned && !readsMore && !slices.ContainsFunc(net.params.List, learns)
}

// encodeOnce encodes the task's texts, and returns a [Text.Encode] that looks them up.
// Where the encoder is frozen, that saves running it in every epoch.
func (net *network) encodeOnce(ctx context.Context, task *Task) (func(*Batch, *nn.Value) (*nn.Value, error), error) {
	const reportEvery = 512
	docs := slices.Concat(task.Train.Docs, task.Validation.Docs)
	vectors, places := make([][]float32, len(docs)), make(map[[2]string]int, len(docs))
	for first := 0; first < len(docs); first += reportEvery {
		task.Report(Progress{Stage: "encoding", Done: first, Total: len(docs)})
		err := eachChunk(ctx, docs[first:min(first+reportEvery, len(docs))], task.input, func(places []int, w *workspace) error {
			b := batches.Get().(*Batch)
			defer b.release()
			b.start(net, w.docs, nn.Pass{Precision: precisions[net.options.Precision]})
			y, err := net.text.Encode(b, nil)
			for i := 0; err == nil && i < len(places); i++ {
				vectors[first+places[i]] = slices.Clone(y.Row(i))
			}
			return err
		})
		if err != nil {
			return nil, withoutIndex(err)
		}
	}
	task.Report(Progress{Stage: "encoding", Done: len(docs), Total: len(docs), Result: "done"})
	for i := range docs {
		places[[2]string{docs[i].Text, docs[i].Aspect}] = i
	}
	return func(b *Batch, _ *nn.Value) (*nn.Value, error) {
		y := b.New(len(b.Docs), net.text.Width)
		for i := range b.Docs {
			copy(y.Row(i), vectors[places[[2]string{b.Docs[i].Text, b.Docs[i].Aspect}]])
		}
		return y, nil
	}, nil
}
