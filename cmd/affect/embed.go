package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/options"
)

type embedCmd struct {
	Texts   embedTextsCmd   `cmd:"" help:"Give each text a vector, as JSON Lines."`
	Train   embedTrainCmd   `cmd:"" help:"Train word vectors on any texts, with word2vec."`
	Similar embedSimilarCmd `cmd:"" help:"List the nearest words, or answer an analogy."`
	Convert embedConvertCmd `cmd:"" help:"Write a vector file in another format, or only its first words."`
}

// vectorsInFlags name a vector file to read.
type vectorsInFlags struct {
	Vectors string `required:"" placeholder:"FILE" predictor:"file" help:"Word vectors: word2vec, GloVe or fastText .vec, gzipped or not."`
	Limit   uint32 `placeholder:"N" help:"Read only the first N words, which are usually the commonest."`
}

func (f vectorsInFlags) read(ctx context.Context) (*embeddings.Vectors, error) {
	return embeddings.ReadFile(ctx, f.Vectors, embeddings.Filter{Others: int(f.Limit)})
}

// vectorsOutFlags name a vector file to write.
type vectorsOutFlags struct {
	Out    string            `required:"" placeholder:"FILE" predictor:"file" help:"Where to save the vectors; gzipped if it ends in .gz."`
	Format embeddings.Format `enum:",text,binary,glove" default:"" placeholder:"NAME" help:"text (word2vec's; the default), binary (the default for .bin) or glove (no header)."`
}

func (f vectorsOutFlags) write(c *console, vectors *embeddings.Vectors) error {
	if err := vectors.WriteFile(f.Out, f.Format); err != nil {
		return err
	}
	c.noticef("saved %s: %d words of %d dimensions", f.Out, vectors.Len(), vectors.Dim)
	return nil
}

// word2vecFlags converts to [embeddings.Word2Vec].
type word2vecFlags struct {
	Method    string  `placeholder:"NAME" help:"skipgram (the default), or cbow, which is faster but weaker on rare words."`
	Dim       int     `placeholder:"N" help:"The size of a vector (100)."`
	Window    int     `placeholder:"N" help:"The most words of context on each side (5)."`
	Negatives int     `placeholder:"N" help:"Noise words for each window (5)."`
	Sample    float64 `placeholder:"SHARE" help:"Thin out words above this share of the text (0.001); 1 keeps them all."`
	MinCount  int     `placeholder:"N" help:"Leave out rarer words (5)."`
	MaxWords  int     `placeholder:"N" help:"Keep only the commonest words (2000000)."`
	Epochs    int     `placeholder:"N" help:"Passes over the text (5, or up to 20 for a small one)."`
	Rate      float64 `placeholder:"RATE" help:"The first learning rate (0.05)."`

	From *embeddings.Vectors `kong:"-"`
}

type embedTrainCmd struct {
	Data files  `sep:"none" required:"" placeholder:"FILE" predictor:"file" help:"Plain lines or any data file; labels are not needed."`
	From string `placeholder:"FILE" predictor:"file" help:"Word vectors to go on from, which keep all their words."`
	vectorsOutFlags
	tokenizerFlag
	threadsFlag
	Word2Vec word2vecFlags `embed:"" group:"training"`
	Seed     uint64        `group:"training" placeholder:"N" help:"The same seed gives the same vectors."`
	dataFlags
}

func (cmd *embedTrainCmd) Run(ctx context.Context, c *console) error {
	trainer := embeddings.Word2Vec(cmd.Word2Vec)
	if _, err := options.Resolve(trainer); err != nil {
		return usageError{err}
	}
	tokenizer, err := cmd.tokenizer()
	if err := cmp.Or(err, atomicfile.Check(cmd.Out)); err != nil {
		return err
	}
	if cmd.From != "" {
		if trainer.From, err = embeddings.ReadFile(ctx, cmd.From, embeddings.Filter{}); err != nil {
			return err
		}
	}
	training := emotion.Training{Seed: cmd.Seed, Progress: c.progress}
	vectors, err := embeddings.Train(cmd.limit(ctx), trainer, cmd.Data.texts(cmd.options(c)), tokenizer, training)
	if errors.Is(err, embeddings.ErrTooLittleText) {
		return fmt.Errorf("%s: %w; add text or lower --min-count", cmd.Data, err)
	}
	if err != nil {
		return err
	}
	return cmd.write(c, vectors)
}

type embedSimilarCmd struct {
	vectorsInFlags
	Words []string `arg:"" name:"word" help:"A word, or several to add up."`
	Minus []string `placeholder:"WORD" sep:"none" help:"A word to subtract, as in: king woman --minus man."`
	Top   uint32   `short:"n" default:"10" help:"How many words to list."`
}

func (cmd *embedSimilarCmd) Run(ctx context.Context, c *console) error {
	vectors, err := cmd.read(ctx)
	if err != nil {
		return err
	}
	for _, words := range [][]string{cmd.Words, cmd.Minus} {
		for i, word := range words {
			if _, ok := vectors.Lookup(word); !ok {
				words[i] = fold.Simplified(strings.ToLower(word)) // as tokenizers do
			}
		}
	}
	nearest, err := vectors.Combine(cmd.Words, cmd.Minus, int(cmd.Top))
	if err != nil {
		return fmt.Errorf("%s: %w", cmd.Vectors, err)
	}
	rows := make([][]string, len(nearest))
	for i, near := range nearest {
		rows[i] = []string{near.Word, fmt.Sprintf("%.3f", near.Similarity)}
	}
	c.printColumns(rows, runewidth.FillLeft)
	return nil
}

type embedConvertCmd struct {
	vectorsInFlags
	vectorsOutFlags
}

func (cmd *embedConvertCmd) Run(ctx context.Context, c *console) error {
	if err := atomicfile.Check(cmd.Out); err != nil {
		return err
	}
	vectors, err := cmd.read(ctx)
	if err != nil {
		return err
	}
	return cmd.write(c, vectors)
}
