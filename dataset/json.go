package dataset

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/affect/affect/dataset/textfile"
)

// lenient takes repeated keys, and half of an emoji where a program has cut a text.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// spansLines matches the first line of JSON that does not have a row on each.
var spansLines = regexp.MustCompile(`^\[|([\[{:]|[^}],)\s*$`)

func openJSON(f *textfile.File, first string, c Columns) (source, error) {
	rows := &jsonRows{columns: c, paths: c.paths()}
	// Only the start of a long line is known.
	if spansLines.MatchString(first) && (first[0] == '[' || len(first) < 4<<10) {
		rows.values = rows.spanning(f)
	} else if lines, err := f.Lines(); err == nil {
		rows.values = rows.lineByLine(lines)
	} else {
		return source{}, err
	}
	return source{keyed: true, next: rows.next}, nil
}

func (j *jsonRows) lineByLine(lines *textfile.Lines) func() (record, error) {
	return func() (record, error) {
		for {
			line, err := lines.Bytes()
			if err != nil {
				return record{}, err
			} else if line = bytes.TrimSpace(line); len(line) > 0 {
				return j.record(line, lines.Position)
			}
		}
	}
}

// spanning streams the elements of an array, or objects that span lines.
func (j *jsonRows) spanning(f *textfile.File) func() (record, error) {
	input := &lineCounter{r: transform.NewReader(f, &mender{}), File: f.Name, Line: 1}
	decoder := jsontext.NewDecoder(input, lenient)
	return func() (rec record, err error) {
		for err == nil && decoder.PeekKind() == [...]jsontext.Kind{'[', ']'}[decoder.StackDepth()] {
			_, err = decoder.ReadToken()
		}
		var other jsontext.Value // than an object, which is split as it is read
		if decoder.PeekKind() == '{' {
			_, _ = decoder.ReadToken() // just seen
			input.advance(decoder.InputOffset())
			rec.columns, err = j.readMembers(decoder, true)
			rec.columns = slices.Clone(rec.columns)
		} else {
			other, err = decoder.ReadValue()
			input.advance(decoder.InputOffset() - int64(len(other)))
		}
		rec.Position = input.Position
		end := decoder.InputOffset()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			end, err = syntax.ByteOffset, jsonError(err)
		}
		switch {
		case !utf8.Valid(input.advance(end)):
			return rec, textfile.At(rec.Position, textfile.ErrEncoding)
		case err != nil:
			return rec, textfile.At(input.Position, err)
		case other != nil:
			return j.record(other, rec.Position)
		}
		return rec, nil
	}
}

// lineCounter finds the lines of offsets in what has been read, and bounds a row.
type lineCounter struct {
	Position
	r      io.Reader
	offset int64
	ahead  bytes.Buffer // read beyond offset
}

func (c *lineCounter) Read(p []byte) (int, error) {
	if c.ahead.Len() > MaxRowBytes {
		return 0, textfile.ErrLongRow
	}
	n, err := c.r.Read(p)
	c.ahead.Write(p[:n])
	return n, err
}

func (c *lineCounter) advance(to int64) (passed []byte) {
	passed = c.ahead.Next(int(max(to-c.offset, 0)))
	c.offset += int64(len(passed))
	c.Line += bytes.Count(passed, []byte("\n"))
	return passed
}

// jsonParser splits objects and arrays, with memory that it reuses.
type jsonParser struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
	names   map[string]string // rows mostly repeat their keys, and can share the strings
	found   []Column
	scratch []byte
}

// members lists those of an object, or the elements of an array named by their indexes.
// The list is valid until the next call.
func (p *jsonParser) members(data []byte) ([]Column, error) {
	p.input = *bytes.NewBuffer(data)
	p.decoder.Reset(&p.input, lenient)
	start, err := p.decoder.ReadToken()
	kind := start.Kind()
	if err != nil {
		return nil, jsonError(err)
	} else if kind != '{' && kind != '[' {
		return nil, fmt.Errorf("expected a JSON object, found %s", textfile.Quote(string(data)))
	}
	members, err := p.readMembers(&p.decoder, kind == '{')
	if err != nil {
		return nil, jsonError(err)
	}
	if rest := bytes.TrimSpace(data[p.decoder.InputOffset():]); len(rest) > 0 {
		return nil, fmt.Errorf("not valid JSON: %s after its end", textfile.Quote(string(rest)))
	}
	return members, nil
}

// readMembers reads to the end of the object or array that has just started.
func (p *jsonParser) readMembers(decoder *jsontext.Decoder, named bool) ([]Column, error) {
	p.found = p.found[:0]
	for kind := decoder.PeekKind(); kind != '}' && kind != ']'; kind = decoder.PeekKind() {
		name := strconv.Itoa(len(p.found))
		if named {
			key, err := decoder.ReadValue()
			if err != nil {
				return nil, err
			}
			name = p.name(p.unquote(key))
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		p.found = append(p.found, p.column(name, value))
	}
	_, err := decoder.ReadToken()
	return p.found, err
}

func (p *jsonParser) name(key []byte) string {
	name, ok := p.names[string(key)]
	if !ok {
		if name = string(key); p.names == nil {
			p.names = map[string]string{}
		}
		if len(p.names) < 1000 && len(name) < 100 {
			p.names[name] = name
		}
	}
	return name
}

// column takes a valid value, and puts it on one line.
func (p *jsonParser) column(name string, value jsontext.Value) Column {
	if value.Kind() == '"' {
		return Column{Name: name, Value: string(p.unquote(value))}
	}
	if kind := value.Kind(); (kind == '{' || kind == '[') && (bytes.IndexByte(value, '\n') >= 0 || bytes.IndexByte(value, '\r') >= 0) {
		p.scratch, _ = jsontext.AppendFormat(p.scratch[:0], value, lenient)
		value = p.scratch
	}
	return Column{name, string(value), true}
}

func (p *jsonParser) unquote(text []byte) []byte {
	if bytes.IndexByte(text, '\\') < 0 {
		return text[1 : len(text)-1]
	}
	p.scratch, _ = jsontext.AppendUnquote(p.scratch[:0], text) // it replaces half of a surrogate pair
	return p.scratch
}

// inside lists the members of a column, and is empty unless that is nested.
func (p *jsonParser) inside(c Column) []Column {
	if !c.nested() {
		return nil
	}
	members, _ := p.members([]byte(c.Value)) // checked when the column was read
	return slices.Clone(members)
}

// member finds a column in any spelling of its name.
func member(columns []Column, name string) (Column, bool) {
	i := slices.IndexFunc(columns, func(c Column) bool { return c.Name == name })
	if key := nameKey(name); i < 0 {
		i = slices.IndexFunc(columns, func(c Column) bool { return nameKey(c.Name) == key })
	}
	if i < 0 {
		return Column{}, false
	}
	return columns[i], true
}

func jsonError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("not valid JSON: it is cut short")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = syntax.Err
	}
	return fmt.Errorf("not valid JSON: %.200s", err.Error())
}

// listColumn holds values as a JSON list.
func listColumn(name string, values []string) Column {
	list, _ := json.Marshal(values, lenient) // strings always encode
	return Column{name, string(list), true}
}
