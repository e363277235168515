package compare

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
)

// WriteMistakes writes a sheet of the rows that any entry gets wrong, with a
// column for each: its answer where that is wrong, and else nothing.
func WriteMistakes(w io.Writer, o export.Options, entries ...*Entry) error {
	if err := sameRows(entries); err != nil || len(entries) == 0 {
		return cmp.Or(err, errors.New("there are no entries"))
	}
	set := entries[0].set
	hasID := slices.ContainsFunc(set.Examples, func(e emotion.Example) bool { return e.ID != "" })
	hasAspect := slices.ContainsFunc(set.Examples, func(e emotion.Example) bool { return e.Aspect != "" })
	headings := []export.Heading{{Name: "source", Width: 20}}
	if hasID {
		headings = append(headings, export.Heading{Name: "id", Width: 8})
	}
	if hasAspect {
		headings = append(headings, export.Heading{Name: "aspect", Width: 12})
	}
	headings = append(headings, export.Heading{Name: "label", Width: 10})
	for _, e := range entries {
		headings = append(headings, export.Heading{Name: "wrong: " + e.Name})
	}
	return export.WriteSheets(w, o, func(sheet *export.SheetWriter) error {
		err := sheet.Start("Mistakes", append(headings, export.Heading{Name: "text", Width: export.TextWidth})...)
		for i := 0; i < len(set.Examples) && err == nil; i++ {
			wrong := mistakes(entries, i)
			if wrong == nil {
				continue
			}
			row := set.Row(i)
			cells := []any{fmt.Sprint(row.Position)}
			if hasID {
				cells = append(cells, row.ID)
			}
			if hasAspect {
				cells = append(cells, row.Aspect)
			}
			right, _ := entries[0].answers(i)
			if err = sheet.Add(slices.Concat(cells, []any{strings.Join(right, ";")}, wrong, []any{row.Text})...); err != nil {
				err = fmt.Errorf("%v: %w", row.Position, err)
			}
		}
		return err
	})
}

// mistakes has a cell for each entry, or is nil if all get the row right.
func mistakes(entries []*Entry, row int) (cells []any) {
	for i, e := range entries {
		if right, given := e.answers(row); right != nil && !slices.Equal(right, given) {
			if cells == nil {
				cells = make([]any, len(entries))
			}
			cells[i] = strings.Join(given, ";")
		}
	}
	return cells
}
