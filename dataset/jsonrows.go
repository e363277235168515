package dataset

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"github.com/affect/affect/dataset/table"
	"github.com/affect/affect/dataset/textfile"
)

// jsonRows finds the rows in a file's JSON values.
type jsonRows struct {
	jsonParser
	values  func() (record, error)
	columns Columns
	paths   []string

	started  bool
	unfolded []record // from an object that is the whole file
}

func (j *jsonRows) next() (record, error) {
	rec, err := j.nextFlat()
	if err == nil && len(rec.columns) > MaxColumns {
		err = &RowError{Position: rec.Position, Err: table.ErrManyColumns}
	}
	if err != nil {
		return record{}, err
	}
	j.readTask(&rec)
	readProdigy(&rec)
	for _, path := range j.paths {
		if column, ok := j.follow(rec.columns, path); ok {
			rec.columns = append(rec.columns, column)
		}
	}
	return rec, nil
}

func (j *jsonRows) nextFlat() (rec record, err error) {
	if len(j.unfolded) > 0 {
		rec, j.unfolded = j.unfolded[0], j.unfolded[1:]
		return rec, nil
	}
	first := !j.started
	j.started = true
	if rec, err = j.values(); err == nil && first {
		return j.unfold(rec)
	}
	return rec, err
}

func (j *jsonRows) record(value []byte, position Position) (record, error) {
	columns, err := j.row(value)
	if err != nil {
		return record{}, textfile.BadRow(position, err)
	}
	return record{Position: position, columns: columns}, nil
}

// row reads an object, a text, or spaCy's pair of a text and an object.
func (j *jsonRows) row(value []byte) ([]Column, error) {
	if value[0] == '"' && jsontext.Value(value).IsValid(lenient) {
		return []Column{j.column("text", value)}, nil
	}
	columns, err := j.members(value)
	if err != nil {
		mended, _, _ := transform.Bytes(&mender{}, value)
		columns, err = j.members(mended)
	}
	switch {
	case err != nil, value[0] == '{':
		return slices.Clone(columns), err
	case len(columns) == 2 && !columns[0].JSON && columns[1].object():
		text := Column{Name: "text", Value: columns[0].Value}
		return append([]Column{text}, j.inside(columns[1])...), nil
	}
	return nil, fmt.Errorf("expected a JSON object, found %s", textfile.Quote(string(value)))
}

// paths lists the names that may lead into nested JSON.
func (c Columns) paths() []string {
	named := c.byRole()
	return slices.DeleteFunc(slices.Concat(named[:], c.Votes, c.Indicators), func(name string) bool { return !strings.Contains(name, ".") })
}

// follow finds the value at a path, unless that is a column's own name.
func (j *jsonRows) follow(columns []Column, path string) (found Column, ok bool) {
	if _, taken := member(columns, path); taken {
		return found, false
	}
	for step := range strings.SplitSeq(path, ".") {
		if found, ok = member(columns, step); !ok {
			return found, false
		}
		columns = j.inside(found)
	}
	found.Name = path
	return found, true
}

// unfold returns the first row of a file's first value. That is the value itself,
// unless it holds a whole table and nothing follows. Such rows are numbered from 1.
func (j *jsonRows) unfold(whole record) (record, error) {
	task := whole
	if j.readTask(&task); j.holdsText(task.columns) && !j.isReply(whole.columns) {
		return whole, nil
	}
	rows, err := j.table(whole.columns)
	if data := j.inside(payload(whole.columns)); err == nil && len(rows) == 0 {
		rows, err = j.table(data)
	}
	if err != nil || len(rows) == 0 {
		return whole, textfile.At(whole.Position, err)
	}
	if _, err := j.values(); !errors.Is(err, io.EOF) {
		return whole, textfile.At(whole.Position, cmp.Or(err, textfile.Needs(
			fmt.Errorf("expected a row with one text, found lists or objects in %s", textfile.Quote(columnNames(whole.columns)...)), roleText.option())))
	}
	for i, columns := range rows {
		j.unfolded = append(j.unfolded, record{File: whole.File, Line: i + 1, columns: columns})
	}
	return j.nextFlat()
}

