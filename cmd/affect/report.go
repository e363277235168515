package main

import (
	"context"
	"io"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/report"
)

type reportCmd struct {
	Input files    `sep:"none" required:"" aliases:"data" placeholder:"FILE|-" predictor:"file" help:"The rows to report on; may be repeated."`
	Out   files    `sep:"none" required:"" aliases:"output" placeholder:"FILE.html" predictor:"file" help:"The page to write, or its tables as .xlsx or .json; may be repeated."`
	Model string   `placeholder:"NAME|FILE" predictor:"file" help:"The model that judges; polarity by default."`
	By    []string `sep:"none" placeholder:"COLUMN" help:"Compare the rows by this column; may be repeated."`
	aspectsFlag
	Title    string          `placeholder:"TEXT" help:"The heading."`
	Language report.Language `aliases:"lang" enum:",en,zh" default:"" placeholder:"en|zh" help:"The report's language; that of the texts by default."`
	Period   report.Period   `enum:",day,week,month,year" default:"" placeholder:"UNIT" help:"day, week, month or year; chosen by the times by default."`
	Sample   uint32          `placeholder:"100000" help:"The most rows that aspects, quotes and words come from."`
	threadsFlag
	dataFlags
}

// reportWriters are by the extension of the file.
var reportWriters = map[string]func(*report.Report, io.Writer) error{
	".html": (*report.Report).WriteHTML, ".htm": (*report.Report).WriteHTML,
	".xlsx": (*report.Report).WriteXLSX, ".json": (*report.Report).WriteJSON,
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func (cmd *reportCmd) Run(ctx context.Context, c *console) error {
	for _, out := range cmd.Out {
		if reportWriters[extension(out)] == nil {
			return usagef("--out: end the name %s with .html, .xlsx or .json", out)
		} else if err := atomicfile.Check(out); err != nil {
			return err
		}
	}
	// Most of the heap is a sample and a dictionary that stay, so it need not double between collections.
	defer debug.SetGCPercent(debug.SetGCPercent(30))
	r, err := cmd.report(cmd.limit(ctx), c)
	if err != nil {
		return err
	}
	if r.Overall.Unknown > 0 {
		c.noticef("rows in a language that the model does not know, counted apart: %d", r.Overall.Unknown)
	}
	if r.Timeline != nil && cmd.Period != "" && r.Timeline.Period != cmd.Period {
		c.noticef("the timeline is by %s, since by %s it would have over %d periods", r.Timeline.Period, cmd.Period, report.MaxPeriods)
	}
	if r.Proposed {
		c.offerAspects(r.AspectList())
	}
	for _, out := range cmd.Out {
		if err := atomicfile.Write(out, func(w io.Writer) error { return reportWriters[extension(out)](r, w) }); err != nil {
			return err
		}
	}
	c.noticef("saved %s: %d rows", cmd.Out, r.Overall.Rows)
	return nil
}

func (cmd *reportCmd) report(ctx context.Context, c *console) (_ *report.Report, err error) {
	o := report.Options{Title: cmd.Title, Language: cmd.Language, By: cmd.By, Period: cmd.Period, Sample: int(cmd.Sample), Progress: c.progress}
	if o.Aspects, err = cmd.list(cmd.Encoding); err != nil {
		return nil, err
	}
	model, err := exactFlag{}.open(ctx, cmd.Model)
	if err != nil {
		return nil, err
	}
	if o.Judge, err = loadModel(""); err != nil {
		return nil, err
	}
	reading := cmd.options(c)
	if reading.Fields = emotion.FieldsOf(model); reading.Fields != nil {
		reading.Fields = append(reading.Fields, "time")
	}
	times := passBadTimes(nil, &reading)
	rows, _, err := c.documents(nil, cmd.Input, reading)
	if err != nil {
		return nil, err
	}
	defer times.report(c, nil)
	return report.New(ctx, model, rows, o)
}
