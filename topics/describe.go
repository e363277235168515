package topics

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"gonum.org/v1/gonum/mathext"

	"github.com/affect/affect/internal/kernel"
)

// Topic describes one topic.
type Topic struct {
	ID      int       `json:"id"`    // its place in a topic mix
	Share   float32   `json:"share"` // of the training words
	Words   []Term    `json:"words"`
	Phrases []Term    `json:"phrases"` // of two words, with a space between; none without bigrams
	Votes   []float32 `json:"votes"`   // the mean shares, in the order of [Model.Labels]
	Dates
}

// Term is a word or phrase, and how often training found it in a topic.
type Term struct {
	Text  string  `json:"text"`
	Count float32 `json:"count"`
}

// Dates sums up a density over time. They are zero if training had no times.
type Dates struct {
	Time     time.Time `json:"time,omitzero"`     // the median
	Earliest time.Time `json:"earliest,omitzero"` // a tenth of the mass lies before
	Latest   time.Time `json:"latest,omitzero"`   // a tenth lies after
}

// Labels returns the emotions, in the order of every list of votes.
func (m *Model) Labels() []string { return slices.Clone(m.target.Labels) }

// Topics describes the topics, by ID, with up to so many words and phrases each.
// Those come first that are both frequent in a topic and particular to it.
func (m *Model) Topics(terms int) []Topic {
	topics := make([]Topic, m.options.Topics)
	words, phrases := make([]ranking, len(topics)), make([]ranking, len(topics))
	for id := range m.words.Rows {
		row := m.words.Row(id)
		total := sum(row)
		for k, count := range row {
			words[k].offer(word{int32(id), noWord}, count, total, terms)
		}
		for after, run := range m.pairs.runs(id) {
			total := float32(0)
			for _, e := range run {
				total += e.count
			}
			for _, e := range run {
				if after != noWord && e.count >= 2 {
					phrases[e.topic].offer(word{int32(id), after}, e.count, total, terms)
				}
			}
		}
	}
	before := m.timeTable()
	for k := range topics {
		alone := make([]float32, len(topics))
		alone[k] = 1
		topics[k] = Topic{ID: k, Share: m.shares[k], Words: m.terms(words[k]), Phrases: m.terms(phrases[k]), Dates: m.dates(before, alone)}
		for label := range m.target.Labels {
			topics[k].Votes = append(topics[k].Votes, m.emotions.Row(label)[k])
		}
	}
	return topics
}

// ranking keeps the best terms of a topic, in order.
type ranking []rankedTerm

type rankedTerm struct {
	word
	count, score float32
}

func (r *ranking) offer(w word, count, total float32, size int) {
	if count < 0.5 {
		return
	}
	score := count * float32(math.Pow(float64(count/total), 0.7))
	at, _ := slices.BinarySearchFunc(*r, score, func(t rankedTerm, score float32) int {
		return cmp.Or(cmp.Compare(score, t.score), -1)
	})
	if at < size {
		*r = slices.Insert(*r, at, rankedTerm{w, count, score})
		*r = (*r)[:min(len(*r), size)]
	}
}

func (m *Model) terms(r ranking) []Term {
	terms, words := make([]Term, len(r)), m.vocabulary.Words()
	for i, t := range r {
		terms[i] = Term{words[t.id], t.count}
		if t.after != noWord {
			terms[i].Text = words[t.after] + " " + words[t.id]
		}
	}
	return terms
}

// TimeDensity is a topic's density at a time, where one stands for an even spread
// over the training range. A time outside that range counts as its nearer end.
// It is zero for a topic that does not exist.
func (m *Model) TimeDensity(topic int, t time.Time) float64 {
	if topic < 0 || topic >= len(m.timeDensities) {
		return 0
	}
	return math.Exp(m.timeDensities[topic].logBeta(m.clock.position(t)))
}

// TimeRange returns the first and last time in training, or zeros if it had none.
func (m *Model) TimeRange() (first, last time.Time) { return m.clock.time(0), m.clock.time(1) }

// timeSteps is the number of equal steps that a time table cuts the range into.
const timeSteps = 200

// tabulateTimes returns, by step and topic, the mass of the time density before the step.
func (m *Model) tabulateTimes() kernel.Matrix {
	before := newMatrix(timeSteps+1, m.options.Topics)
	for step := range before.Rows {
		for k, d := range m.timeDensities {
			before.Row(step)[k] = float32(mathext.RegIncBeta(d[0], d[1], float64(step)/timeSteps))
		}
	}
	return before
}

func (m *Model) dates(before kernel.Matrix, mix []float32) Dates {
	mass := func(step int) float64 { return float64(kernel.Dot(before.Row(step), mix)) }
	quantile := func(share float64) time.Time {
		step := sort.Search(timeSteps-1, func(step int) bool { return mass(step+1) >= share })
		within := (share - mass(step)) / max(mass(step+1)-mass(step), tiny)
		return m.clock.time((float64(step) + within) / timeSteps)
	}
	return Dates{quantile(0.5), quantile(0.1), quantile(0.9)}
}
