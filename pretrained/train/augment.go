package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
)

// The places of the polarity labels, which are in alphabetical order.
const (
	negative = iota
	neutral
	positive
)

// The weights of made-up rows, beside one for a real row.
const (
	clauseWeight   = 0.3
	negationWeight = 0.5
	contrastWeight = 0.6
	wordWeight     = 1
	factWeight     = 0.5

	rowsPerWord  = 10
	contrastRows = 4000 // of real clauses, and as many again of made-up ones
	factRows     = 3000
	emptyRows    = 300
)

// language says how to make up rows of kinds that the data lacks: short
// opinions, negations, contrasts and plain facts.
type language struct {
	opinions  []string // the sources to take clauses from
	subtitles string   // a source without punctuation
	stops     []string // what may end a text

	clauseEnd         *regexp.Regexp
	shortest, longest int     // of a clause, in characters
	sure              float32 // the lead in logits from which a clause is clearly polar
	blandWeight       float32 // of a clause with next to no lead, as a neutral row

	negated, judging *regexp.Regexp // signs that a clause is no plain fact
	negatable        *regexp.Regexp
	negations        []string // what replaces a match of negatable

	phrases phrasebook
}

// made collects made-up rows.
type made struct {
	emotion.Rows
	random *rand.Rand
	stops  []string
}

func (m *made) add(text string, label int, weight float32) {
	text += m.pick(m.stops)
	answer := make([]float32, 3)
	answer[label] = 1
	m.Docs, m.Answers, m.Weights = append(m.Docs, emotion.Document{Text: text}), append(m.Answers, answer), append(m.Weights, weight)
}

func (m *made) pick(list []string) string { return list[m.random.IntN(len(list))] }

// punctuate gives subtitles the commas and stops that they lack, or else the
// model would learn that a text with any is a review, and so not neutral.
func (l *language) punctuate(rows *emotion.Rows) {
	m := made{random: rand.New(rand.NewPCG(2, 2))}
	rows.Docs = slices.Clone(rows.Docs)
	for i := range rows.Docs {
		if doc := &rows.Docs[i]; source(doc) == l.subtitles {
			doc.Text = strings.ReplaceAll(doc.Text, " ", "，") + m.pick(l.stops)
		}
	}
}

func opposite(label int) int { return positive - label }

func (l *language) augment(ctx context.Context, family linear.NGram, target emotion.Target, rows emotion.Rows) (emotion.Rows, error) {
	clauses, err := l.clearClauses(ctx, family, target, rows)
	if err != nil {
		return emotion.Rows{}, err
	}
	m := &made{random: rand.New(rand.NewPCG(1, 1)), stops: l.stops}
	for _, label := range []int{negative, positive} {
		if len(clauses[label]) == 0 {
			return emotion.Rows{}, fmt.Errorf("the sources %q have no clearly %s clause", l.opinions, target.Labels[label])
		}
		for _, clause := range clauses[label] {
			m.add(clause, label, clauseWeight)
			if at := l.negatable.FindStringSubmatchIndex(clause); at != nil && !l.negated.MatchString(clause) {
				negation := l.negatable.ExpandString(nil, m.pick(l.negations), clause, at)
				m.add(clause[:at[0]]+string(negation)+clause[at[1]:], opposite(label), negationWeight)
			}
		}
	}
	for _, clause := range clauses[neutral] {
		m.add(clause, neutral, l.blandWeight)
	}
	said := l.addWords(m)
	for _, opinions := range [][3][]string{clauses, said} {
		for i := range contrastRows {
			label := i % 2 * positive
			sides := map[string]string{"loser": m.pick(opinions[opposite(label)]), "winner": m.pick(opinions[label])}
			m.add(l.phrases.say(m.random, "contrast", sides), label, contrastWeight)
		}
	}
	for range factRows {
		m.add(l.phrases.say(m.random, "fact", nil), neutral, factWeight)
	}
	for range emptyRows {
		m.add("", neutral, 1)
	}
	return m.Rows, nil
}

// addWords affirms and denies each opinion word, and returns those sentences by label.
func (l *language) addWords(m *made) (said [3][]string) {
	say := func(patterns string, words []string, rows, label int) {
		if l.phrases[patterns] == nil {
			return
		}
		for i := range rows {
			text := l.phrases.say(m.random, patterns, forms(words[i%len(words)]))
			said[label] = append(said[label], text)
			m.add(text, label, wordWeight)
		}
	}
	for _, class := range l.phrases.classes() {
		good, bad, plain := l.phrases[class+" good"], l.phrases[class+" bad"], l.phrases[class+" plain"]
		// Both sides get as many rows, or else a pattern would itself become an opinion.
		rows := rowsPerWord * max(len(good), len(bad))
		say(class+" affirmed", good, rows, positive)
		say(class+" affirmed", bad, rows, negative)
		say(class+" affirmed", plain, rowsPerWord*len(plain), neutral)
		say(class+" denied", good, rows, negative)
		say(class+" denied", bad, rows, positive)
	}
	return said
}

// clearClauses returns, by label, the clauses of opinions that a model of whole
// rows is sure have the polarity of their row. Those in which it finds nothing are
// neutral, which gives that label rows about the same things as the others.
func (l *language) clearClauses(ctx context.Context, family linear.NGram, target emotion.Target, rows emotion.Rows) (clauses [3][]string, err error) {
	const blandLead = 0.5
	opinions := filter(rows, func(i int) bool {
		return rows.Answers[i][neutral] == 0 && slices.Contains(l.opinions, source(&rows.Docs[i]))
	})
	task := &emotion.Task{Target: target, Train: opinions}
	teacher, err := family.Train(ctx, task)
	if err != nil {
		return clauses, err
	}
	var candidates []emotion.Document
	var labels []int
	seen := map[string]bool{}
	for i, doc := range opinions.Docs {
		for _, clause := range l.clauseEnd.Split(doc.Text, -1) {
			clause = strings.TrimSpace(clause)
			if n := utf8.RuneCountInString(clause); n >= l.shortest && n <= l.longest && !seen[clause] {
				seen[clause] = true
				candidates, labels = append(candidates, emotion.Document{Text: clause}), append(labels, slices.Index(opinions.Answers[i], 1))
			}
		}
	}
	logits, err := task.Logits(ctx, teacher, candidates)
	if err != nil {
		return clauses, err
	}
	for i, label := range labels {
		switch clause, lead := candidates[i].Text, logits[3*i+label]-logits[3*i+opposite(label)]; {
		case lead > l.sure:
			clauses[label] = append(clauses[label], clause)
		case max(lead, -lead) < blandLead && !l.negated.MatchString(clause) && !l.judging.MatchString(clause):
			clauses[neutral] = append(clauses[neutral], clause)
		}
	}
	return clauses, nil
}
