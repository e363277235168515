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
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/tokenize"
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
	inputFlags
	outputFlags
	Explain bool `help:"Show the words and sources behind each label."`
	Carry   bool `help:"Write the input's columns too."`
	threadsFlag
	dataFlags
}

// answer writes the predictions of a model.
func (f *predictFlags) answer(ctx context.Context, c *console, model emotion.Model) error {
	return f.write(c, func(out io.Writer, output export.Options, s screen) error {
		return f.predict(ctx, c, model, out, output, s)
	})
}

func (f *predictFlags) predict(ctx context.Context, c *console, model emotion.Model, out io.Writer, output export.Options, s screen) error {
	o := f.options(c)
	o.Fields = emotion.FieldsOf(model)
	rows, samples, err := c.documents(f.Texts, f.Input, o)
	if err != nil {
		return err
	}
	output.Labels, output.Carry, output.Samples = model.Labels(), f.Carry, samples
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
			if err == nil && f.Explain && output.Format == export.Table {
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
	if err != nil {
		return err
	}
	evidence, err := tokenize.ByWord(r.Row.Text, explanation.Evidence)
	r.Prediction, r.Evidence = explanation.Prediction, &evidence
	return err
}
