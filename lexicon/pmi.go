package lexicon

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"math"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/tokenize"
)

// PMI learns a lexicon from unlabelled text. A word's semantic orientation is
//
//	PMI(word, positive seeds) - PMI(word, negative seeds)
//
// which tanh scales into [-1, 1]. The zero value is a sound default.
type PMI struct {
	Tokenizer emotion.Tokenizer `yaml:"tokenizer" help:"cuts the text into words (default: words)"`
	Positive  []string          `yaml:"positive" help:"positive seed words (default: the built-in ones)"`
	Negative  []string          `yaml:"negative" help:"negative seed words (default: the built-in ones)"`
	Scope     string            `yaml:"scope" default:"document" oneof:"document sentence window" help:"within what a word and a seed co-occur"`
	Window    int               `yaml:"window" default:"10" min:"1" max:"1000" help:"words on each side, for the window scope"`
	MinCount  int               `yaml:"min_count" default:"5" min:"1" max:"1000000" help:"fewest texts that a word must occur in"`
	Smoothing float64           `yaml:"smoothing" default:"10" min:"0.001" max:"1000000" help:"neutral co-occurrences added to each word"`
	Rules     Rules             `yaml:"-"` // nil stands for DefaultRules
}

// The classes of a PMI's counts.
const (
	positive = iota
	negative
	polarities
)

// certain is the least strength of a seed.
const certain = 0.9

// Build counts the texts and returns their lexicon.
func (p PMI) Build(ctx context.Context, texts iter.Seq2[string, error]) (Lexicon, error) {
	p, err := p.Choose(texts)
	if err != nil {
		return nil, err
	}
	counts, err := p.Count(ctx, texts)
	if err != nil {
		return nil, err
	}
	return p.Lexicon(counts)
}

// Choose settles a tokenizer that depends on the texts, so that all the shards
// of a corpus can be counted with the same one.
func (p PMI) Choose(texts iter.Seq2[string, error]) (PMI, error) {
	var err error
	p.Tokenizer, err = emotion.ChooseStreamTokenizer(orWords(p.Tokenizer), texts)
	return p, err
}

// Lexicon turns counts into polarities. Seeds that occur keep their sign, and
// their counts only rank them, between 0.9 and 1.
func (p PMI) Lexicon(counts Counts) (Lexicon, error) {
	p, seeds, err := p.resolve()
	if err != nil {
		return nil, err
	}
	shares, err := counts.shares(polarities)
	if err != nil {
		return nil, err
	}
	l, occurs := Lexicon{}, map[float64]bool{}
	for word, tally := range counts {
		polarity := math.Tanh(tally.pmi(positive, shares, p.Smoothing) - tally.pmi(negative, shares, p.Smoothing))
		if sign, ok := seeds[word]; ok {
			l[word], occurs[sign] = round(sign*(certain+(1-certain)*max(sign*polarity, 0))), true
		} else if tally.Texts >= int64(p.MinCount) {
			l[word] = round(polarity)
		}
	}
	switch {
	case !occurs[1]:
		return nil, &SeedError{"positive", p.Positive}
	case !occurs[-1]:
		return nil, &SeedError{"negative", p.Negative}
	}
	return l, nil
}

// resolve fills in the defaults, and returns the seeds as the tokenizer spells them.
func (p PMI) resolve() (PMI, Lexicon, error) {
	p, err := options.Resolve(p)
	if err != nil {
		return p, nil, err
	}
	p.Tokenizer = orWords(p.Tokenizer)
	if p.Rules == nil {
		p.Rules = DefaultRules()
	}
	seeds, err := FromLists(p.Positive, p.Negative).Normalize(p.Tokenizer)
	if err != nil {
		return p, nil, err
	}
	fallback := Lexicon{}
	if len(p.Positive) == 0 {
		p.Positive = builtIn(positiveText, sheet.list)
		maps.Copy(fallback, listed(p.Positive, 1))
	}
	if len(p.Negative) == 0 {
		p.Negative = builtIn(negativeText, sheet.list)
		maps.Copy(fallback, listed(p.Negative, -1))
	}
	if fallback, err = fallback.Normalize(p.Tokenizer); err != nil {
		return p, nil, err
	}
	maps.Copy(fallback, seeds) // the user's word overrules a built-in one
	return p, fallback, nil
}

func orWords(tokenizer emotion.Tokenizer) emotion.Tokenizer {
	if tokenizer == nil {
		return tokenize.Words{}
	}
	return tokenizer
}

// SeedError says that the texts hold none of the seeds of one polarity.
type SeedError struct {
	Polarity string // "positive" or "negative"
	Seeds    []string
}

func (e *SeedError) Error() string {
	const most = 12
	var named []string
	for i := range min(most, len(e.Seeds)) { // spread out, to name some of each language
		named = append(named, fmt.Sprintf("%q", e.Seeds[i*len(e.Seeds)/min(most, len(e.Seeds))]))
	}
	if more := len(e.Seeds) - most; more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("none of the %s seeds occurs in the text: %s", e.Polarity, strings.Join(named, ", "))
}
