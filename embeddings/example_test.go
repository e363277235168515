package embeddings_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/tokenize"
)

func ExampleTrain() {
	texts := func(yield func(string, error) bool) { // or dataset.Texts(path, options)
		for range 200 {
			if !yield("Cats chase mice. Dogs chase mice. Rain falls softly. Snow falls softly.", nil) {
				return
			}
		}
	}
	trainer := embeddings.Word2Vec{Dim: 8, Sample: 1}
	vectors, err := embeddings.Train(context.Background(), trainer, texts, tokenize.Unicode{}, emotion.Training{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	nearest, err := vectors.Similar("rain", 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(nearest[0].Word)
	// Output: snow
}

func ExampleVectors_Analogy() {
	const file = `man 1 0 1
woman -1 0 1
king 1 2 1
queen -1 2 1
apple 0 -1 0
`
	vectors, err := embeddings.Read(context.Background(), strings.NewReader(file), embeddings.Filter{})
	if err != nil {
		log.Fatal(err)
	}
	answers, err := vectors.Analogy("man", "king", "woman", 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answers[0].Word)
	// Output: queen
}
