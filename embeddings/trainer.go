package embeddings

import (
	"context"
	"errors"
	"iter"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/parallel"
)

// ErrTooLittleText is wrapped by the error for a corpus with nothing to learn from.
var ErrTooLittleText = errors.New("too little text to train word vectors")

// Trainer learns word vectors from a corpus. Of the training settings it heeds
// Seed, Threads and Progress; the others belong to the model that uses the vectors.
type Trainer interface {
	Train(ctx context.Context, corpus *Corpus, training emotion.Training) (*Vectors, error)
}

// Train tokenizes texts and learns their word vectors. A tokenizer that is an
// [emotion.Chooser] reads the first texts an extra time.
func Train(ctx context.Context, trainer Trainer, texts iter.Seq2[string, error], tokenizer emotion.Tokenizer, training emotion.Training) (*Vectors, error) {
	reported := func(yield func(string, error) bool) {
		progress := emotion.Progress{Stage: "reading texts"}
		for text, err := range texts {
			if progress.Done++; progress.Done%1024 == 0 {
				training.Report(progress)
			}
			if !yield(text, err) {
				return
			}
		}
	}
	var corpus Corpus
	defer corpus.Close()
	if err := corpus.AddTexts(parallel.WithWorkers(ctx, training.Threads), reported, tokenizer); err != nil {
		return nil, err
	}
	return trainer.Train(ctx, &corpus, training)
}
