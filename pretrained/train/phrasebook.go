package main

import (
	_ "embed" // for the phrasebooks
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

var (
	//go:embed phrases/en.txt
	englishPhrases string
	//go:embed phrases/zh.txt
	chinesePhrases string
)

// phrasebook holds named lists of phrases, in which {NAME} stands for any phrase
// of that list. It supplies what is common in daily life but rare in the data,
// which is mostly about films, restaurants, hotels and books.
//
// A class of opinion words is the lists "CLASS good" and "CLASS bad", with the
// patterns "CLASS affirmed" and, if a negator turns the words round, "CLASS denied".
// Words in "CLASS plain" fit the same patterns but are neutral.
type phrasebook map[string][]string

var slot = regexp.MustCompile(`\{[a-z ]+\}`)

// wordForms are the slots for an opinion word. A verb lists its forms between slashes.
var wordForms = []string{"word", "words", "worded", "wording"}

// readPhrasebook reads lines of "NAME:", each followed by indented lines of
// phrases between bars. Other lines are comments.
func readPhrasebook(text string) phrasebook {
	book, name := phrasebook{}, ""
	for line := range strings.SplitSeq(text, "\n") {
		if phrases, ok := strings.CutPrefix(line, "\t"); ok {
			book[name] = append(book[name], split(phrases)...)
		} else if heading, ok := strings.CutSuffix(line, ":"); ok {
			name = heading
		}
	}
	return book
}

func (b phrasebook) classes() (classes []string) {
	for _, name := range slices.Sorted(maps.Keys(b)) {
		if class, ok := strings.CutSuffix(name, " affirmed"); ok {
			classes = append(classes, class)
		}
	}
	return classes
}

// say picks a phrase of a list and fills its slots, from given or else at random.
func (b phrasebook) say(random *rand.Rand, list string, given map[string]string) string {
	if text, ok := given[list]; ok {
		return text
	}
	return slot.ReplaceAllStringFunc(b[list][random.IntN(len(b[list]))], func(name string) string {
		return b.say(random, strings.Trim(name, "{}"), given)
	})
}

// forms gives the slots that an opinion word fills.
func forms(word string) map[string]string {
	given := map[string]string{}
	for i, form := range strings.Split(word, "/") {
		given[wordForms[i]] = form
	}
	return given
}
