package aspects

import (
	"context"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/parallel"
)

// Opinion is a mention as a model judges it.
type Opinion struct {
	Mention
	// Label is one of the model's, or else what it answers where it cannot judge,
	// as a ready model does for a language that it does not know.
	Label string  `json:"label"`
	Score float64 `json:"score"` // the label's probability
}

// Judge returns the opinions of each document, using all cores. An error
// about one document is an [*emotion.DocumentError].
//
// The model reads each mention's clause and its sentence, with the term as
// their Aspect, and the two answers are weighed together. For a model that does
// not read aspects the clause counts more, as the sentence may speak of others.
func (f *Finder) Judge(ctx context.Context, model emotion.Model, docs []emotion.Document) ([][]Opinion, error) {
	opinions := make([][]Opinion, len(docs))
	err := parallel.For(ctx, len(docs), func(_, i int) error {
		mentions, err := f.Mentions(docs[i].Text)
		if err != nil {
			return &emotion.DocumentError{Index: i, Err: err}
		}
		opinions[i] = make([]Opinion, len(mentions))
		for j, m := range mentions {
			opinions[i][j].Mention = m
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	h := newHearing(model)
	for i := range docs {
		for j := range opinions[i] {
			o := &opinions[i][j]
			h.cases = append(h.cases, openCase{o, h.ask(i, docs[i], o.Quote, o.Term), h.ask(i, docs[i], o.sentence, o.Term)})
			if len(h.docs) < questionsAtOnce {
				continue
			} else if err := h.decide(ctx); err != nil {
				return nil, err
			}
		}
	}
	if err := h.decide(ctx); err != nil {
		return nil, err
	}
	return opinions, nil
}

const questionsAtOnce = 4096

// hearing collects questions for a model, each once, and weighs its answers.
type hearing struct {
	model       emotion.Model
	labels      []string
	neutral     string // its label for no opinion, if it has one
	readsAspect bool

	asked  map[question]int // the place in docs
	docs   []emotion.Document
	owners []int // of docs, among the caller's
	cases  []openCase
}

type question struct {
	owner      int
	text, term string
}

// openCase is an opinion with the places of its two questions.
type openCase struct {
	*Opinion
	clause, sentence int
}

func newHearing(model emotion.Model) *hearing {
	h := &hearing{model: model, labels: model.Labels(), readsAspect: slices.Contains(emotion.FieldsOf(model), "aspect"), asked: map[question]int{}}
	for _, label := range h.labels {
		if slices.Contains([]string{"neutral", "中性", "中立"}, strings.ToLower(label)) {
			h.neutral = label
		}
	}
	return h
}

func (h *hearing) ask(owner int, doc emotion.Document, text, term string) int {
	if !h.readsAspect {
		term = ""
	}
	q := question{owner, text, term}
	if _, ok := h.asked[q]; !ok {
		doc.Text, doc.Aspect = text, term
		h.asked[q], h.docs, h.owners = len(h.docs), append(h.docs, doc), append(h.owners, owner)
	}
	return h.asked[q]
}

func (h *hearing) decide(ctx context.Context) error {
	answers, err := h.model.PredictBatch(ctx, h.docs)
	if err != nil {
		return emotion.Reindex(err, h.owners)
	}
	for _, c := range h.cases {
		c.Label, c.Score = h.weigh(&answers[c.clause], &answers[c.sentence])
	}
	clear(h.asked)
	h.docs, h.owners, h.cases = h.docs[:0], h.owners[:0], h.cases[:0]
	return nil
}

// weigh lets each answer count as far as it finds an opinion, since a clause may
// only name what the rest of its sentence judges. Neutral needs both to agree.
func (h *hearing) weigh(clause, sentence *emotion.Prediction) (label string, score float64) {
	if !slices.Contains(h.labels, sentence.Label) {
		return sentence.Label, sentence.Scores[sentence.Label]
	}
	// People seldom name an aspect without judging it, so a faint opinion counts.
	const least, faintest = 1e-6, 0.3
	ofClause, ofSentence := max(1-clause.Scores[h.neutral], least), max(1-sentence.Scores[h.neutral], least)
	neutral := max(ofClause, ofSentence) < faintest
	if !h.readsAspect {
		ofClause *= 3
	}
	score = -1
	for _, l := range h.labels {
		mean := (ofClause*clause.Scores[l] + ofSentence*sentence.Scores[l]) / (ofClause + ofSentence)
		if (l == h.neutral) == neutral && mean > score {
			label, score = l, mean
		}
	}
	return label, score
}
