package lexicon

import (
	"context"
	"math"
	"sync"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/tokenize"
)

// Scorer finds the polarity of text by rule. It is an [emotion.Model] and an
// [emotion.Explainer] that needs no training, and is safe for concurrent use.
type Scorer struct{ readers sync.Pool }

// NewScorer returns a scorer. A nil lexicon stands for [DefaultSeeds], nil
// rules for [DefaultRules], and a nil tokenizer for [tokenize.Unicode], which
// needs no dictionary: the lexicon's own words are then found in Chinese text.
func NewScorer(l Lexicon, rules Rules, tokenizer emotion.Tokenizer) (*Scorer, error) {
	if l == nil {
		l = DefaultSeeds()
	}
	if rules == nil {
		rules = DefaultRules()
	}
	if tokenizer == nil {
		tokenizer = tokenize.Unicode{}
	}
	known, err := newPhrases(l, rules, tokenizer)
	if err != nil {
		return nil, err
	}
	return &Scorer{sync.Pool{New: func() any { return &reader{phrases: known, tokenizer: tokenizer} }}}, nil
}

// Score is the polarity of a text. It does not grow with the text's length.
type Score struct {
	// Polarity is tanh(Positive - Negative): from -1 to 1, and 0 for a text
	// without a known word.
	Polarity float64
	// Positive and Negative are the two sides' parts of the mean opinion, both
	// zero or more. They tell a mixed text from a bland one.
	Positive, Negative float64
}

// Score scores one text.
func (s *Scorer) Score(text string) (Score, error) { return s.score(text, nil) }

// score takes the mean of the modified polarities, each weighted by its own
// strength, so that many faint words do not drown a strong one.
// It also fills in evidence, unless that is nil.
func (s *Scorer) score(text string, evidence *emotion.Evidence) (Score, error) {
	r := s.readers.Get().(*reader)
	defer s.readers.Put(r)
	if err := r.read(text); err != nil {
		return Score{}, err
	}
	var score Score
	total := 0.0
	for i := range r.terms {
		t := &r.terms[i]
		opinion := t.Polarity() * t.Strength()
		score.Positive += max(opinion, 0)
		score.Negative += max(-opinion, 0)
		total += t.Strength()
	}
	if total == 0 {
		total = 1
	}
	score.Positive, score.Negative = score.Positive/total, score.Negative/total
	if mean := score.Positive - score.Negative; math.Abs(mean) > 1e-9 { // rounding must not break a tie
		score.Polarity = math.Tanh(mean)
	}
	if evidence != nil {
		*evidence = r.evidence(math.Copysign(total, score.Polarity))
	}
	return score, nil
}

// evidence spreads each term's opinion, divided by total, over its tokens.
func (r *reader) evidence(total float64) emotion.Evidence {
	weights := make([]float64, r.tokens.Len())
	for _, t := range r.terms {
		if opinion := t.Polarity() * t.Strength(); opinion != 0 {
			for i := t.First; i < t.Last; i++ {
				weights[i] = opinion / total / float64(t.Last-t.First)
			}
		}
	}
	return emotion.NewEvidence(&r.tokens, weights)
}

// eachText calls do in parallel for n texts, whose errors it numbers from first.
func eachText(ctx context.Context, n, first int, do func(worker, i int) error) error {
	const group = 16
	return parallel.For(ctx, (n+group-1)/group, func(worker, job int) error {
		for i := job * group; i < min(n, (job+1)*group); i++ {
			if err := do(worker, i); err != nil {
				return &emotion.DocumentError{Index: first + i, Err: err}
			}
		}
		return nil
	})
}
