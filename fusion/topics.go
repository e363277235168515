package fusion

import (
	"math"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/tokenize"
	"github.com/affect/affect/topics"
)

// Topics brings in the text's topic mix. The topics are learned from the
// training and unlabelled text, as the network cuts it. They see no answers,
// or the mixes of the training rows would give those away.
type Topics struct {
	Topics int          `yaml:"topics" default:"50" min:"1" max:"1000" help:"the number of topics"`
	Sweeps int          `yaml:"sweeps" default:"200" min:"1" max:"100000" help:"passes of Gibbs sampling"`
	Scale  float64      `yaml:"scale" default:"4" min:"0.001" max:"1000" help:"factor on the roots of the shares, so that they weigh beside the text"`
	Join   emotion.Join `yaml:"join" default:"concat" oneof:"concat condition" help:"how it meets the text"`
}

func (Topics) String() string { return "topics" }

// Has implements [emotion.SideSource]. Any text has a mix.
func (Topics) Has(*emotion.Document) bool { return true }

// borrowed hides the data of a tokenizer that the network saves itself.
type borrowed struct{ emotion.Tokenizer }

// Build implements [emotion.SideSource].
func (t Topics) Build(b *emotion.Builder) (emotion.Source, error) {
	learner, err := options.Resolve(topics.Learner{Topics: t.Topics, Bigrams: topics.NoBigrams})
	if err != nil {
		return emotion.Source{}, err
	}
	if learner.Tokenizer = (borrowed{b.Tokenizer}); b.Tokenizer == nil { // the network itself reads no text
		learner.Tokenizer = tokenize.Unicode{}
	}
	if b.Corpus != nil {
		if err := t.learn(b, learner); err != nil {
			return emotion.Source{}, err
		}
	}
	scorer, err := learner.Restore(b.Store, b.Target)
	if err != nil {
		return emotion.Source{}, err
	}
	return emotion.Source{Width: t.Topics, Join: t.Join, Encode: func(batch *emotion.Batch) (*nn.Value, error) {
		mixes, err := scorer.(emotion.VectorScorer).Embed(batch.Docs)
		if err != nil {
			return nil, err
		}
		roots := batch.New(len(mixes), t.Topics) // a vector of unit length
		for i, mix := range mixes {
			for k, share := range mix {
				roots.Row(i)[k] = float32(t.Scale * math.Sqrt(float64(share)))
			}
		}
		return roots, nil
	}}, nil
}

func (t Topics) learn(b *emotion.Builder, learner topics.Learner) error {
	from := b.Corpus.Task
	task := &emotion.Task{Target: b.Target,
		Seed: from.Seed, Epochs: t.Sweeps, Progress: from.Progress, Notice: from.Notice}
	rows := &task.Train
	for text, err := range from.AllTexts() {
		if err != nil {
			return err
		}
		rows.Docs = append(rows.Docs, emotion.Document{Text: text})
	}
	rows.Answers = slices.Repeat([][]float32{make([]float32, len(b.Target.Labels))}, len(rows.Docs))
	rows.Weights = make([]float32, len(rows.Docs))
	scorer, err := learner.Train(b.Corpus.Context, task)
	if err != nil {
		return err
	}
	return scorer.Save(b.Store)
}

// Fields implements [emotion.FieldReader].
func (Topics) Fields() []string { return []string{"text"} }
