package topics_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
	"github.com/affect/affect/topics"
	"github.com/affect/affect/topics/internal/planted"
)

func saved(t *testing.T, m *topics.Model) store.Store {
	t.Helper()
	s := store.New()
	if err := m.Save(s); err != nil {
		t.Fatal(err)
	}
	return s
}

// savedPairs reads the pairs of words out of a model, as the holder of its file could.
func savedPairs(t *testing.T, m *topics.Model) (pairs []string) {
	s := saved(t, m)
	words, starts, after := must(s.GetStrings("vocabulary"))(t), must(s.Get[int32]("pairs.starts"))(t), must(s.Get[int32]("pairs.after"))(t)
	for id, word := range words {
		for _, before := range after[starts[id]:starts[id+1]] {
			if before >= 0 {
				pairs = append(pairs, words[before]+" "+word)
			}
		}
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

func TestModelKeepsNoArticle(t *testing.T) {
	_, m := fit(t, variants["btmese"], planted.Articles(80, 1), emotion.Training{})
	if survey := string(must(saved(t, m).Get[byte]("survey"))(t)); strings.Contains(survey, "flood") || strings.Contains(survey, `"id"`) {
		t.Errorf("the model keeps %s", survey)
	}
}

func TestModelKeepsNoPairOfOneText(t *testing.T) {
	rows := func(texts ...string) (examples []emotion.Example) {
		for i, text := range texts {
			examples = append(examples, emotion.Example{Text: text, Label: []string{"a", "b"}[i%2]})
		}
		return examples
	}
	const secret = "alice owes bob. alice owes bob."
	for _, name := range []string{"btmese", "flat"} {
		l := variants[name]
		l.MinCount, l.MinDocs = 1, 1
		first, m := fit(t, l, rows(secret, strings.ToUpper(secret), "river bank. alice", "bob. river bank"), emotion.Training{AllRows: true})
		if got := savedPairs(t, m); !slices.Equal(got, []string{"river bank"}) {
			t.Errorf("%s keeps %q", name, got)
		}
		_, m = fit(t, l, rows(secret, "panda cub. bob", "panda cub"), emotion.Training{AllRows: true, From: first})
		if got := savedPairs(t, m); !slices.Equal(got, []string{"panda cub", "river bank"}) {
			t.Errorf("%s keeps %q after going on", name, got)
		}
	}
}
