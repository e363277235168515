package main

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/affect/affect/compare"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/pretrained"
)

// printComparison prints a line for each model, with its lead over the first.
func (c *console) printComparison(entries []*compare.Entry) {
	first := entries[0]
	c.printRows(first.CrossValidation)
	c.printf("; leads are over %s, with paired 95%% intervals\n\n", plain(first.Name))
	accuracy := "accuracy"
	if first.Kind == emotion.MultiLabel {
		accuracy = "exact match"
	}
	rows := [][]string{{"model", accuracy, "lead", "macro-F1", "lead", "MB", "rows/s"}}
	for _, e := range entries {
		row := []string{e.Name, decimal(e.Accuracy), "", decimal(e.Macro.F1), "", "-", fmt.Sprintf("%.0f", e.RowsPerSecond)}
		if e.Lead != nil {
			row[2], row[4] = interval(e.Lead.Accuracy), interval(e.Lead.MacroF1)
		}
		if e.Bytes > 0 {
			row[5] = fmt.Sprintf("%.2f", float64(e.Bytes)/1e6)
		}
		rows = append(rows, row)
	}
	c.printColumns(rows, runewidth.FillLeft)
}

func interval(d compare.Difference) string {
	return fmt.Sprintf("%+.3f (%+.3f, %+.3f)", d.Value, d.Low, d.High)
}

// sizeOf also knows a ready model that stands for one in each language, as polarity does.
func sizeOf(name string, model emotion.Model) int64 {
	size := compare.Size(model)
	if _, isReady := findReady(name); size > 0 || !isReady {
		return size
	}
	for _, ready := range pretrained.Models() {
		if strings.HasSuffix(ready.Name, "-"+strings.ToLower(name)) {
			if part, err := ready.Load(); err == nil {
				size += compare.Size(part)
			}
		}
	}
	return size
}
