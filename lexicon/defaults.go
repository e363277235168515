package lexicon

import (
	_ "embed" // for the word lists
	"io"
	"strings"
)

var (
	//go:embed data/positive.txt
	positiveText string
	//go:embed data/negative.txt
	negativeText string
	//go:embed data/rules.tsv
	rulesText string
)

// DefaultSeeds returns a new copy of the built-in English and Chinese opinion
// words, each with the polarity 1 or -1.
func DefaultSeeds() Lexicon {
	return FromLists(builtIn(positiveText, ReadList), builtIn(negativeText, ReadList))
}

// DefaultRules returns a new copy of the built-in English and Chinese rules.
func DefaultRules() Rules { return builtIn(rulesText, ReadRules) }

func builtIn[T any](text string, read func(io.Reader) (T, error)) T {
	value, err := read(strings.NewReader(text))
	if err != nil {
		panic("lexicon: a built-in list is malformed: " + err.Error())
	}
	return value
}
