// Command corpus learns word vectors and then a lexicon from plain text, and
// with both trains PMI-RAE on labelled rows. It writes all three into a folder.
//
//	go run ./examples/corpus examples/data/en-reviews.csv examples/data/en-reviews.csv out
//
// The first file needs no labels, and should be as large as you can make it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
	_ "github.com/affect/affect/tokenize/gse" // for Chinese words
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: corpus TEXTS LABELLED FOLDER")
	}
	if err := run(context.Background(), os.Stdout, os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, textPath, labelledPath, folder string) error {
	set, err := dataset.Read(ctx, labelledPath, dataset.Options{})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	texts := dataset.Texts(textPath, dataset.Options{}) // streamed, on each pass
	training := emotion.Training{Seed: 1, Notice: func(s string) { log.Print(s) }}
	training.AllRows = len(set.Examples) < 500 // a tenth of so few cannot tell when to stop

	// All three steps must cut words alike, so the tokenizer is chosen once.
	pmi, err := lexicon.PMI{Tokenizer: tokenize.Words{}}.Choose(texts)
	if err != nil {
		return err
	}

	vectors, err := embeddings.Train(ctx, embeddings.Word2Vec{}, texts, pmi.Tokenizer, training)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "vectors for %d words\n", vectors.Len())

	polarities, err := pmi.Build(ctx, texts)
	if err != nil {
		return err
	}
	words := polarities.Words()
	fmt.Fprintf(out, "a lexicon of %d words, from %q to %q\n", len(words), words[0], words[len(words)-1])

	model, err := emotion.Network{
		Tokenizer:  pmi.Tokenizer,
		Words:      embeddings.Table{Vectors: vectors, Scale: 0.1},
		Sentence:   encoders.PMIRAE{Lexicon: polarities, Labels: true, Clauses: true},
		Document:   encoders.Pool{},
		Classifier: fusion.Softmax{},
	}.Fit(ctx, set.Examples, training)
	if err != nil {
		return set.Locate(err)
	}
	fmt.Fprintf(out, "a model of %q\n", model.Labels())

	return errors.Join(
		vectors.WriteFile(filepath.Join(folder, "vectors.txt"), embeddings.Text),
		polarities.WriteFile(filepath.Join(folder, "lexicon.tsv")),
		registry.SaveFile(filepath.Join(folder, "pmi-rae.affect"), model), // needs neither of the others
	)
}
