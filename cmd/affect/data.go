package main

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

// dataFlags say what a data file does not say itself.
type dataFlags struct {
	InputFormat dataset.Format    `group:"reading" enum:",csv,tsv,xlsx,jsonl,lines,fasttext,tang,ecisa,sina" default:"" placeholder:"NAME" help:"csv, tsv, xlsx, jsonl, lines, fasttext, tang, ecisa or sina, if the file does not show it."`
	Encoding    string            `group:"reading" placeholder:"NAME" help:"Such as gb18030 or big5, if it is not UTF-8."`
	Sheet       string            `group:"reading" placeholder:"NAME" help:"The sheet of a workbook."`
	Header      []string          `group:"reading" placeholder:"NAME" help:"Column names for a table without a header."`
	DateOrder   dataset.DateOrder `group:"reading" enum:",dmy,mdy,ymd" default:"" placeholder:"ORDER" help:"How to read 01/02/03: dmy, mdy or ymd."`
	SkipBadRows bool              `group:"reading" help:"Leave out and count bad rows, rather than stop."`

	TextColumn    string   `group:"columns" placeholder:"NAME" help:"The text."`
	LabelColumn   string   `group:"columns" placeholder:"NAME" help:"One label."`
	LabelsColumn  string   `group:"columns" placeholder:"NAME" help:"Several labels."`
	IDColumn      string   `group:"columns" placeholder:"NAME" help:"The row's id."`
	ArticleColumn string   `group:"columns" placeholder:"NAME" help:"The article that the text comments on."`
	UserColumn    string   `group:"columns" placeholder:"NAME" help:"The author."`
	ProductColumn string   `group:"columns" placeholder:"NAME" help:"The product reviewed."`
	ContextColumn string   `group:"columns" placeholder:"NAME" help:"The neighbouring sentences."`
	TimeColumn    string   `group:"columns" placeholder:"NAME" help:"The date or time."`
	VoteColumns   []string `group:"columns" placeholder:"NAME" help:"The votes for each emotion."`
}

func (f *dataFlags) options(c *console) dataset.Options {
	o := dataset.Options{
		Format: f.InputFormat, Encoding: f.Encoding, Sheet: f.Sheet, Header: f.Header, DateOrder: f.DateOrder,
		Columns: dataset.Columns{
			Text: f.TextColumn, Label: f.LabelColumn, Labels: f.LabelsColumn, ID: f.IDColumn,
			Article: f.ArticleColumn, User: f.UserColumn, Product: f.ProductColumn,
			Context: f.ContextColumn, Time: f.TimeColumn, Votes: f.VoteColumns,
		},
	}
	if f.SkipBadRows {
		o.Skip = c.skip
	}
	return o
}

// readAll loads the examples of several files as one set.
func (c *console) readAll(ctx context.Context, paths []string, o dataset.Options) (*dataset.Set, error) {
	inputs := make([]dataset.Input, len(paths))
	for i, path := range paths {
		if inputs[i].Name = path; path == dataset.Stdin {
			inputs[i] = dataset.Input{Name: "stdin", Reader: c.in}
		}
	}
	return dataset.ReadAll(ctx, inputs, o)
}

// rows streams a file or the standard input.
func (c *console) rows(path string, o dataset.Options) iter.Seq2[dataset.Row, error] {
	if path == dataset.Stdin {
		return dataset.RowsFrom(c.in, "stdin", o)
	}
	return dataset.Rows(path, o)
}

// skip counts a bad row, and shows the first few.
func (c *console) skip(bad *dataset.RowError) {
	const shown = 5
	if c.skipped.Add(1) <= shown {
		c.noticef("skipping %v", bad)
	}
}

// locate names the file that an error is about, and the line if it is about one row.
func locate(err error, path string, data *dataset.Set) error {
	if errors.As(err, new(*emotion.DocumentError)) || errors.Is(err, emotion.ErrNoAnswers) {
		return data.Locate(err)
	}
	return fmt.Errorf("%s: %w", path, err)
}
