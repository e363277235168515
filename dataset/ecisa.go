package dataset

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

var ecisaLabels = map[string]string{"0": "neutral", "1": "positive", "2": "negative"}

// ecisa reads <Doc> elements of <Sentence> elements. Each sentence with a label
// is a row, and those on either side of it are its context.
type ecisa struct {
	file    string
	input   io.LimitedReader // renewed for each Doc
	decoder *xml.Decoder
	pending []record
	found   bool
}

type ecisaSentence struct {
	ID    string  `xml:"ID,attr"`
	Label *string `xml:"label,attr"`
	Text  string  `xml:",chardata"`
	line  int
}

func (s *ecisaSentence) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	type plain ecisaSentence
	s.line, _ = d.InputPos()
	return d.DecodeElement((*plain)(s), &start)
}

func ecisaSentences(r io.Reader, name string) source {
	e := &ecisa{file: name, input: io.LimitedReader{R: r}}
	e.decoder = xml.NewDecoder(&e.input)
	e.decoder.Entity = xml.HTMLEntity
	e.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return source{fixed: true, next: e.next}
}

func (e *ecisa) next() (record, error) {
	for len(e.pending) == 0 {
		if err := e.readDoc(); err != nil {
			return record{}, e.explain(err)
		}
	}
	rec := e.pending[0]
	e.pending, e.found = e.pending[1:], true
	return rec, nil
}

func (e *ecisa) explain(err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok && syntax.Msg == "invalid UTF-8" {
		err = errEncoding
	} else if ok {
		err = fmt.Errorf("not valid XML: %.200q", syntax.Msg)
	}
	if e.input.N == 0 {
		err = errLongRow
	}
	if errors.Is(err, io.EOF) && !e.found {
		return errors.New(`no <Sentence label="..."> in a <Doc>; the only XML that can be read is that of SMP-ECISA`)
	}
	line, _ := e.decoder.InputPos()
	return at(Position{e.file, line}, err)
}

func (e *ecisa) readDoc() error {
	e.input.N = MaxRowBytes
	var doc struct {
		ID        string          `xml:"ID,attr"`
		Sentences []ecisaSentence `xml:"Sentence"`
	}
	for {
		token, err := e.decoder.Token()
		if err != nil {
			return err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "Doc" {
			if err := e.decoder.DecodeElement(&doc, &start); err != nil {
				return err
			}
			break
		}
	}
	for i, sentence := range doc.Sentences {
		if sentence.Label == nil {
			continue
		}
		var context []string
		for _, j := range []int{i - 1, i + 1} {
			if j >= 0 && j < len(doc.Sentences) && !blank(doc.Sentences[j].Text) {
				context = append(context, strings.TrimSpace(doc.Sentences[j].Text))
			}
		}
		e.pending = append(e.pending, record{Position{e.file, sentence.line}, []Column{
			{Name: "id", Value: fmt.Sprintf("%.64s-%s", doc.ID, sentence.ID)},
			{Name: "text", Value: strings.TrimSpace(sentence.Text)},
			{Name: "label", Value: cmp.Or(ecisaLabels[labelKey(*sentence.Label)], *sentence.Label)},
			listColumn("context", context),
		}})
	}
	return nil
}
