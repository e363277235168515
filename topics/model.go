package topics

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/store"
)

// Model is the [emotion.Scorer] inside a fitted topic model. It is safe for concurrent use.
type Model struct {
	options Learner
	target  emotion.Target
	*state
	survey  *Survey
	heldOut heldOut

	shares        []float32     // each topic's part of all words
	scale, floor  []float32     // see [Learner.pairPrior]
	contexts      kernel.Matrix // by the word before and topic: 1 / (pairs that start so + smoothing)
	emotions      kernel.Matrix // by label and topic: the mean votes
	meanVotes     []float64
	timeDensities []dirichlet
	timeTable     func() kernel.Matrix
}

type heldOut struct {
	logits []float32
	rows   emotion.Rows
}

func newModel(l Learner, target emotion.Target, s *state) *Model {
	m := &Model{options: l, target: target, state: s, emotions: newMatrix(len(target.Labels), l.Topics)}
	m.meanVotes = s.votes.whole().mean()
	votes, times, words := s.votes.smoothed(), s.times.smoothed(), s.vocabulary.Len()
	for k, size := range s.sizes {
		m.shares = append(m.shares, float32(size+1))
		scale, floor := l.pairPrior(size, words)
		m.scale, m.floor = append(m.scale, scale), append(m.floor, floor)
		for label, share := range votes.topic(k).mean() {
			m.emotions.Row(label)[k] = float32(share)
		}
		m.timeDensities = append(m.timeDensities, times.topic(k).fit(l.Concentration))
	}
	normalize(m.shares)
	m.timeTable = sync.OnceValue(m.tabulateTimes)
	if l.Bigrams != NoBigrams {
		m.contexts = newMatrix(words+1, l.Topics)
		for i, after := range s.pairs.after {
			m.contexts.Row(int(after + 1))[s.pairs.topics[i]] += s.pairs.counts[i]
		}
		smoothing := float32(l.smoothing(words))
		for i, count := range m.contexts.Data {
			m.contexts.Data[i] = 1 / (count + smoothing)
		}
	}
	return m
}

// Of returns the topics inside a model that a [Learner] fitted.
func Of(model emotion.Model) (*Model, error) {
	if trained, ok := model.(*emotion.Trained); ok && trained != nil {
		if m, ok := trained.Scorer().(*Model); ok {
			return m, nil
		}
	}
	return nil, errors.New("this is not a topic model; train one with the preset btmese, etot or etm")
}

// WithTime returns a topic model that predicts from each document's time as
// well as its text, or from the text alone, whatever it was trained to do.
func WithTime(model emotion.Model, use bool) (emotion.Model, error) {
	m, err := Of(model)
	if err != nil {
		return nil, err
	}
	saved, options := store.New(), m.options
	if err := model.(*emotion.Trained).Save(saved); err != nil {
		return nil, err
	}
	options.UseTime = use
	timed, err := emotion.Restore(options, saved)
	if err != nil {
		return nil, fmt.Errorf("copying the model: %w", err)
	}
	return timed, nil
}

// Family implements [emotion.Scorer].
func (m *Model) Family() emotion.Family { return m.options }

// Fields implements [emotion.FieldReader].
func (m *Model) Fields() []string {
	if m.readsTime() {
		return []string{"text", "time"}
	}
	return []string{"text"}
}

func (m *Model) readsTime() bool { return m.options.UseTime && m.clock.span() > 0 }

// HeldOut implements [emotion.Refitted].
func (m *Model) HeldOut() ([]float32, emotion.Rows) {
	held := m.heldOut
	m.heldOut = heldOut{}
	if len(held.logits) == 0 {
		return nil, emotion.Rows{}
	}
	return held.logits, held.rows
}

// eachMix calls do with the topic mix of each document.
func (m *Model) eachMix(docs []emotion.Document, do func(i int, mix []float32)) error {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	for i := range docs {
		if err := r.read(m, docs[i].Text); err != nil {
			return &emotion.DocumentError{Index: i, Err: err}
		}
		do(i, r.infer(m, r.words, m.favour(docs[i].Time, len(r.words)), nil))
	}
	return nil
}

// Score implements [emotion.Scorer].
func (m *Model) Score(docs []emotion.Document, logits []float32) error {
	labels := len(m.target.Labels)
	return m.eachMix(docs, func(i int, mix []float32) { m.logits(logits[i*labels:][:labels], mix) })
}

// Embed implements [emotion.VectorScorer]: a document's vector is its topic mix.
func (m *Model) Embed(docs []emotion.Document) ([][]float32, error) {
	mixes := make([][]float32, len(docs))
	return mixes, m.eachMix(docs, func(i int, mix []float32) { mixes[i] = slices.Clone(mix) })
}

// Evidence implements [emotion.EvidenceScorer]. A word weighs what its topics add to
// the label's mean share of the votes, and the time what it adds to the words.
func (m *Model) Evidence(doc emotion.Document, label int) (emotion.Evidence, error) {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	if err := r.read(m, doc.Text); err != nil {
		return emotion.Evidence{}, err
	}
	weights := make([]float64, r.tokens.Len())
	fromText := m.expected(r.infer(m, r.words, nil, func(i int, chances []float32) {
		weights[r.places[i]] = (m.expected(chances, label) - m.meanVotes[label]) / float64(len(r.words))
	}), label)
	evidence := emotion.NewEvidence(&r.tokens, weights)
	if favour := m.favour(doc.Time, len(r.words)); favour != nil {
		timed := m.expected(r.infer(m, r.words, favour, nil), label)
		evidence.Sources = []emotion.Contribution{{Source: "time", Weight: timed - fromText}}
	}
	return evidence, nil
}
