// Package auto chooses, trains and blends models for the data at hand:
//
//	model, err := auto.Fit(ctx, examples, emotion.Training{})
//
// It looks at the fields, the labels, the script and the lengths of the texts,
// and plans a [blend.Blend] that fits a budget of work. On few rows it starts from
// what the ready models know, and so it links them. Importing it registers
// the preset "auto"; loading its models takes only package registry.
package auto

import (
	"context"
	"errors"
	"slices"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/store"
)

func init() {
	registry.Register[emotion.Family]("auto", Learner{})
	registry.RegisterPreset("auto", "# The most accurate: n-grams and networks that suit the data, blended\ntype: auto\n")
}

// Learner is the family that plans a blend. The zero value is a sound default.
type Learner struct {
	Budget    float64           `yaml:"budget" min:"0" max:"10000" help:"most estimated work, in minutes of one recent server core (default: 4, or 120 with an encoder); the n-gram model is trained whatever it costs"`
	Encoder   string            `yaml:"encoder" help:"a pretrained transformer to add: a checkpoint's folder, or hf:ORG/NAME"`
	Tokenizer emotion.Tokenizer `yaml:"tokenizer" help:"cuts the text for every member (default: chosen for each)"`
	Fields    []string          `yaml:"fields" help:"any of text, aspect, article, context, user, product, votes and extra.COLUMN (default: those that the data has, but no extra column; naming only extra columns adds them)"`
	Words     Words             `yaml:"words" help:"word vectors for the networks to start from (default: learned from the texts)"`
}

// Validate reports whether Fields names fields, and leaves an encoder its text.
func (l Learner) Validate() error {
	features := linear.Features{Fields: l.Fields}
	if l.Encoder != "" && !features.Allows("text") {
		return errors.New("an encoder reads the text, which fields leaves out")
	}
	return features.Validate()
}

// Allows implements [emotion.FieldChooser].
func (l Learner) Allows(field string) bool { return linear.Features{Fields: l.Fields}.Allows(field) }

// Words names word vectors, in a file or in memory.
type Words struct {
	File    string              `yaml:"file" local:"true" help:"a file of vectors"`
	Vectors *embeddings.Vectors `yaml:"-"`
}

func (w Words) given() bool { return w.File != "" || w.Vectors != nil }

// Fit trains the default [Learner].
func Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return Learner{}.Fit(ctx, examples, t)
}

// Fit implements [emotion.Learner]. With [emotion.Training.From] there is
// nothing to choose, and that model goes on training as its own family.
func (l Learner) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	if from, ok := t.From.(*emotion.Trained); ok && from != nil && from.Scorer() != nil {
		t.Noticef("the model goes on training with its own options")
		return emotion.Fit(ctx, from.Scorer().Family(), examples, t)
	}
	// A tenth of a small set is too few rows to weigh the members on, and the last fit takes them back.
	if n := len(examples); n >= fewRows && n < 10*networkRows && t.Holdout == 0 && !t.AllRows {
		t.Holdout = 0.2
	}
	return emotion.Fit(ctx, l, examples, t)
}

// Train implements [emotion.Family]. The scorer's family is the blend.
func (l Learner) Train(ctx context.Context, task *emotion.Task) (emotion.Scorer, error) {
	// On few rows a model leans to the common labels far more than their frequency warrants.
	if few(task) && task.Kind == emotion.SingleLabel && task.Ratings() == nil && !task.Balance {
		task.WeighRareLabels(rarity)
	}
	plan, err := l.Plan(ctx, task)
	if err != nil {
		return nil, err
	}
	if !l.Allows("aspect") { // networks read it wherever rows have it, and a model that learned none heeds none
		task.Train, task.Validation = withoutAspects(task.Train), withoutAspects(task.Validation)
	}
	return plan.Train(ctx, task)
}

func withoutAspects(rows emotion.Rows) emotion.Rows {
	rows.Docs = slices.Clone(rows.Docs)
	for i := range rows.Docs {
		rows.Docs[i].Aspect = ""
	}
	return rows
}

// Restore implements [emotion.Family]. It fails, since no model is saved as "auto".
func (Learner) Restore(store.Store, emotion.Target) (emotion.Scorer, error) {
	return nil, errors.New("auto only chooses models; they are saved and restored as blends")
}
