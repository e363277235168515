package topics

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/store"
)

// Save implements [emotion.Scorer].
func (m *Model) Save(into store.Store) error {
	topics := m.options.Topics
	into.PutStrings("vocabulary", m.vocabulary.Words())
	into.Put("words", m.words.Data, m.words.Rows, topics)
	into.Put("pairs.starts", m.pairs.starts)
	into.Put("pairs.after", m.pairs.after)
	into.Put("pairs.topics", m.pairs.topics)
	into.Put("pairs.counts", m.pairs.counts)
	into.Put("votes", m.votes.rows, topics, sumsAt+m.votes.dims)
	into.Put("times", m.times.rows, topics, sumsAt+m.times.dims)
	return cmp.Or(into.PutJSON("clock", m.clock), into.PutJSON("survey", m.survey), emotion.PackTokenizer(m.options.Tokenizer, into))
}

// Restore implements [emotion.Family].
func (l Learner) Restore(from store.Store, target emotion.Target) (emotion.Scorer, error) {
	if l.Tokenizer == nil {
		return nil, errors.New("the topic model names no tokenizer")
	}
	words, err := from.GetStrings("vocabulary")
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, errors.New("the topic model has no words")
	}
	if err := l.checkTable(len(words), "words"); err != nil {
		return nil, err
	}
	var (
		s      = &state{votes: summary{dims: len(target.Labels)}, times: summary{dims: 2}}
		p      = &s.pairs
		counts []float32
		survey Survey
	)
	if err := cmp.Or(
		get(&counts, from, "words", len(words), l.Topics),
		get(&p.starts, from, "pairs.starts", len(words)+1),
		get(&p.after, from, "pairs.after"),
		get(&p.topics, from, "pairs.topics"),
		get(&p.counts, from, "pairs.counts"),
		get(&s.votes.rows, from, "votes", l.Topics, sumsAt+s.votes.dims),
		get(&s.times.rows, from, "times", l.Topics, sumsAt+s.times.dims),
		from.GetJSON("clock", &s.clock),
		from.GetJSON("survey", &survey),
	); err != nil {
		return nil, err
	}
	if !areCounts(counts) || !areCounts(p.counts) || !s.votes.valid() || !s.times.valid() {
		return nil, errors.New("the topic model's counts are out of range")
	}
	if err := cmp.Or(p.check(l.Topics), s.clock.check()); err != nil {
		return nil, err
	}
	if l.Tokenizer, err = emotion.UnpackTokenizer(l.Tokenizer, from); err != nil {
		return nil, err
	}
	s.vocabulary, s.words = emotion.NewVocabulary(words), kernel.NewMatrix(counts, len(words), l.Topics)
	s.sumSizes()
	m := newModel(l, target, s)
	m.survey = &survey
	if err := m.CheckSurvey(m.survey); err != nil {
		return nil, err
	}
	return m, nil
}

func get[T store.Number](into *[]T, from store.Store, name string, shape ...int) (err error) {
	*into, err = from.Get[T](name, shape...)
	return err
}

func areCounts[F float32 | float64](values []F) bool {
	const most = 1e15
	return !slices.ContainsFunc(values, func(x F) bool { return x < 0 || x > most || math.IsNaN(float64(x)) })
}

// valid reports whether the rows can be sums of points of a simplex.
func (s summary) valid() bool {
	for k := range s.topics() {
		m, total := s.topic(k), 0.0
		for _, x := range m[sumsAt:] {
			total += x
		}
		if slack := 1e-3*m[weightAt] + 1e-6; total < m[weightAt]-slack || max(total, m[squareAt]) > m[weightAt]+slack {
			return false
		}
	}
	return areCounts(s.rows)
}

func (p *pairs) check(topics int) error {
	words, entries := len(p.starts)-1, len(p.after)
	if len(p.topics) != entries || len(p.counts) != entries ||
		p.starts[0] != 0 || int(p.starts[words]) != entries || !slices.IsSorted(p.starts) {
		return errors.New("the topic model's lists of pairs disagree in length")
	}
	for id := range words {
		first, last := p.of(id)
		for i := first; i < last; i++ {
			if p.after[i] < noWord || int(p.after[i]) >= words || int(p.topics[i]) >= topics || i > first && p.after[i] < p.after[i-1] {
				return fmt.Errorf("the topic model's pair %d is out of range or out of order", i)
			}
		}
	}
	return nil
}
