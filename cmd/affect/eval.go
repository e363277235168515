package main

import (
	"cmp"
	"context"
	"reflect"
	"strings"

	"github.com/affect/affect/emotion"
)

type evalCmd struct {
	Model string `placeholder:"NAME|FILE" predictor:"model" help:"A ready model (polarity by default), a model file or a published classifier; with --folds, a preset or a spec (auto)."`
	Data  files  `sep:"none" required:"" placeholder:"FILE" predictor:"file" help:"Texts with labels or votes; may be repeated."`
	Folds *int   `placeholder:"N" help:"Cross-validate: train N models, and test each on the rows it did not see."`
	JSON  bool   `help:"Write the metrics as JSON."`
	exactFlag
	threadsFlag
	Scorer scorerFlags `embed:"" group:"lexicon"`
	trainingFlags
	dataFlags
}

func (cmd *evalCmd) Run(ctx context.Context, c *console) error {
	if cmd.hasLexicon() && (cmd.Model != "" || cmd.Folds != nil) {
		return usagef("a lexicon's flags take the place of --model and --folds")
	}
	if cmd.Exact && (cmd.hasLexicon() || cmd.Folds != nil) {
		return usagef("--exact is for a published classifier in --model")
	}
	measure := cmd.evaluate
	if cmd.Folds != nil {
		measure = cmd.crossValidate
	}
	result, err := measure(cmd.limit(ctx), c)
	if err != nil {
		return err
	}
	if len(result.Unknown) > 0 {
		c.noticef("the model lacks these labels, which count as misses: %.300s", strings.Join(result.Unknown, ", "))
	}
	if c.endBar(); !cmd.JSON {
		c.report(result)
		return nil
	}
	return c.printJSON(result)
}

func (cmd *evalCmd) evaluate(ctx context.Context, c *console) (result emotion.CrossValidation, err error) {
	if !reflect.DeepEqual(cmd.trainingFlags, trainingFlags{labelsFlag: cmd.labelsFlag}) {
		return result, usagef("the training flags apply only with --folds")
	}
	model, err := cmd.model(ctx)
	if err != nil {
		return result, err
	}
	o := cmd.options(c)
	o.Labels, o.Fields = cmd.spellings(model.Labels()), emotion.FieldsOf(model)
	data, err := c.readAll(ctx, cmd.Data, o)
	if err != nil {
		return result, err
	}
	if err := cmd.rename(c, model.Labels(), data); err != nil {
		return result, err
	}
	if result.Metrics, err = emotion.Evaluate(ctx, watched{model, c}, data.Examples); err != nil {
		return result, adviseMapping(locate(err, cmd.Data.String(), data), model.Labels(), data)
	}
	docs := make([]emotion.Document, len(data.Examples))
	for i := range docs {
		docs[i] = data.Examples[i].Document
	}
	missing := missingFields{model: model}
	missing.see(docs)
	missing.report(c)
	return result, nil
}

func (cmd *evalCmd) hasLexicon() bool { return !reflect.ValueOf(cmd.Scorer).IsZero() }

func (cmd *evalCmd) model(ctx context.Context) (emotion.Model, error) {
	if _, isPreset := findPreset(cmd.Model); isPreset && !isFile(cmd.Model) {
		return nil, usagef("%s is a preset, not a trained model; add --folds 5 to cross-validate it", cmd.Model)
	}
	if cmd.hasLexicon() {
		return cmd.Scorer.scorer(cmd.Encoding)
	}
	return cmd.open(ctx, cmd.Model)
}

func (cmd *evalCmd) crossValidate(ctx context.Context, c *console) (result emotion.CrossValidation, err error) {
	if *cmd.Folds < 2 || *cmd.Folds > emotion.MaxFolds {
		return result, usagef("--folds must be from 2 to %d", emotion.MaxFolds)
	}
	family, err := cmd.family(cmp.Or(cmd.Model, defaultPreset))
	if err != nil {
		return result, err
	}
	o := cmd.options(c)
	times := passBadTimes(family, &o)
	lesson, err := cmd.prepare(ctx, c, cmd.Data, o)
	if err != nil {
		return result, err
	}
	times.report(c, nil)
	lesson.Threads = int(cmd.Threads)
	result, err = emotion.CrossValidate(ctx, family, lesson.data.Examples, *cmd.Folds, lesson.Training)
	return result, lesson.review(err)
}