// payload is the part of a web service's reply that may hold rows.
func payload(reply []Column) Column {
	data, _ := member(reply, "data")
	result, _ := member(reply, "result")
	return cmp.Or(data, result)
}

// isReply tells {"message": "ok", "data": …} from a row whose text is its message.
func (j *jsonRows) isReply(columns []Column) bool {
	texts := slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return c.nested() || !j.namesText(c) })
	return j.columns.Text == "" && len(texts) == 1 && nameKey(texts[0].Name) == "message" && payload(columns).nested()
}

func (j *jsonRows) holdsText(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return !c.nested() && j.namesText(c) })
}

func (j *jsonRows) namesText(c Column) bool {
	r, _ := j.columns.roleOf(c.Name)
	return r == roleText
}

// table reads the ways in which one object holds many rows, those of pandas among them.
func (j *jsonRows) table(whole []Column) ([][]Column, error) {
	names, _ := member(whole, "columns")
	if data, _ := member(whole, "data"); names.array() && data.array() {
		return j.namedRows(j.inside(names), j.inside(data))
	}
	var lists []Column
	for _, c := range whole {
		if c.array() && j.areRows(j.inside(c)) {
			lists = append(lists, c)
		}
	}
	switch {
	case len(lists) > 1:
		return nil, fmt.Errorf("%s all hold rows; save each as a file", textfile.Quote(columnNames(lists)...))
	case len(lists) == 1:
		return j.objectRows(j.inside(lists[0]), false), nil
	case slices.ContainsFunc(whole, j.namesText) && !slices.ContainsFunc(whole, func(c Column) bool { return !c.nested() }):
		return j.transpose(whole)
	case j.areRows(whole):
		return j.objectRows(whole, true), nil
	}
	return nil, nil
}

func (j *jsonRows) areRows(items []Column) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(c Column) bool { return !c.object() }) && j.holdsText(j.inside(items[0]))
}

// objectRows reads [{"text": …}, …], or {"ID": {"text": …}, …}.
func (j *jsonRows) objectRows(objects []Column, byID bool) (rows [][]Column) {
	for _, object := range objects {
		row := j.inside(object)
		if _, hasID := member(row, "id"); byID && !hasID {
			row = append(row, Column{Name: "id", Value: object.Name})
		}
		rows = append(rows, row)
	}
	return rows
}

// namedRows reads {"columns": ["text", …], "data": [[…], …]}.
func (j *jsonRows) namedRows(names, arrays []Column) (rows [][]Column, _ error) {
	for _, array := range arrays {
		row := j.inside(array)
		if len(row) != len(names) || !array.array() {
			return nil, fmt.Errorf("row %d is not a list of %d values, one for each column", len(rows)+1, len(names))
		}
		for i := range row {
			row[i].Name = names[i].Value
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// transpose reads {"text": […], …}, or {"text": {"0": …}, …}.
func (j *jsonRows) transpose(columns []Column) (rows [][]Column, _ error) {
	index := map[string]int{}
	for n, column := range columns {
		cells := j.inside(column)
		if n > 0 && len(cells) != len(rows) {
			return nil, fmt.Errorf("%s has %d values, but %s has %d", textfile.Quote(columns[0].Name), len(rows), textfile.Quote(column.Name), len(cells))
		}
		for _, cell := range cells {
			if n == 0 {
				index[cell.Name], rows = len(rows), append(rows, nil)
			}
			i, ok := index[cell.Name]
			if !ok {
				return nil, fmt.Errorf("%s has a row %s, but %s does not", textfile.Quote(column.Name), textfile.Quote(cell.Name), textfile.Quote(columns[0].Name))
			}
			cell.Name = column.Name
			rows[i] = append(rows[i], cell)
		}
	}
	return rows, nil
}
