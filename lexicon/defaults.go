package lexicon

import (
	_ "embed" // for the word lists

	"github.com/affect/affect/internal/wordfile"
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
	return FromLists(builtIn(positiveText, sheet.list), builtIn(negativeText, sheet.list))
}

// DefaultRules returns a new copy of the built-in English and Chinese rules.
func DefaultRules() Rules { return builtIn(rulesText, sheet.rules) }

func builtIn[T any](text string, read func(sheet) (T, error)) T {
	value, err := parse("built-in", wordfile.Plain(text, "built-in"), read)
	if err != nil {
		panic("lexicon: a built-in list is malformed: " + err.Error())
	}
	return value
}
