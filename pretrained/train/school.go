package main

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
)

// school is the texts of one language that the teacher has read for its students.
type school struct {
	*corpus
	*language
	*notes
	critic *notes // a second teacher's reading of the words, or nil

	vocabulary []string // any other word, and so every name, gets one and the same vector
	signs      []string // emoji, emoticons, slang and ratings
	clauses    []clause
}

// clause is a part of a review.
type clause struct {
	text string
	of   *row
}

// How many rows of each source the teacher reads whole, and of how many it reads a clause.
var (
	readWhole = map[string]int{
		"goemotions": 50_000, "xed": 14_000, "dynasent": 9000, "vader": 5000, "mr": 11_000, "plots": 2500, "cebab": 2000,
		"cmacd": 12_000, "smile": 16_000, "dianping": 5000, "mafengwo": 7000, "baidu": 3000, "cped": 14_000, "snownlp": 4000,
	}
	readClause = map[string]int{"snownlp": 17_000, "dianping": 8000, "smile": 8000, "cmacd": 8000, "cebab": 4000, "mr": 8000, "dynasent": 4000}
)

var polarity = &question{name: "polarity", labels: polarities}

// prepare has the teacher read all that the students learn.
func (s *school) prepare(ctx context.Context) error {
	random := rand.New(rand.NewPCG(1, 0))
	var texts []string
	for _, r := range take(s.rows, readWhole, func(r *row) bool { return len(r.text) <= longestText }) {
		texts = append(texts, r.text)
	}
	for _, r := range take(s.rows, readClause, func(r *row) bool { return len(s.clausesOf(r.text)) > 1 }) {
		all := s.clausesOf(r.text)
		s.clauses = append(s.clauses, clause{all[random.IntN(len(all))], r})
		texts = append(texts, s.clauses[len(s.clauses)-1].text)
	}
	s.signs = slices.Sorted(maps.Keys(s.glosses))
	frequent := s.frequentWords()
	if err := s.read(ctx, slices.Concat(s.signs, frequent, s.dictionary, texts)); err != nil {
		return err
	}
	s.chooseVocabulary(frequent)
	if s.critic == nil {
		return nil
	}
	return s.critic.read(ctx, s.vocabulary)
}

func (s *school) clausesOf(text string) (clauses []string) {
	for _, part := range s.clauseEnd.Split(text, -1) {
		if part = strings.TrimSpace(part); len(part) >= 9 && len(part) <= 70 {
			clauses = append(clauses, part)
		}
	}
	return clauses
}

func (s *school) frequentWords() []string {
	var counter emotion.Counter
	count := func(text string) {
		for _, word := range s.words(text) {
			counter.Count([]byte(word), 1)
		}
	}
	for _, r := range s.rows {
		count(r.text)
	}
	for _, e := range s.aspects {
		count(e.Text)
	}
	words, _ := counter.Frequent(3, counter.Len())
	return words
}

// feeling is how far from neutral the teacher finds a text.
func (s *school) feeling(text string) float64 {
	p := s.opinion(polarity, text)
	return max(p["positive"], p["negative"])
}

// chooseVocabulary takes the frequent words and the signs, and then a dictionary's words by their feeling.
func (s *school) chooseVocabulary(frequent []string) {
	const size, mislabelled = 50_000, 0.85
	var chosen emotion.Vocabulary
	group := emotion.NewVocabulary(strings.Fields(groups))
	add := func(word string) {
		_, isGroup := group.ID(word)
		// The Chinese dictionary takes some opinion words, such as 美丽, for names.
		isName := s.names[word] && (s.space != "" || s.feeling(word) < mislabelled)
		if chosen.Len() < size && slices.Equal(s.words(word), []string{word}) && !isGroup && !isName {
			chosen.Add([]byte(word))
		}
	}
	for _, word := range slices.Concat(s.signs, frequent) {
		add(word)
	}
	if s.vocabulary = chosen.Words(); s.space == "" { // Weibo names its emoticons by words, as in [开心]
		for _, word := range s.opinionWords(2500) {
			if sticker := "[" + word + "]"; s.glosses[sticker] == "" && utf8.RuneCountInString(word) <= fold.MaxEmoticon {
				s.glosses[sticker], s.signs = s.gloss(word), append(s.signs, sticker)
				add(sticker)
			}
		}
	}
	feelings := map[string]float64{}
	for _, word := range s.dictionary {
		feelings[word] = s.feeling(word)
	}
	for _, word := range slices.SortedStableFunc(slices.Values(s.dictionary), func(a, b string) int { return cmp.Compare(feelings[b], feelings[a]) }) {
		add(word)
	}
	s.vocabulary = chosen.Words()
}

// opinionWords returns the commonest words that have a clear polarity.
func (s *school) opinionWords(count int) (words []string) {
	for _, word := range s.vocabulary {
		if len(words) < count && s.glosses[word] == "" && s.feeling(word) > 0.6 {
			words = append(words, word)
		}
	}
	return words
}
