package main

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/labeling"
)

type suspectsCmd struct {
	Data  string `required:"" aliases:"input" placeholder:"FILE" predictor:"file" help:"Texts with labels; some may have none."`
	Out   string `required:"" aliases:"output" placeholder:"FILE.xlsx" predictor:"file" help:"The sheet to write: .xlsx, .csv or .jsonl."`
	Rows  int    `default:"100" placeholder:"100" help:"The most rows to mark as suspect."`
	Model string `default:"ngram" placeholder:"PRESET|SPEC.yaml" predictor:"model" help:"What to cross-validate; ngram by default."`
	Folds int    `default:"5" placeholder:"5" help:"The number of models to train."`
	Seed  uint64 `placeholder:"N" help:"The same seed gives the same sheet."`
	threadsFlag
	dataFlags
}

func (cmd *suspectsCmd) Run(ctx context.Context, c *console) error {
	format, err := export.FormatFor(cmd.Out, "")
	switch {
	case err != nil || format == export.Table:
		return usagef("--out: end the name %s with .xlsx, .csv or .jsonl", cmd.Out)
	case cmd.Rows < 1:
		return usagef("--rows must be at least 1")
	}
	family, err := parseFamily(cmd.Model)
	if err := cmp.Or(err, checkFolds(cmd.Folds), atomicfile.Check(cmd.Out)); err != nil {
		return err
	}
	o := cmd.options(c)
	o.KeepColumns = true
	passBadTimes(family, &o)
	data, err := c.readAll(ctx, files{cmd.Data}, o)
	if err != nil {
		return err
	}
	training := emotion.Training{Seed: cmd.Seed, Threads: int(cmd.Threads), Progress: c.progress, Unlabeled: data.UnlabeledTexts()}
	verdicts, err := labeling.Review(cmd.limit(ctx), data, labeling.Options{Rows: cmd.Rows, Learner: family, Folds: cmd.Folds, Training: training})
	if err != nil {
		return locate(err, cmd.Data, data)
	}
	if err := atomicfile.Write(cmd.Out, func(w io.Writer) error { return labeling.Write(w, verdicts, export.Options{Format: format}) }); err != nil {
		return err
	}
	marked := len(slices.DeleteFunc(verdicts, func(v labeling.Verdict) bool { return !v.Suspect }))
	c.noticef("saved %s: %d rows to check, above the other %d", cmd.Out, marked, len(verdicts)-marked)
	return nil
}
