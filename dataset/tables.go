package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/affect/affect/dataset/table"
	"github.com/affect/affect/dataset/textfile"
)

func openTable(f *textfile.File, format Format, o Options) (source, error) {
	if format == XLSX && !f.Zip {
		return source{}, textfile.Needs(errors.New("not an xlsx workbook"), "Format")
	}
	layout := table.Layout{Sheet: o.Sheet, Header: o.Header, Recognize: o.Columns.recognize}
	if format == TSV {
		layout.Separators = []string{"\t", ",", ";", "|"}
	}
	t, err := table.Open(f, layout)
	if none, ok := errors.AsType[*table.NoHeaderError](err); ok {
		return source{}, noTextColumn(none, o.Columns.Text)
	} else if err != nil {
		return source{}, err
	}
	return source{separator: t.Separator, workbook: f.Zip, next: func() (record, error) {
		row, err := t.Next()
		columns := make([]Column, len(row.Cells))
		for i, cell := range row.Cells {
			columns[i] = Column{Name: t.Names[i], Value: cell}
		}
		return record{Position: row.Position, columns: columns}, err
	}}, nil
}

func noTextColumn(none *table.NoHeaderError, name string) error {
	err := missingColumn(roleText, name, none.Widest)
	if name == "" || name == None {
		err = missingColumn(roleText, "", none.Widest, "Header", "Format")
	}
	if none.Sheet != "" {
		return fmt.Errorf("sheet %s: %w", textfile.Quote(none.Sheet), err)
	}
	return err
}

// looksLikeHeader tells a header from a sentence such as "Great, comment".
func looksLikeHeader(line string, c Columns) bool {
	if table.DeclaredSeparator(line) != "" {
		return true
	}
	for _, separator := range table.Separators() {
		cells := table.Split(line, separator)
		hasText, known := c.recognize(cells)
		unspaced := separator == "\t" || !strings.Contains(line, separator+" ") && !slices.ContainsFunc(cells, isPhrase)
		exact := 0
		for _, cell := range cells {
			if _, ok := c.roleOf(cell); ok {
				exact++
			}
		}
		if len(cells) > 1 && (known > 1 && exact > 1 || hasText && unspaced) {
			return true
		}
	}
	return false
}

func isPhrase(cell string) bool {
	return strings.Count(cell, " ") > 2 || strings.ContainsAny(cell, "!?！？。，")
}
