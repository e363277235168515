package labeling

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
)

// headings come before the file's own columns. No name of theirs passes for a label.
var headings = []export.Heading{{Name: "to_do", Width: 5}, {Name: "suggestion", Width: 12}, {Name: "doubt", Width: 5}, {Name: "source_line"}}

// Write writes advice as a sheet to fill in, with each row's columns as its file had
// them, for which the set must have been read with [dataset.Options.KeepColumns].
// The sheet can be trained on, or advised on again.
func Write(w io.Writer, advice []Advice, o export.Options) error {
	rows := make([]dataset.Row, len(advice))
	for i := range advice {
		if rows[i] = advice[i].Row; rows[i].Columns == nil {
			return errors.New("the rows were read without their columns")
		}
		if ours := rows[i].Columns[:min(len(headings), len(rows[i].Columns))]; slices.EqualFunc(ours, headings, sameName) {
			rows[i].Columns = rows[i].Columns[len(headings):] // of an earlier round
		}
	}
	names, valuesOf := export.Align(rows)
	widths, started := make([]int, len(names)), false
	for i := range rows {
		for j, value := range valuesOf(&rows[i]) {
			widths[j] = max(widths[j], min(len(value), export.TextWidth))
		}
		started = started || labelsOf(&rows[i].Example) != nil
	}
	all := slices.Clone(headings)
	for i, name := range names {
		all = append(all, export.Heading{Name: name, Width: widths[i]})
	}
	if !started && !slices.ContainsFunc(names, dataset.IsLabelColumn) {
		all = append(all, export.Heading{Name: "label", Width: 12})
	}
	return export.WriteSheets(w, o, func(sheet *export.SheetWriter) error {
		if err := sheet.Start("Rows", all...); err != nil {
			return err
		}
		for i, a := range advice {
			cells := make([]any, len(all))
			if cells[0], cells[3] = string(a.Task), a.Row.Line; a.Suggestion != nil {
				cells[1], cells[2] = strings.Join(a.Suggestion, ";"), math.Round(a.Doubt*1e4)/1e4
			}
			for j, value := range valuesOf(&rows[i]) {
				cells[len(headings)+j] = export.Given(value)
			}
			if err := sheet.Add(cells...); err != nil {
				return fmt.Errorf("%v: %w", a.Row.Position, err)
			}
		}
		return nil
	})
}

func sameName(c dataset.Column, h export.Heading) bool { return c.Name == h.Name }
