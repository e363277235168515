package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/parallel"
)

type predictCmd struct {
	Model string `placeholder:"NAME|FILE" predictor:"file" help:"A ready model or a model file; by default zh-polarity or en-polarity, by the script of each text."`
	predictFlags
}

func (cmd *predictCmd) Run(ctx context.Context, c *console) error {
	model, err := loadModel(cmd.Model)
	if err != nil {
		return err
	}
	return cmd.answer(ctx, c, model, cmd.Model)
}

// predictFlags are for verbs that run a model over texts.
type predictFlags struct {
	Texts   []string      `arg:"" optional:"" name:"text" help:"Texts to judge, in place of --input."`
	Input   string        `aliases:"data" placeholder:"FILE|-" predictor:"file" help:"The rows to judge; standard input by default."`
	Output  string        `aliases:"out" placeholder:"FILE" predictor:"file" help:"Write to a file, which appears only when it is whole."`
	Format  export.Format `enum:",table,jsonl,csv" default:"" placeholder:"table|jsonl|csv" help:"A table by default, or as the name of --output says."`
	Explain bool          `help:"Show the words and sources behind each label."`
	Carry   bool          `help:"Write the input's columns too."`
	threadsFlag
	dataFlags
}

// answer writes the predictions of a model, which was read from the file source.
func (f *predictFlags) answer(ctx context.Context, c *console, model emotion.Model, source string) error {
	if len(f.Texts) > 0 && f.Input != "" {
		return usagef("give texts or --input, not both")
	}
	if err := cmp.Or(f.settleFormat(), refuseOverwrite(f.Output, f.Input, source)); err != nil {
		return err
	}
	if f.Output == "" {
		return f.predict(ctx, c, model, c.out, c.screen)
	}
	return atomicfile.Write(f.Output, func(file io.Writer) error { return f.predict(ctx, c, model, file, screen{}) })
}

func (f *predictFlags) settleFormat() error {
	byExtension := map[string]export.Format{"": export.Table, ".txt": export.Table, ".csv": export.CSV, ".jsonl": export.JSONL}
	if f.Format = cmp.Or(f.Format, byExtension[strings.ToLower(filepath.Ext(f.Output))]); f.Format == "" {
		return usagef("end the name of --output with .csv, .jsonl or .txt, or give --format")
	}
	return nil
}

func (f *predictFlags) predict(ctx context.Context, c *console, model emotion.Model, out io.Writer, s screen) error {
	output := export.Options{Format: f.Format, Labels: model.Labels(), Carry: f.Carry, Width: s.width}
	if trained, ok := model.(*emotion.Trained); ok {
		output.MultiLabel = trained.Target().Kind == emotion.MultiLabel
	}
	writer, err := export.NewWriter(out, output)
	if err != nil {
		return err
	}
	o, done := f.options(c), 0
	p := predictor{model: model, explain: f.Explain, skip: o.Skip}
	err = stream(f.limit(ctx), f.rows(c, o), p.predict, func(results []export.Result) error {
		for i := range results {
			err := writer.Write(results[i])
			if err == nil && f.Explain && f.Format == export.Table {
				err = cmp.Or(writer.Flush(), s.explain(out, results[i].Row.Text, results[i].Evidence))
			}
			if err != nil {
				return err
			}
		}
		if done += len(results); f.Output != "" {
			c.progress(emotion.Progress{Stage: "rows", Done: done})
		}
		return writer.Flush()
	})
	if err != nil {
		return err
	}
	return writer.Close()
}

func (f *predictFlags) rows(c *console, o dataset.Options) iter.Seq2[dataset.Row, error] {
	if len(f.Texts) > 0 {
		if isFile(f.Texts[0]) {
			c.noticef("judging the text %q; to read that file, use --input", f.Texts[0])
		}
		return argumentRows(f.Texts)
	}
	o.Unlabeled = true
	path := cmp.Or(f.Input, dataset.Stdin)
	if path == dataset.Stdin && terminalWidth(c.in) > 0 {
		c.notice("Type a text on each line; Ctrl-D ends.")
		o.Format = cmp.Or(o.Format, dataset.Lines)
	}
	return c.rows(path, o)
}

func argumentRows(texts []string) iter.Seq2[dataset.Row, error] {
	return func(yield func(dataset.Row, error) bool) {
		for i, text := range texts {
			row := dataset.Row{File: "argument", Line: i + 1}
			if row.Text = text; !utf8.ValidString(text) {
				yield(row, &dataset.RowError{Position: row.Position, Err: errors.New("the text is not UTF-8")})
				return
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}

// predictor fills in the predictions of batches.
type predictor struct {
	model   emotion.Model
	explain bool
	skip    func(*dataset.RowError) // may be nil
	docs    []emotion.Document
}

func (p *predictor) predict(ctx context.Context, b batch) batch {
	if p.explain {
		return p.rowByRow(ctx, b)
	}
	p.docs = p.docs[:0]
	for i := range b.results {
		p.docs = append(p.docs, b.results[i].Row.Document)
	}
	predictions, err := p.model.PredictBatch(ctx, p.docs)
	clear(p.docs)
	if errors.As(err, new(*emotion.DocumentError)) {
		return p.rowByRow(ctx, b) // the other rows still count
	}
	if err != nil {
		return batch{err: err}
	}
	for i, prediction := range predictions {
		b.results[i].Prediction = prediction
	}
	return b
}

func (p *predictor) rowByRow(ctx context.Context, b batch) batch {
	faults := make([]error, len(b.results))
	err := parallel.For(ctx, len(faults), func(_, i int) error {
		if faults[i] = p.predictOne(ctx, &b.results[i]); errors.Is(faults[i], errors.ErrUnsupported) {
			return faults[i]
		}
		return ctx.Err()
	})
	if err != nil {
		return batch{err: err}
	}
	good := b.results[:0]
	for i, result := range b.results {
		switch bad := (&dataset.RowError{Position: result.Row.Position, Err: faults[i]}); {
		case faults[i] == nil:
			good = append(good, result)
		case p.skip == nil:
			return batch{good, bad}
		default:
			p.skip(bad)
		}
	}
	return batch{good, b.err}
}

func (p *predictor) predictOne(ctx context.Context, r *export.Result) (err error) {
	if !p.explain {
		r.Prediction, err = p.model.Predict(ctx, r.Row.Document)
		return err
	}
	explainer, ok := p.model.(emotion.Explainer)
	if !ok {
		return fmt.Errorf("this model gives no explanations: %w", errors.ErrUnsupported)
	}
	explanation, err := explainer.Explain(ctx, r.Row.Document)
	r.Prediction, r.Evidence = explanation.Prediction, &explanation.Evidence
	return err
}
