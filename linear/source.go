package linear

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/memory"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/tokenize"
)

// Source gives a network the logits of an n-gram model, which reads with the
// network's tokenizer.
//
// Such a model is nearly always right on the rows that it learned from, and a
// network fed those scores would learn to ignore all else. So while the network
// trains, each row is scored by a model that was fitted without it.
type Source struct {
	Model NGram   `yaml:"model" help:"the options of the n-gram model"`
	Folds int     `yaml:"folds" default:"5" min:"2" max:"20" help:"models that score the training rows, each fitted without a part of them"`
	Scale float64 `yaml:"scale" default:"4" min:"0.001" max:"1000" help:"factor on the logits, so that a few numbers weigh beside hundreds from the text"`
}

// choices are the features that the data decided, which a network's spec lacks.
type choices struct {
	Words      int      `json:"words"`
	Skip       *int     `json:"skip"`
	Characters *int     `json:"characters"`
	Ending     *int     `json:"ending"`
	Negation   string   `json:"negation"`
	Contrast   float64  `json:"contrast"`
	Fields     []string `json:"fields"`
}

func (Source) String() string { return "ngram" }

// Validate refuses a second tokenizer.
func (s Source) Validate() error {
	if s.Model.Tokenizer != nil {
		return errors.New("the n-gram source reads with the network's tokenizer; set that one")
	}
	return nil
}

// Has implements [emotion.SideSource].
func (Source) Has(*emotion.Document) bool { return true }

// Build implements [emotion.SideSource].
func (s Source) Build(b *emotion.Builder) (_ emotion.Source, err error) {
	if s.Model.Tokenizer = b.Tokenizer; b.Tokenizer == nil {
		s.Model.Tokenizer = tokenize.Unicode{}
	}
	var folds []emotion.Scorer
	if b.Corpus != nil {
		if folds, err = s.learn(b); err != nil {
			return emotion.Source{}, err
		}
	}
	whole, err := s.load(b)
	if err != nil {
		return emotion.Source{}, err
	}
	width := len(b.Target.Labels)
	return emotion.Source{Width: width, Encode: func(batch *emotion.Batch) (*nn.Value, error) {
		logits := batch.New(len(batch.Docs), width)
		for i := range batch.Docs {
			var model emotion.Scorer = whole
			if folds != nil && batch.Training() {
				model = folds[s.fold(&batch.Docs[i])]
			}
			if model == nil {
				clear(logits.Row(i))
			} else if err := model.Score(batch.Docs[i:i+1], logits.Row(i)); err != nil {
				return nil, &emotion.DocumentError{Index: i, Err: errors.Unwrap(err)}
			}
		}
		return batch.Scale(logits, float32(s.Scale)), nil
	}}, nil
}

// fold keeps copies of a text together, and the comments on an article.
func (s Source) fold(doc *emotion.Document) int {
	return int(pair(0, fold.Fingerprint(cmp.Or(doc.Article, doc.Text))) >> 33 % uint64(s.Folds))
}

// learn stores the model of all the rows, and returns those of the folds.
func (s Source) learn(b *emotion.Builder) ([]emotion.Scorer, error) {
	ctx, outer := b.Corpus.Context, b.Corpus.Task
	task := emotion.Task{Target: outer.Target, Train: outer.Train, Validation: outer.Validation}
	task.Seed, task.Notice = outer.Seed, outer.Notice
	trained, err := s.Model.Train(ctx, &task)
	if err != nil {
		return nil, err
	}
	whole := trained.(*scorer)
	f := whole.features
	chosen := choices{f.Words, f.Skip, f.Characters, f.Ending, f.Negation, f.Contrast, f.Fields}
	if err := cmp.Or(whole.saveTables(b.Store), b.Store.PutJSON("choices", chosen)); err != nil {
		return nil, err
	}
	if err := memory.Check(fmt.Sprint("the n-gram models of ", s.Folds, " folds"), float64(s.Folds+1)*whole.bytes()); err != nil {
		return nil, err
	}
	folds := make([]emotion.Scorer, s.Folds)
	for fold := range folds {
		if folds[fold], err = s.learnWithout(ctx, fold, whole.family, task); err != nil {
			return nil, err
		}
	}
	return folds, nil
}

// learnWithout returns nil if the other folds have nothing to learn from.
func (s Source) learnWithout(ctx context.Context, fold int, family emotion.Family, task emotion.Task) (emotion.Scorer, error) {
	var places []int
	for i := range task.Train.Docs {
		if task.Train.Weights[i] > 0 && s.fold(&task.Train.Docs[i]) != fold {
			places = append(places, i)
		}
	}
	task.Train, task.Validation, task.Notice = task.Train.Pick(places), emotion.Rows{}, nil
	model, err := family.Train(ctx, &task)
	if errors.Is(err, errNothingToRead) {
		return nil, nil
	}
	return model, err
}

func (s Source) load(b *emotion.Builder) (*scorer, error) {
	var c choices
	if err := b.Store.GetJSON("choices", &c); err != nil {
		return nil, err
	}
	features, err := options.Resolve(Features{
		Words: c.Words, Skip: c.Skip, Characters: c.Characters, Ending: c.Ending,
		Negation: c.Negation, Contrast: c.Contrast, Fields: c.Fields,
	})
	if err != nil {
		return nil, err
	}
	features.Tokenizer = s.Model.Tokenizer
	return restoreTables(features, b.Store, b.Target)
}
