package fusion

import (
	"cmp"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/tokenize"
)

// Lexicon brings in the text's [lexicon.Score]: its polarity by rule, and the
// positive and negative parts of it. Unless one is given, the lexicon is learned
// from the training and unlabelled text. The model keeps it, and the rules.
type Lexicon struct {
	File      string       `yaml:"file" local:"true" help:"a file of words and their scores (default: learned from the text)"`
	RulesFile string       `yaml:"rules_file" local:"true" help:"negators, degree adverbs and the like (default: the built-in ones)"`
	Scale     float64      `yaml:"scale" default:"4" min:"0.001" max:"1000" help:"factor on the scores, so that a few numbers weigh beside hundreds from the text"`
	Join      emotion.Join `yaml:"join" default:"concat" oneof:"concat condition" help:"how it meets the text"`

	Lexicon lexicon.Lexicon `yaml:"-"` // in place of File
	Rules   lexicon.Rules   `yaml:"-"` // in place of RulesFile
}

func (Lexicon) String() string { return "lexicon" }

// Has implements [emotion.SideSource]. Any text has a score.
func (Lexicon) Has(*emotion.Document) bool { return true }

// Build implements [emotion.SideSource].
func (l Lexicon) Build(b *emotion.Builder) (emotion.Source, error) {
	tokenizer := b.Tokenizer
	if tokenizer == nil { // the network itself reads no text
		tokenizer = tokenize.Unicode{}
	}
	if b.Corpus != nil {
		if err := l.learn(b, tokenizer); err != nil {
			return emotion.Source{}, err
		}
	}
	words, err := lexicon.Restore(b.Store)
	rules, rulesErr := lexicon.RestoreRules(b.Store)
	if err := cmp.Or(err, rulesErr); err != nil {
		return emotion.Source{}, err
	}
	scorer, err := lexicon.NewScorer(words, rules, tokenizer)
	if err != nil {
		return emotion.Source{}, err
	}
	const width = 3
	return emotion.Source{Width: width, Join: l.Join, Encode: func(batch *emotion.Batch) (*nn.Value, error) {
		scores := batch.New(len(batch.Docs), width)
		for i := range batch.Docs {
			score, err := scorer.Score(batch.Docs[i].Text)
			if err != nil {
				return nil, err
			}
			row := scores.Row(i)
			row[0], row[1], row[2] = float32(score.Polarity), float32(score.Positive), float32(score.Negative)
		}
		return batch.Scale(scores, float32(l.Scale)), nil
	}}, nil
}

func (l Lexicon) learn(b *emotion.Builder, tokenizer emotion.Tokenizer) (err error) {
	switch {
	case l.Rules != nil:
	case l.RulesFile != "":
		if l.Rules, err = lexicon.ReadRulesFile(l.RulesFile); err != nil {
			return err
		}
	default:
		l.Rules = lexicon.DefaultRules()
	}
	words, err := lexicon.ForTask(b.Corpus.Context, b.Corpus.Task, tokenizer, l.Lexicon, l.File)
	if err != nil {
		return err
	}
	return cmp.Or(words.Save(b.Store), l.Rules.Save(b.Store))
}

// Fields implements [emotion.FieldReader].
func (Lexicon) Fields() []string { return []string{"text"} }
