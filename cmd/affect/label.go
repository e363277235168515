package main

import (
	"cmp"
	"context"
	"io"

	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/labeling"
)

type labelCmd struct {
	Data  string `required:"" aliases:"input" placeholder:"FILE" predictor:"file" help:"Texts, with a label on some, all or none of them."`
	Out   string `required:"" aliases:"output" placeholder:"FILE.xlsx" predictor:"file" help:"The sheet to write: .xlsx, .csv or .jsonl."`
	Rows  int    `default:"100" placeholder:"100" help:"The most rows to mark for labelling, and for checking."`
	Model string `default:"ngram" placeholder:"PRESET|SPEC.yaml" predictor:"model" help:"What to cross-validate; ngram by default."`
	Folds int    `default:"5" placeholder:"5" help:"The number of models to train."`
	Seed  uint64 `placeholder:"N" help:"The same seed gives the same sheet."`
	threadsFlag
	dataFlags
}

func (cmd *labelCmd) Run(ctx context.Context, c *console) error {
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
	advice, err := labeling.Advise(cmd.limit(ctx), data, labeling.Options{Rows: cmd.Rows, Learner: family, Folds: cmd.Folds, Training: training})
	if err != nil {
		return locate(err, cmd.Data, data)
	}
	if err := atomicfile.Write(cmd.Out, func(w io.Writer) error { return labeling.Write(w, advice, export.Options{Format: format}) }); err != nil {
		return err
	}
	tasks := map[labeling.Task]int{}
	for _, a := range advice {
		tasks[a.Task]++
	}
	if advice[0].Suggestion == nil {
		c.noticef("the rows are picked at random until %d have labels, of two kinds or more", labeling.FewestLabels)
	}
	c.noticef("saved %s: %d rows to label and %d to check, above the other %d", cmd.Out, tasks[labeling.Label], tasks[labeling.Check], tasks[""])
	return nil
}
