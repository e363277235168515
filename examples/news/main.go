// Command news learns the emotion of news comments from their text, their
// article and the readers' votes, and shows what each of those adds to an answer.
//
//	go run ./examples/news examples/data/news-comments.jsonl news.affect
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

// network is a small Bi-HSNN; registry.Preset("bi-hsnn") gives the full size.
var network = emotion.Network{
	Tokenizer:  tokenize.Unicode{},
	Words:      embeddings.Table{Dim: 32},
	Sentence:   sentence,
	Document:   document,
	Sources:    []emotion.SideSource{fusion.Article{Sentence: sentence, Document: document}, fusion.Votes{}},
	Classifier: fusion.Softmax{},
}

var (
	sentence = encoders.CNN{Widths: []int{3, 4, 5}, Filters: 16}
	document = encoders.LSTM{Units: 16, Bidirectional: true}
)

// One comment under two news items.
var comments = []emotion.Document{
	{Text: "I never expected this", Article: "The park reopens, and children fill the new playground.", Votes: map[string]float64{"joy": 90, "surprise": 6}},
	{Text: "I never expected this", Article: "The firm hid the leak for years and raised its prices.", Votes: map[string]float64{"anger": 90, "sadness": 6}},
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: news COMMENTS MODEL")
	}
	if err := run(context.Background(), os.Stdout, os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, dataPath, modelPath string) error {
	set, err := dataset.Read(ctx, dataPath, dataset.Options{})
	if err != nil {
		return err
	}
	model, err := network.Fit(ctx, set.Examples, emotion.Training{Seed: 1, Notice: func(s string) { log.Print(s) }})
	if err != nil {
		return set.Locate(err) // names the file and line of a bad row
	}
	if err := registry.SaveFile(modelPath, model); err != nil {
		return err
	}
	for _, comment := range comments {
		why, err := model.(emotion.Explainer).Explain(ctx, comment)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%q under %q: %s\n", comment.Text, comment.Article, why.Label)
		for _, label := range model.Labels() {
			fmt.Fprintf(out, "  %-9s %5.1f%%\n", label, 100*why.Scores[label])
		}
		for _, source := range why.Sources {
			fmt.Fprintf(out, "  weight of the %s: %+.2f\n", source.Source, source.Weight)
		}
	}
	return nil
}
