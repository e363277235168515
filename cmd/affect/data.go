package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	_ "time/tzdata" // so that a date's Asia/Shanghai reads on every machine

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

// dataFlags say what a data file does not say itself.
type dataFlags struct {
	InputFormat dataset.Format    `group:"reading" enum:",csv,tsv,xlsx,jsonl,lines,fasttext,tang,ecisa,semeval,sina" default:"" placeholder:"NAME" help:"csv, tsv, xlsx, jsonl, lines, fasttext, tang, ecisa, semeval or sina, if the file does not show it."`
	Encoding    string            `group:"reading" placeholder:"NAME" help:"Such as gb18030 or big5, if it is not UTF-8."`
	Sheet       string            `group:"reading" placeholder:"NAME" help:"The sheet of a workbook."`
	Header      []string          `group:"reading" placeholder:"NAME" help:"Column names for a table without a header."`
	DateOrder   dataset.DateOrder `group:"reading" enum:",dmy,mdy,ymd" default:"" placeholder:"ORDER" help:"How to read 01/02/03: dmy, mdy or ymd."`
	SkipBadRows bool              `group:"reading" help:"Leave out and count bad rows, rather than stop."`

	TextColumn    string   `group:"columns" placeholder:"NAME" help:"The text."`
	LabelColumn   string   `group:"columns" placeholder:"NAME" help:"One label."`
	LabelsColumn  []string `group:"columns" placeholder:"NAME" help:"Several labels in one column, or a column of 0 and 1 for each."`
	IDColumn      string   `group:"columns" placeholder:"NAME" help:"The row's id."`
	AspectColumn  string   `group:"columns" placeholder:"NAME" help:"What in the text the label is about."`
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
			Text: f.TextColumn, Label: f.LabelColumn, ID: f.IDColumn, Aspect: f.AspectColumn,
			Article: f.ArticleColumn, User: f.UserColumn, Product: f.ProductColumn,
			Context: f.ContextColumn, Time: f.TimeColumn, Votes: f.VoteColumns,
		},
		Notice: c.notice,
	}
	if len(f.LabelsColumn) == 1 {
		o.Columns.Labels = f.LabelsColumn[0]
	} else {
		o.Columns.Indicators = f.LabelsColumn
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
		c.noticef("skipping %s", advise(bad))
	}
}

// advice tells how to set each of the options that an error of reading may name.
var advice = map[string]string{
	"Encoding":        "name the encoding with --encoding (gb18030, big5, windows-1252, utf-16le...; utf-8 replaces bad bytes)",
	"Format":          "name the format with --input-format (lines takes each line as a text)",
	"Header":          "if this is a table without a header, give the names as in --header label,text",
	"Sheet":           "choose with --sheet",
	"DateOrder":       "give --date-order dmy, mdy or ymd",
	"Skip":            "leave them out with --skip-bad-rows",
	"Columns.Label":   "name the column of one label with --label-column",
	"Columns.Labels":  "name the column of several with --labels-column",
	"Columns.Votes":   "name the votes with --vote-columns",
	"Columns.Time":    "choose another column with --time-column, or none with --time-column=-",
	"Columns.Text":    "name it with --text-column",
	"Columns.ID":      "name it with --id-column",
	"Columns.Aspect":  "name it with --aspect-column",
	"Columns.Article": "name it with --article-column",
	"Columns.User":    "name it with --user-column",
	"Columns.Product": "name it with --product-column",
	"Columns.Context": "name it with --context-column",
}

// advise words an error with flags in place of the library's options.
func advise(err error) string {
	fault, ok := errors.AsType[*dataset.OptionError](err)
	if !ok {
		return err.Error()
	}
	var ways []string
	for _, option := range fault.Options {
		ways = append(ways, advice[option])
	}
	return strings.Replace(err.Error(), fault.Error(), fault.Err.Error()+"; "+strings.Join(ways, ", or "), 1)
}

// locate names the file that an error is about, and the line if it is about one row.
func locate(err error, path string, data *dataset.Set) error {
	if errors.As(err, new(*emotion.DocumentError)) || errors.Is(err, emotion.ErrNoAnswers) {
		return data.Locate(err)
	}
	return fmt.Errorf("%s: %w", path, err)
}
