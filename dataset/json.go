package dataset

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/valyala/fastjson"
)

const jsonSpace = " \t\r\n"

func jsonLines(l *lines) source {
	var p jsonParser
	return source{keyed: true, next: func() (record, error) {
		for {
			line, err := l.bytes()
			if err != nil {
				return record{}, err
			}
			if len(bytes.TrimSpace(line)) > 0 {
				return p.record(line, l.Position)
			}
		}
	}}
}

// jsonValues streams the elements of an array, or objects that span lines.
func jsonValues(r io.Reader, name string) source {
	var p jsonParser
	cutter := valueCutter{line: 1}
	scanner := newScanner(r, cutter.split)
	return source{keyed: true, next: func() (record, error) {
		value, err := scan(scanner)
		position := Position{name, cutter.line}
		if err != nil {
			return record{}, at(position, err)
		}
		cutter.line += bytes.Count(value, []byte("\n"))
		return p.record(value, position)
	}}
}

// valueCutter finds where rows start and end, and leaves checking them to the parser.
type valueCutter struct {
	line    int
	inArray bool

	// How far the search for the end of a value has come.
	offset, depth int
	inString      bool
}

func (c *valueCutter) split(data []byte, atEOF bool) (int, []byte, error) {
	start := 0
between:
	for ; start < len(data); start++ {
		switch b := data[start]; {
		case b == '\n':
			c.line++
		case b == '[' && !c.inArray, b == ']' && c.inArray:
			c.inArray = !c.inArray
		case b == '{', b == '"':
			break between
		case b != ',' && strings.IndexByte(jsonSpace, b) < 0:
			return 0, nil, fmt.Errorf("expected a JSON object, found %s", quote(string(data[start:])))
		}
	}
	for value := data[start:]; c.offset < len(value); c.offset++ {
		switch b := value[c.offset]; {
		case b == '"':
			c.inString = !c.inString
		case c.inString && b == '\\':
			c.offset++
		case c.inString:
		case b == '{':
			c.depth++
		case b == '}':
			c.depth--
		}
		if c.depth == 0 && !c.inString {
			size := c.offset + 1
			c.offset = 0
			return start + size, value[:size], nil
		}
	}
	if atEOF && (c.inArray || start < len(data)) {
		return 0, nil, errors.New("the JSON is cut short")
	}
	return start, nil, nil
}

type jsonParser struct {
	parser  fastjson.Parser
	last    []Column // rows mostly repeat their keys, and can share the strings
	scratch []byte
}

func (p *jsonParser) record(data []byte, position Position) (record, error) {
	value, err := p.parser.ParseBytes(data)
	if err != nil {
		return record{}, &RowError{position, jsonError(err)}
	}
	if value.Type() == fastjson.TypeString {
		return record{position, []Column{p.column("text", value)}}, nil
	}
	object, err := value.Object()
	if err != nil {
		return record{}, &RowError{position, fmt.Errorf("expected a JSON object, found %s", quote(string(data)))}
	}
	if object.Len() > MaxColumns {
		return record{}, &RowError{position, errManyColumns}
	}
	columns := make([]Column, 0, object.Len())
	object.Visit(func(key []byte, value *fastjson.Value) {
		if i := len(columns); i < len(p.last) && p.last[i].Name == string(key) {
			columns = append(columns, p.column(p.last[i].Name, value))
		} else {
			columns = append(columns, p.column(string(key), value))
		}
	})
	p.last = append(p.last[:0], columns...)
	return record{position, columns}, nil
}

func (p *jsonParser) column(name string, value *fastjson.Value) Column {
	if value.Type() == fastjson.TypeString {
		return Column{Name: name, Value: string(value.GetStringBytes())}
	}
	p.scratch = value.MarshalTo(p.scratch[:0])
	if string(p.scratch) == "NaN" { // how Python writes a missing value
		return Column{name, "null", true}
	}
	return Column{name, string(p.scratch), true}
}

// jsonError keeps the innermost of the parser's nested causes.
func jsonError(err error) error {
	message, tail, _ := strings.Cut(err.Error(), "; unparsed tail: ")
	for strings.HasPrefix(message, "cannot parse ") && strings.Contains(message, ": ") {
		_, message, _ = strings.Cut(message, ": ")
	}
	if tail != "" && tail != `""` {
		message += " before " + tail
	}
	return fmt.Errorf("not valid JSON: %.200s", message)
}

// listColumn holds values as a JSON list.
func listColumn(name string, values []string) Column {
	list, _ := json.Marshal(values, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return Column{name, string(list), true}
}
