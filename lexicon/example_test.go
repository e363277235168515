package lexicon_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/affect/affect/lexicon"
)

func ExampleScorer() {
	scorer, err := lexicon.NewScorer(nil, nil, nil) // the built-in seeds and rules
	if err != nil {
		log.Fatal(err)
	}
	for _, text := range []string{"非常满意", "这家店我不满意", "A lovely view, but the room was dirty"} {
		score, err := scorer.Score(text)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%+.2f %s\n", score.Polarity, text)
	}
	// Output:
	// +0.95 非常满意
	// -0.76 这家店我不满意
	// -0.54 A lovely view, but the room was dirty
}

func ExamplePMI() {
	texts := func(yield func(string, error) bool) {
		for _, text := range []string{"good, roomy", "roomy and good", "bad, damp", "damp and bad"} {
			if !yield(text, nil) {
				return
			}
		}
	}
	words, err := lexicon.PMI{MinCount: 2, Smoothing: 4}.Build(context.Background(), texts)
	if err != nil {
		log.Fatal(err)
	}
	if err := words.Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// good	0.96
	// roomy	0.6
	// damp	-0.6
	// bad	-0.96
}
