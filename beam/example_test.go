package affectbeam_test

import (
	"context"
	"fmt"
	"log"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"

	affectbeam "github.com/affect/affect/beam"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/tokenize"
)

func init() { register.Function2x0(printWord) }

func printWord(word string, polarity float64) { fmt.Println(word, polarity) }

func ExampleLexicon() {
	pipeline, s := beam.NewPipelineWithRoot()
	docs := beam.Create(s, emotion.Document{Text: "good, roomy"}, emotion.Document{Text: "bad, damp"})
	pmi := lexicon.PMI{Tokenizer: tokenize.Unicode{}, MinCount: 1, Smoothing: 2}
	counts, _, err := affectbeam.Count(s, pmi, docs)
	if err != nil {
		log.Fatal(err)
	}
	words, err := affectbeam.Lexicon(s, pmi, counts)
	if err != nil {
		log.Fatal(err)
	}
	beam.ParDo0(s, printWord, words)
	if _, err := prism.Execute(context.Background(), pipeline); err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// good 0.96
	// roomy 0.6
	// damp -0.6
	// bad -0.96
}
