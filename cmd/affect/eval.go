package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/affect/affect/compare"
	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
)

type evalCmd struct {
	Model    []string `sep:"none" placeholder:"NAME|FILE" predictor:"model" help:"A ready model (polarity by default), a model file or a published classifier; with --folds, a preset or a spec (auto). Repeat it to compare several."`
	Data     files    `sep:"none" required:"" placeholder:"FILE" predictor:"file" help:"Texts with labels or votes; may be repeated."`
	Folds    *int     `placeholder:"N" help:"Cross-validate: train N models, and test each on the rows it did not see."`
	JSON     bool     `help:"Write the metrics as JSON."`
	Mistakes string   `placeholder:"FILE" predictor:"file" help:"Write the rows that each model gets wrong to a .xlsx, .csv, .jsonl or .txt file."`
	exactFlag
	threadsFlag
	Scorer scorerFlags `embed:"" group:"lexicon"`
	trainingFlags
	dataFlags
}

func (cmd *evalCmd) Run(ctx context.Context, c *console) error {
	if cmd.hasLexicon() && (cmd.Model != nil || cmd.Folds != nil) {
		return usagef("a lexicon's flags take the place of --model and --folds")
	}
	if cmd.Exact && (cmd.hasLexicon() || cmd.Folds != nil) {
		return usagef("--exact is for a published classifier in --model")
	}
	if cmd.Model == nil {
		cmd.Model = []string{""}
	}
	format, err := export.FormatFor(cmd.Mistakes, "")
	if err != nil {
		return usagef("--mistakes: %w", err)
	}
	if cmd.Mistakes != "" {
		if err := atomicfile.Check(cmd.Mistakes); err != nil {
			return err
		}
	}
	measure := cmd.evaluate
	if cmd.Folds != nil {
		measure = cmd.crossValidate
	}
	entries, err := measure(cmd.limit(ctx), c)
	if err != nil {
		return err
	}
	if cmd.Mistakes != "" {
		err = atomicfile.Write(cmd.Mistakes, func(w io.Writer) error { return compare.WriteMistakes(w, export.Options{Format: format}, entries...) })
	}
	return cmp.Or(cmd.print(c, entries), err)
}

func (cmd *evalCmd) print(c *console, entries []*compare.Entry) error {
	for _, e := range entries {
		if who := "the model"; len(e.Unknown) > 0 {
			if len(entries) > 1 {
				who = e.Name
			}
			c.noticef("%s lacks these labels, which count as misses: %.300s", who, strings.Join(e.Unknown, ", "))
		}
	}
	if err := compare.Pair(entries...); err != nil {
		return err
	}
	switch c.endBar(); {
	case len(entries) == 1 && cmd.JSON:
		return c.printJSON(entries[0].CrossValidation)
	case cmd.JSON:
		return c.printJSON(map[string]any{"models": entries})
	case len(entries) == 1:
		c.printMetrics(entries[0].CrossValidation)
	default:
		c.printComparison(entries)
	}
	return nil
}

func (cmd *evalCmd) evaluate(ctx context.Context, c *console) (entries []*compare.Entry, err error) {
	if !reflect.DeepEqual(cmd.trainingFlags, trainingFlags{labelsFlag: cmd.labelsFlag}) {
		return nil, usagef("the training flags apply only with --folds")
	}
	var labels []string
	models := make([]emotion.Model, len(cmd.Model))
	for i, name := range cmd.Model {
		if models[i], err = cmd.model(ctx, name); err != nil {
			return nil, err
		}
		labels = append(labels, models[i].Labels()...)
	}
	o := cmd.options(c)
	o.Labels, o.Fields = cmd.spellings(labels), emotion.FieldsOf(models...)
	data, err := c.readAll(ctx, cmd.Data, o)
	if err != nil {
		return nil, err
	}
	for i, model := range models {
		entry, err := cmd.evaluateOne(ctx, c, cmd.Model[i], model, data.SpelledAs(model.Labels()))
		if err != nil && len(models) > 1 {
			return nil, fmt.Errorf("%s: %w", cmd.Model[i], err)
		} else if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (cmd *evalCmd) evaluateOne(ctx context.Context, c *console, name string, model emotion.Model, data *dataset.Set) (*compare.Entry, error) {
	if err := cmd.rename(c, model.Labels(), data); err != nil {
		return nil, err
	}
	entry, err := compare.Model(ctx, cmp.Or(name, "model"), watched{model, c}, data)
	if err != nil {
		return nil, adviseMapping(locate(err, cmd.Data.String(), data), model.Labels(), data)
	}
	if len(cmd.Model) > 1 {
		entry.Bytes = sizeOf(name, model)
	}
	docs := make([]emotion.Document, len(data.Examples))
	for i := range docs {
		docs[i] = data.Examples[i].Document
	}
	missing := missingFields{model: model}
	missing.see(docs)
	missing.report(c)
	return entry, nil
}

func (cmd *evalCmd) hasLexicon() bool { return !reflect.ValueOf(cmd.Scorer).IsZero() }

func (cmd *evalCmd) model(ctx context.Context, name string) (emotion.Model, error) {
	if _, isPreset := findPreset(name); isPreset && !isFile(name) {
		return nil, usagef("%s is a preset, not a trained model; add --folds 5 to cross-validate it", name)
	}
	if cmd.hasLexicon() {
		return cmd.Scorer.scorer(cmd.Encoding)
	}
	if !isCheckpoint(name) && slices.ContainsFunc(cmd.Model, isCheckpoint) { // which --exact is for
		return loadModel(name)
	}
	return cmd.open(ctx, name)
}

func checkFolds(folds int) error {
	if folds < 2 || folds > emotion.MaxFolds {
		return usagef("--folds must be from 2 to %d", emotion.MaxFolds)
	}
	return nil
}

func (cmd *evalCmd) crossValidate(ctx context.Context, c *console) (entries []*compare.Entry, err error) {
	if err := checkFolds(*cmd.Folds); err != nil {
		return nil, err
	}
	families := make([]emotion.Family, len(cmd.Model))
	for i := range families {
		cmd.Model[i] = cmp.Or(cmd.Model[i], defaultPreset)
		if families[i], err = cmd.family(cmd.Model[i]); err != nil {
			return nil, err
		}
	}
	o := cmd.options(c)
	times := passBadTimes(families[0], &o)
	lesson, err := cmd.prepare(ctx, c, cmd.Data, o)
	if err != nil {
		return nil, err
	}
	times.report(c, nil)
	lesson.Threads = int(cmd.Threads)
	for i, family := range families {
		entry, err := compare.Learner(ctx, cmd.Model[i], family, lesson.data, *cmd.Folds, lesson.Training)
		if err != nil {
			return nil, lesson.review(err)
		}
		entries = append(entries, entry)
	}
	return entries, lesson.review(nil)
}
