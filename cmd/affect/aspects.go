package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/affect/affect/aspects"
	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
)

type aspectsCmd struct {
	Model string `placeholder:"NAME|FILE" predictor:"file" help:"The model that judges; polarity by default."`
	aspectsFlag
	Propose bool `help:"Write a list of aspects drawn from the texts, to edit and give to --aspects."`
	inputFlags
	outputFlags
	threadsFlag
	dataFlags
}

// aspectsFlag names a list of aspects.
type aspectsFlag struct {
	Aspects string `placeholder:"FILE" predictor:"file" help:"Lines such as 'price: cheap, expensive'; proposed from the texts by default."`
}

// list is nil without the flag.
func (f aspectsFlag) list(encoding string) (aspects.List, error) {
	if f.Aspects == "" {
		return nil, nil
	}
	list, err := aspects.ReadFile(f.Aspects, encoding)
	if errors.Is(err, aspects.ErrEncoding) {
		err = fmt.Errorf("%w; save it so, or name its encoding with --encoding", err)
	}
	return list, err
}

func (c *console) offerAspects(list aspects.List) {
	if len(list) == 0 {
		c.notice("no aspects could be drawn from these texts; list some in a file, and give it to --aspects")
		return
	}
	c.noticef("proposed aspects: %s\nto edit them, run `affect aspects --propose --input FILE --output aspects.txt`, and then give --aspects aspects.txt",
		strings.Join(list.Names(), ", "))
}

func (cmd *aspectsCmd) Run(ctx context.Context, c *console) error {
	ctx = cmd.limit(ctx)
	if cmd.Propose {
		return cmd.propose(ctx, c)
	}
	list, err := cmd.list(cmd.Encoding)
	if err != nil {
		return err
	}
	model, err := exactFlag{}.open(ctx, cmd.Model)
	if err != nil {
		return err
	}
	return cmd.write(c, func(out io.Writer, o export.Options, _ screen) error {
		reading := cmd.options(c)
		reading.Fields = emotion.FieldsOf(model)
		rows, _, err := c.documents(cmd.Texts, cmd.Input, reading)
		if err != nil {
			return err
		}
		if list == nil {
			var (
				texts iter.Seq2[string, error]
				stop  func()
			)
			texts, rows, stop = preview(rows)
			if list, err = aspects.Propose(ctx, texts); err != nil {
				stop()
				return err
			}
			c.offerAspects(list)
		}
		finder, err := aspects.NewFinder(list)
		if err != nil {
			return err
		}
		return cmd.judge(ctx, c, finder, model, rows, out, o)
	})
}

// preview lets the first texts of a stream be read before all of its rows are.
// Unless those are then read, the caller must stop it.
func preview(rows rowStream) (texts iter.Seq2[string, error], all rowStream, stop func()) {
	next, stop := iter.Pull2(rows)
	var ahead []dataset.Row
	texts = func(yield func(string, error) bool) {
		for row, err, ok := next(); ok; row, err, ok = next() {
			row.Columns = nil
			if ahead = append(ahead, row); !yield(row.Text, err) {
				return
			}
		}
	}
	return texts, func(yield func(dataset.Row, error) bool) {
		defer stop()
		for _, row := range ahead {
			if !yield(row, nil) {
				return
			}
		}
		ahead = nil
		for row, err, ok := next(); ok && yield(row, err); {
			row, err, ok = next()
		}
	}, stop
}

func (cmd *aspectsCmd) judge(ctx context.Context, c *console, finder *aspects.Finder, model emotion.Model, rows rowStream, out io.Writer, o export.Options) error {
	labels, done, unknown := model.Labels(), 0, 0
	err := export.WriteOpinions(out, o, func(w *export.OpinionWriter) error {
		return eachBatch(ctx, rows, func(rows []export.Result, docs []emotion.Document) error {
			opinions, err := finder.Judge(ctx, model, docs)
			for i := 0; i < len(opinions) && err == nil; i++ {
				err = w.Write(&rows[i].Row, opinions[i])
				if slices.ContainsFunc(opinions[i], func(o aspects.Opinion) bool { return !slices.Contains(labels, o.Label) }) {
					unknown++
				}
			}
			if done += len(rows); cmd.Output != "" {
				c.progress(emotion.Progress{Stage: "rows", Done: done})
			}
			return cmp.Or(err, w.Flush())
		})
	})
	if unknown > 0 {
		c.noticef("rows with aspects in a language that the model does not know: %d", unknown)
	}
	return err
}

func (cmd *aspectsCmd) propose(ctx context.Context, c *console) error {
	if cmd.Aspects != "" || cmd.Model != "" {
		return usagef("--propose judges nothing, so --aspects and --model do not go with it")
	}
	return cmd.write(c, func(out io.Writer, o export.Options, _ screen) error {
		if o.Format == export.JSONL {
			return usagef("a list of aspects is text, CSV or a workbook")
		}
		reading := cmd.options(c)
		reading.Fields = []string{"text"}
		rows, _, err := c.documents(cmd.Texts, cmd.Input, reading)
		if err != nil {
			return err
		}
		texts, _, stop := preview(rows)
		defer stop()
		list, err := aspects.Propose(ctx, texts)
		if err != nil || len(list) == 0 {
			return cmp.Or(err, errors.New("no aspects could be drawn from these texts"))
		}
		return export.WriteAspects(out, o, list)
	})
}
