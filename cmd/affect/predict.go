package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/parallel"
)

type predictCmd struct {
	Model string `placeholder:"NAME|FILE" predictor:"file" help:"A ready model, a model file, or a published classifier (a folder or hf:ORG/NAME); by default zh-polarity or en-polarity, by the script of each text."`
	exactFlag
	predictFlags
}

func (cmd *predictCmd) Run(ctx context.Context, c *console) error {
	model, err := cmd.open(ctx, cmd.Model)
	if err != nil {
		return err
	}
	return cmd.answer(ctx, c, model)
}

// predictFlags are for verbs that run a model over texts.
type predictFlags struct {
	Texts   []string      `arg:"" optional:"" name:"text" help:"Texts to judge, in place of --input."`
	Input   files         `sep:"none" aliases:"data" placeholder:"FILE|-" predictor:"file" help:"The rows to judge; may be repeated. Standard input by default."`
	Output  string        `aliases:"out" placeholder:"FILE" predictor:"file" help:"Write to a .csv, .xlsx, .jsonl or .txt file, which appears only when it is whole."`
	Format  export.Format `enum:",table,jsonl,csv,xlsx" default:"" placeholder:"table|jsonl|csv|xlsx" help:"A table by default, or as the name of --output says."`
	Explain bool          `help:"Show the words and sources behind each label."`
	Carry   bool          `help:"Write the input's columns too."`
	threadsFlag
	dataFlags
}

// answer writes the predictions of a model.
func (f *predictFlags) answer(ctx context.Context, c *console, model emotion.Model) error {
	var err error
	if f.Format, err = export.FormatFor(f.Output, f.Format); err != nil {
		return usagef("--output: %w", err)
	}
	if f.Output == "" {
		return f.predict(ctx, c, model, c.out, c.screen)
	}
	return atomicfile.Write(f.Output, func(file io.Writer) error {
		return f.predict(ctx, c, model, file, screen{width: terminalWidth(file)})
	})
}

func (f *predictFlags) predict(ctx context.Context, c *console, model emotion.Model, out io.Writer, s screen) error {
	if f.Format == export.XLSX && s.width > 0 {
		return usagef("a terminal cannot show a workbook; give --output FILE.xlsx")
	}
	o := f.options(c)
	o.Fields = emotion.FieldsOf(model)
	rows, samples, err := c.documents(f.Texts, f.Input, o)
	if err != nil {
		return err
	}
	output := export.Options{
		Format: f.Format, Labels: model.Labels(), Carry: f.Carry, Samples: samples, Width: s.width, Terminal: s.width > 0,
	}
	if trained, ok := model.(*emotion.Trained); ok {
		output.MultiLabel = trained.Target().Kind == emotion.MultiLabel
	}
	writer, err := export.NewWriter(out, output)
	if err != nil {
		return err
	}
	defer writer.Discard()
	done := 0
	p := predictor{model: model, explain: f.Explain, skip: o.Skip, missing: missingFields{model: model}}
	err = stream(f.limit(ctx), rows, p.predict, func(results []export.Result) error {
		for i := range results {
			err := writer.Write(results[i])
			if bad, ok := errors.AsType[*dataset.RowError](err); ok && o.Skip != nil {
				o.Skip(bad)
				continue
			}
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
	p.missing.report(c)
	return writer.Close()
}

// predictor fills in the predictions of batches.
type predictor struct {
	model   emotion.Model
	explain bool
	skip    func(*dataset.RowError) // may be nil
	docs    []emotion.Document
	missing missingFields
}

func (p *predictor) predict(ctx context.Context, b batch) batch {
	p.docs = p.docs[:0]
	for i := range b.results {
		p.docs = append(p.docs, b.results[i].Row.Document)
	}
	defer clear(p.docs)
	if p.missing.see(p.docs); p.explain {
		return p.rowByRow(ctx, b)
	}
	predictions, err := p.model.PredictBatch(ctx, p.docs)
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
