package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"sync/atomic"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/transformer"
)

// trainingFlags are shared by train and eval --folds.
type trainingFlags struct {
	Dev       files    `sep:"none" group:"training" placeholder:"FILE" predictor:"file" help:"Validation rows, in place of held-out ones."`
	Holdout   *float64 `group:"training" placeholder:"SHARE" help:"The share of rows held out to stop early and to calibrate: 0.1, or what auto chooses; 0 trains on all."`
	Epochs    int      `group:"training" placeholder:"N" help:"The most passes over the data; exactly so many with --holdout 0."`
	Seed      uint64   `group:"training" placeholder:"N" help:"The same seed gives the same model."`
	Vectors   string   `group:"training" placeholder:"FILE" predictor:"file" help:"Word vectors to start from."`
	Encoder   string   `group:"training" placeholder:"CHECKPOINT" predictor:"file" help:"A pretrained transformer to start from: a folder or hf:ORG/NAME."`
	Unlabeled files    `sep:"none" group:"training" placeholder:"FILE" predictor:"file" help:"More text, for word vectors and lexicons."`
	Set       []string `group:"training" placeholder:"PATH=VALUE" sep:"none" help:"Change an option; 'affect models NAME' shows them."`
	Balance   bool     `group:"training" help:"Weigh rare labels up."`
	labelsFlag
}

// family returns the named preset or spec as the flags change it.
func (f *trainingFlags) family(name string) (emotion.Family, error) {
	if isCheckpoint(name) {
		return nil, usagef("to fine-tune a checkpoint, give --model transformer --encoder %s", name)
	}
	overrides := slices.Clone(f.Set)
	family, err := parseFamily(name, overrides...)
	if err != nil {
		return nil, err
	}
	fits := func(override string) bool {
		changed, err := parseFamily(name, append(overrides, override)...)
		if err == nil {
			family, overrides = changed, append(overrides, override)
		}
		return err == nil
	}
	if f.Encoder != "" && !fits("encoder="+f.Encoder) && !fits("text.encoder="+f.Encoder) {
		return nil, usagef("--encoder needs a model with a transformer, such as transformer or auto, and does not fit %s", name)
	}
	if f.Vectors == "" {
		return family, nil
	}
	if !fits("words.file=" + f.Vectors) {
		return nil, usagef("--vectors needs a model with word vectors, such as textcnn, and does not fit %s", name)
	}
	_, err = os.Stat(f.Vectors) // a blend would miss the file only after training other members
	return family, err
}

// lesson is the data and the settings of one run.
type lesson struct {
	emotion.Training
	paths         files
	data, dev     *dataset.Set
	usedUnlabeled atomic.Bool
}

// prepare checks the flags, and then reads the files.
func (f *trainingFlags) prepare(ctx context.Context, c *console, paths files, o dataset.Options) (*lesson, error) {
	l := &lesson{paths: paths,
		Seed: f.Seed, Epochs: f.Epochs, Balance: f.Balance, Progress: c.progress, Notice: c.notice}
	if f.Holdout != nil {
		l.Holdout, l.AllRows = *f.Holdout, *f.Holdout == 0
	}
	if err := l.Validate(); err != nil {
		return nil, usageError{err}
	}
	if f.Dev != nil && l.Holdout > 0 {
		return nil, usagef("--dev takes the place of held-out rows, so --holdout does not go with it")
	}
	if f.Unlabeled != nil {
		// It is seldom laid out as the labelled files are.
		texts := f.Unlabeled.texts(dataset.Options{Encoding: o.Encoding, Skip: o.Skip})
		if err := firstError(texts); err != nil {
			return nil, err
		}
		l.Unlabeled = func(yield func(string, error) bool) {
			l.usedUnlabeled.Store(true)
			texts(yield)
		}
	}
	modelLabels := o.Labels
	o.Labels = f.spellings(modelLabels)
	var err error
	if l.data, l.dev = new(dataset.Set), new(dataset.Set); paths == nil {
		l.paths = f.Unlabeled
	} else if l.data, err = c.readAll(ctx, paths, o); err != nil {
		return nil, err
	}
	if blank := l.data.UnlabeledTexts(); blank != nil && l.Unlabeled != nil {
		l.Unlabeled = concat([]iter.Seq2[string, error]{blank, l.Unlabeled})
	} else if blank != nil {
		l.Unlabeled = blank
		l.usedUnlabeled.Store(true) // no flag would have been given in vain
	}
	if f.Dev != nil {
		o.Labels = slices.Concat(o.Labels, l.data.Labels())
		if l.dev, err = c.readAll(ctx, f.Dev, o); err != nil {
			return nil, err
		}
	}
	if err := f.rename(c, modelLabels, l.data, l.dev); err != nil {
		return nil, err
	}
	if l.Dev = l.dev.Examples; f.Dev != nil && len(l.Dev) == 0 {
		return nil, fmt.Errorf("%s: --map-labels leaves no rows", f.Dev)
	}
	return l, nil
}

// firstError finds a missing or unreadable file before any long work starts.
func firstError(texts iter.Seq2[string, error]) error {
	for _, err := range texts {
		return err
	}
	return nil
}

// review names the file and line in an error of the run, or else tells of an input that it ignored.
func (l *lesson) review(err error) error {
	switch {
	case errors.As(err, new(*emotion.DevError)):
		return l.dev.Locate(err)
	case errors.Is(err, transformer.ErrNoCheckpoint):
		return usagef("a transformer needs a checkpoint to start from, as in --encoder hf:sentence-transformers/all-MiniLM-L6-v2")
	case err != nil:
		return locate(err, "training on "+l.paths.String(), l.data)
	case l.Unlabeled != nil && !l.usedUnlabeled.Load():
		l.Notice("this model had no use for --unlabeled")
	}
	return nil
}
