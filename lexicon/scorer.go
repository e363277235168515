package lexicon

import (
	"context"
	"math"
	"sync"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/tokenize"
)

// Scorer finds the polarity of text by rule. It is safe for concurrent use.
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

// Explain scores a text and lists its opinion words, whose weights add up to
// Positive - Negative.
func (s *Scorer) Explain(text string) (Score, []emotion.Span, error) {
	words := []emotion.Span{}
	score, err := s.score(text, &words)
	return score, words, err
}

// ScoreBatch scores texts on all cores and keeps their order. An error about
// one text is a [*emotion.DocumentError].
func (s *Scorer) ScoreBatch(ctx context.Context, texts []string) ([]Score, error) {
	scores := make([]Score, len(texts))
	err := eachText(ctx, len(texts), 0, func(_, i int) (err error) {
		scores[i], err = s.Score(texts[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}

// score takes the mean of the modified polarities, each weighted by its own
// strength, so that many faint words do not drown a strong one.
func (s *Scorer) score(text string, words *[]emotion.Span) (Score, error) {
	r := s.readers.Get().(*reader)
	defer s.readers.Put(r)
	if err := r.read(text); err != nil {
		return Score{}, err
	}
	total := 0.0
	for i := range r.terms {
		total += r.terms[i].strength()
	}
	var score Score
	for i := range r.terms {
		t := &r.terms[i]
		if t.strength() == 0 {
			continue
		}
		share := t.polarity() * t.strength() / total
		score.Positive += max(share, 0)
		score.Negative += max(-share, 0)
		if words != nil {
			start, _ := r.tokens.Span(t.first)
			_, end := r.tokens.Span(t.last - 1)
			*words = append(*words, emotion.Span{Start: start, End: end, Weight: share})
		}
	}
	score.Polarity = math.Tanh(score.Positive - score.Negative)
	return score, nil
}

func (t *term) polarity() float64 {
	if t.role != "" {
		return 0
	}
	return float64(t.factor) * t.value
}

func (t *term) strength() float64 {
	if t.role != "" {
		return 0
	}
	return t.focus * min(math.Abs(t.value), 1)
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
