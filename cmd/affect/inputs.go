package main

import (
	"cmp"
	"errors"
	"iter"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/dataset"
)

// inputFlags are for verbs that judge texts.
type inputFlags struct {
	Texts []string `arg:"" optional:"" name:"text" help:"Texts to judge, in place of --input."`
	Input files    `sep:"none" aliases:"data" placeholder:"FILE|-" predictor:"file" help:"The rows to judge; may be repeated. Standard input by default."`
}

// files is the value of a flag that may be repeated, to read several files as one.
type files []string

func (f files) String() string { return strings.Join(f, ", ") }

// texts streams the texts of each file in turn, and can be ranged over many times.
func (f files) texts(o dataset.Options) iter.Seq2[string, error] {
	var all []iter.Seq2[string, error]
	for _, path := range f {
		if _, err := os.Stat(path); err != nil && path != dataset.Stdin { // now, not after a pass over the others
			return func(yield func(string, error) bool) { yield("", err) }
		}
		all = append(all, dataset.Texts(path, o))
	}
	return concat(all)
}

// concat yields the sequences in turn, up to the first error.
func concat[T any](all []iter.Seq2[T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, one := range all {
			for item, err := range one {
				if !yield(item, err) || err != nil {
					return
				}
			}
		}
	}
}

type rowStream = iter.Seq2[dataset.Row, error]

// documents streams the rows to judge: the texts, the files, or else the standard input.
// Of several files it also gives each one's first row, whose columns the output needs.
func (c *console) documents(texts []string, paths files, o dataset.Options) (_ rowStream, samples []dataset.Row, _ error) {
	switch {
	case len(texts) > 0 && paths != nil:
		return nil, nil, usagef("give texts or --input, not both")
	case len(texts) > 0:
		if isFile(texts[0]) {
			c.noticef("judging the text %q; to read that file, use --input", texts[0])
		}
		return argumentRows(texts), nil, nil
	case paths == nil:
		return c.unlabeled(dataset.Stdin, o), nil, nil
	case len(paths) == 1:
		return c.unlabeled(paths[0], o), nil, nil
	}
	var all []rowStream
	for _, path := range paths {
		next, stop := iter.Pull2(c.unlabeled(path, o)) // a pipe cannot be opened again
		first, err, ok := next()
		if err != nil {
			stop()
			return nil, nil, err
		}
		if ok {
			samples = append(samples, first)
		}
		all = append(all, func(yield func(dataset.Row, error) bool) {
			defer stop()
			for row := first; ok && yield(row, err); {
				row, err, ok = next()
			}
		})
	}
	return concat(all), samples, nil
}

func (c *console) unlabeled(path string, o dataset.Options) rowStream {
	o.Unlabeled = true
	if path == dataset.Stdin && terminalWidth(c.in) > 0 {
		c.notice("Type a text on each line; Ctrl-D ends.")
		o.Format = cmp.Or(o.Format, dataset.Lines)
	}
	return c.rows(path, o)
}

func argumentRows(texts []string) rowStream {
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
