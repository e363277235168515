package linear

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/store"
)

// space turns documents into weighed bags.
type space struct {
	features Features
	rules    lexicon.Rules
	cues     *cues
	index    *index
	scales   []uint8 // by feature
	counting bool    // a bag holds plain counts, as naive Bayes needs

	readers, explainers sync.Pool
}

// reader is one goroutine's scratch memory.
type reader struct {
	*extractor
	numberer numberer
	scores   []float32
}

func newSpace(features Features, rules lexicon.Rules) *space {
	s := &space{features: features, rules: rules, cues: newCues(rules, features.Contrast)}
	s.readers.New = func() any { return &reader{extractor: s.newExtractor()} }
	return s
}

func (s *space) newExtractor() *extractor { return &extractor{Features: &s.features, cues: s.cues} }

// weigh gives a numbered bag the values that weights multiply.
func (s *space) weigh(b *bag) {
	if !s.counting {
		b.weigh(s.scales)
		return
	}
	for i, root := range b.values {
		b.values[i] *= max(root, 1)
	}
}

// scorer is a trained linear model.
type scorer struct {
	*space
	table
	fallback *fallback // nil if the model reads the text alone
	family   emotion.Family
	target   emotion.Target
	width    int
}

// columns is the number of weights that a feature has. Of two labels that
// exclude each other, only the first one's lead is learned.
func columns(target emotion.Target) int {
	if len(target.Labels) == 2 && target.Kind != emotion.MultiLabel {
		return 1
	}
	return len(target.Labels)
}

func newScorer(family emotion.Family, space *space, target emotion.Target, weights []float32) *scorer {
	return &scorer{space: space, table: newTable(weights), family: family, target: target, width: columns(target)}
}

func (s *scorer) Family() emotion.Family { return s.family }

// Fields implements [emotion.FieldReader].
func (s *scorer) Fields() []string { return slices.Clone(s.features.Fields) }

func (s *scorer) Score(docs []emotion.Document, logits []float32) error {
	r := s.readers.Get().(*reader)
	defer s.readers.Put(r)
	labels := len(s.target.Labels)
	for i := range docs {
		if err := r.extract(&docs[i]); err != nil {
			return &emotion.DocumentError{Index: i, Err: err}
		}
		r.number(s.index, &r.numberer)
		s.weigh(&r.bag)
		row := logits[i*labels:][:labels]
		s.score(&r.bag, row[:s.width])
		if share := s.missing(&r.bag); share > 0 {
			r.dropSides()
			r.scores = slices.Grow(r.scores[:0], s.width)[:s.width]
			s.fallback.score(&r.bag, r.scores)
			for column, score := range r.scores {
				row[column] += share * (score - row[column])
			}
		}
		if s.width < labels {
			row[0], row[1] = row[0]/2, -row[0]/2
		}
	}
	return nil
}

func (s *scorer) Save(into store.Store) error {
	return cmp.Or(s.saveTables(into), emotion.PackTokenizer(s.features.Tokenizer, into))
}

func (s *scorer) saveTables(into store.Store) error {
	s.features.spellings.save(into)
	into.Put("keys", s.index.keys)
	into.Put("scales", s.scales)
	s.saveWeights(into, s.width)
	s.fallback.save(into.Sub("fallback"), s.width)
	return s.rules.Save(into.Sub("rules"))
}

// restore reads what Save saved. The caller sets the family.
func restore(features Features, from store.Store, target emotion.Target) (_ *scorer, err error) {
	if features.Tokenizer, err = emotion.UnpackTokenizer(features.Tokenizer, from); err != nil {
		return nil, err
	}
	return restoreTables(features, from, target)
}

func restoreTables(features Features, from store.Store, target emotion.Target) (*scorer, error) {
	if !features.settled() {
		return nil, errors.New("the model does not say which features it reads")
	}
	var err error
	if features.spellings, err = restoreSpellings(from); err != nil {
		return nil, err
	}
	if err := features.Validate(); err != nil {
		return nil, err
	}
	rules, err := lexicon.RestoreRules(from.Sub("rules"))
	if err != nil {
		return nil, err
	}
	if len(rules) > maxRules {
		return nil, errors.New("the model has too many rules of negation")
	}
	keys, err := from.Get[uint32]("keys")
	if err != nil {
		return nil, err
	}
	s := &scorer{space: newSpace(features, rules), target: target, width: columns(target)}
	if s.index, err = newIndex(keys); err != nil {
		return nil, err
	}
	if s.scales, err = from.Get[uint8]("scales", s.index.len()); err != nil {
		return nil, err
	}
	if s.table, err = restoreTable(from, s.index.len(), s.width); err != nil {
		return nil, err
	}
	s.fallback, err = s.restoreFallback(from.Sub("fallback"))
	return s, err
}
