package export

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/affect/affect/dataset"
)

// hasID also holds for a row whose id column is empty, as later rows may fill it.
func hasID(r *dataset.Row) bool { return r.HasID || r.ID != "" }

// carriedNames names the input's columns so that none is taken or repeated.
func carriedNames(columns []dataset.Column, taken []string) []string {
	used := make(map[string]bool, len(columns)+len(taken))
	for _, name := range taken {
		used[strings.ToLower(name)] = true
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		name := cmp.Or(column.Name, "column_"+strconv.Itoa(i+1))
		if slices.ContainsFunc(taken, func(ours string) bool { return strings.EqualFold(ours, name) }) {
			name = "input_" + name
		}
		for used[strings.ToLower(name)] {
			name += "_" + strconv.Itoa(i+1)
		}
		names[i], used[strings.ToLower(name)] = name, true
	}
	return names
}

// line puts a row's values under the first row's columns, and returns those that
// have no place there. Only Keyed rows can differ from their samples.
func line(r *dataset.Row, first []dataset.Column) (values []string, others []dataset.Column) {
	values = make([]string, len(first))
	for i, column := range r.Columns {
		if i >= len(first) || first[i].Name != column.Name {
			i = slices.IndexFunc(first, func(c dataset.Column) bool { return c.Name == column.Name })
		}
		if i < 0 {
			others = append(others, column)
		} else if !column.JSON || column.Value != "null" {
			values[i] = column.Value
		}
	}
	return values, others
}

// widen adds to a row the columns that only the samples have.
func widen(row dataset.Row, samples []dataset.Row) dataset.Row {
	for _, sample := range samples {
		_, others := line(&sample, row.Columns)
		row.Columns = append(slices.Clip(row.Columns), others...)
		row.HasID, row.Keyed = row.HasID || hasID(&sample), row.Keyed || sample.Keyed
	}
	return row
}

// Align names the columns that any of the rows has, and returns a function that
// puts the values of one of them under those names.
func Align(rows []dataset.Row) (names []string, values func(*dataset.Row) []string) {
	all := widen(dataset.Row{}, rows).Columns
	for _, column := range all {
		names = append(names, column.Name)
	}
	return names, func(r *dataset.Row) []string {
		values, _ := line(r, all)
		return values
	}
}
