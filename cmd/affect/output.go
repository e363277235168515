package main

import (
	"io"

	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/internal/atomicfile"
)

// outputFlags are for verbs that write something for each row.
type outputFlags struct {
	Output string        `aliases:"out" placeholder:"FILE" predictor:"file" help:"Write to a .csv, .xlsx, .jsonl or .txt file, which appears only when it is whole."`
	Format export.Format `enum:",table,jsonl,csv,xlsx" default:"" placeholder:"table|jsonl|csv|xlsx" help:"A table by default, or as the name of --output says."`
}

// write lends the file or the standard output to a function, with the options that suit it.
func (f *outputFlags) write(c *console, write func(io.Writer, export.Options, screen) error) error {
	format, err := export.FormatFor(f.Output, f.Format)
	if err != nil {
		return usagef("--output: %w", err)
	}
	to := func(out io.Writer, s screen) error {
		if format == export.XLSX && s.width > 0 {
			return usagef("a terminal cannot show a workbook; give --output FILE.xlsx")
		}
		return write(out, export.Options{Format: format, Width: s.width, Terminal: s.width > 0}, s)
	}
	if f.Output == "" {
		return to(c.out, c.screen)
	}
	return atomicfile.Write(f.Output, func(file io.Writer) error { return to(file, screen{width: terminalWidth(file)}) })
}
