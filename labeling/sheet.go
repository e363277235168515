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

// Write writes verdicts as a sheet to mend, with each row's columns as its file had
// them, for which the set must have been read with [dataset.Options.KeepColumns].
// The sheet can be trained on, or reviewed again.
func Write(w io.Writer, verdicts []Verdict, o export.Options) error {
	rows := make([]dataset.Row, len(verdicts))
	for i := range verdicts {
		if rows[i] = verdicts[i].Row; rows[i].Columns == nil {
			return errors.New("the rows were read without their columns")
		}
		if ours := rows[i].Columns[:min(len(headings), len(rows[i].Columns))]; slices.EqualFunc(ours, headings, sameName) {
			rows[i].Columns = rows[i].Columns[len(headings):] // of an earlier round
		}
	}
	names, valuesOf := export.Align(rows)
	widths := make([]int, len(names))
	for i := range rows {
		for j, value := range valuesOf(&rows[i]) {
			widths[j] = max(widths[j], min(len(value), export.TextWidth))
		}
	}
	all := slices.Clone(headings)
	for i, name := range names {
		all = append(all, export.Heading{Name: name, Width: widths[i]})
	}
	return export.WriteSheets(w, o, func(sheet *export.SheetWriter) error {
		if err := sheet.Start("Rows", all...); err != nil {
			return err
		}
		for i, v := range verdicts {
			cells := make([]any, len(all))
			if cells[3] = v.Row.Line; v.Suggestion != nil {
				cells[1], cells[2] = strings.Join(v.Suggestion, ";"), math.Round(v.Doubt*1e4)/1e4
			}
			if v.Suspect {
				cells[0] = "check"
			}
			for j, value := range valuesOf(&rows[i]) {
				cells[len(headings)+j] = export.Given(value)
			}
			if err := sheet.Add(cells...); err != nil {
				return fmt.Errorf("%v: %w", v.Row.Position, err)
			}
		}
		return nil
	})
}

func sameName(c dataset.Column, h export.Heading) bool { return c.Name == h.Name }
