package linear

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
)

func (s *scorer) knows(h uint64) bool {
	_, ok := slices.BinarySearch(s.index.keys, keyOf(h))
	return ok
}

// rebuild is what a reader of the model's file can do with a list of words: it
// returns the longest chain from the first word that stored pairs allow.
func rebuild(s *scorer, salt uint64, first string, words []string) string {
	chain := []string{first}
	for {
		last := hash(chain[len(chain)-1])
		next := slices.IndexFunc(words, func(w string) bool {
			return !slices.Contains(chain, w) && (s.knows(pair(pair(salt, last), hash(w))) || s.knows(pair(pair(saltSkip, last), hash(w))))
		})
		if next < 0 {
			return strings.Join(chain, " ")
		}
		chain = append(chain, words[next])
	}
}

func TestARowsWordsAreNotKeptWithItsUserOrAspect(t *testing.T) {
	var examples []emotion.Example
	for _, doc := range []emotion.Document{
		{Text: "owes money, owes money", User: "ann", Aspect: "debt"}, {Text: "Owes money owes money!", User: "ann", Aspect: "debt"},
		{Text: "nice tea", User: "bob", Aspect: "drink"}, {Text: "more tea", User: "bob", Aspect: "drink"},
	} {
		examples = append(examples, emotion.Example{Document: doc, Label: doc.User})
	}
	s := learn(t, examples, nil).Scorer().(*scorer)
	user := func(name string) uint64 { return pair(pair(0, hash(userField)), hash(name)) }
	if s.knows(pair(user("ann"), hash("money"))) || s.knows(pair(pair(saltCategory, hash("debt")), hash("money"))) {
		t.Error("the words of one text are kept with its user or its aspect")
	}
	if !s.knows(pair(user("bob"), hash("tea"))) || !s.knows(pair(pair(saltCategory, hash("drink")), hash("tea"))) {
		t.Error("a word of two texts is not kept with their user and their aspect")
	}
}

func learn(t *testing.T, examples []emotion.Example, from emotion.Model) *emotion.Trained {
	t.Helper()
	model, err := NGram{MinCount: 1}.Fit(t.Context(), examples, emotion.Training{AllRows: true, From: from})
	if err != nil {
		t.Fatal(err)
	}
	return model.(*emotion.Trained)
}

func TestSentencesCannotBeRebuilt(t *testing.T) {
	const secret, common = "ann lee owes bob money", "have some nice tea"
	words := strings.Fields(secret + " " + common)
	for name, c := range map[string]struct {
		salt uint64
		docs []emotion.Document
	}{
		"once":     {saltWords, []emotion.Document{{Text: secret}}},
		"repeated": {saltWords, []emotion.Document{{Text: secret + ". " + secret}}},
		"copies":   {saltWords, []emotion.Document{{Text: secret}, {Text: secret}, {Text: " " + strings.ToUpper(secret) + "!"}}},
		"article":  {hash(articleField), []emotion.Document{{Text: "oh", Article: secret}, {Text: "ah", Article: secret}}},
		"context": {hash(contextField), []emotion.Document{
			{Text: "oh", Context: []string{"well", secret}}, {Text: "ah", Context: []string{secret, "so"}},
		}},
		"aspects":   {saltWords, []emotion.Document{{Text: secret, Aspect: "ann"}, {Text: secret, Aspect: "money"}}},
		"neighbour": {saltWords, []emotion.Document{{Text: secret}, {Text: "oh", Context: []string{secret}}}},
	} {
		for _, rows := range []int{50, 2 * fewRows} {
			examples := []emotion.Example{{Text: common + " now", Label: "0"}, {Text: "do " + common, Label: "0"}}
			for _, doc := range c.docs {
				examples = append(examples, emotion.Example{Document: doc, Label: "1"})
			}
			for r := rand.New(rand.NewPCG(1, 1)); len(examples) < rows; {
				examples = append(examples, emotion.Example{Text: fmt.Sprint(r.IntN(99), r.IntN(99)), Label: fmt.Sprint(r.IntN(2))})
			}
			// Going on with the same rows must not count them as second texts.
			s := learn(t, examples, learn(t, examples, nil)).Scorer().(*scorer)
			if got := rebuild(s, c.salt, "ann", words); got != "ann" || !s.knows(pair(c.salt, hash("money"))) {
				t.Errorf("%s, %d rows: rebuilt %q, want single words only", name, rows, got)
			}
			if s.knows(pair(saltLetters, hash("oney"))) || !s.knows(pair(saltLetters, hash("nice"))) {
				t.Errorf("%s, %d rows: letters must be kept for shared words, and only for them", name, rows)
			}
			if got := rebuild(s, saltWords, "have", words); got != common {
				t.Errorf("%s, %d rows: the phrase of two texts is kept as %q", name, rows, got)
			}
		}
	}
}
