package dataset

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/affect/affect/dataset/textfile"
)

// xmlRows reads the <Doc> elements of SMP-ECISA and the <sentence> elements of SemEval.
type xmlRows struct {
	file    string
	purpose purpose
	input   io.LimitedReader // renewed for each such element
	decoder *xml.Decoder
	pending []record
	found   bool
}

func openXML(f *textfile.File, p purpose) source {
	x := &xmlRows{file: f.Name, purpose: p, input: io.LimitedReader{R: f}}
	x.decoder = xml.NewDecoder(&x.input)
	x.decoder.Entity = xml.HTMLEntity
	x.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return source{fixed: true, next: x.next}
}

func (x *xmlRows) next() (record, error) {
	for len(x.pending) == 0 {
		if err := x.readElement(); err != nil {
			return record{}, x.explain(err)
		}
	}
	rec := x.pending[0]
	x.pending, x.found = x.pending[1:], true
	return rec, nil
}

func (x *xmlRows) explain(err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok && syntax.Msg == "invalid UTF-8" {
		err = textfile.ErrEncoding
	} else if ok {
		err = fmt.Errorf("not valid XML: %.200q", syntax.Msg)
	}
	if x.input.N == 0 {
		err = textfile.ErrLongRow
	}
	if errors.Is(err, io.EOF) && !x.found {
		return errors.New("no labelled sentence; the only XML that can be read is that of SMP-ECISA and of SemEval's aspect tasks")
	}
	line, _ := x.decoder.InputPos()
	return textfile.At(Position{File: x.file, Line: line}, err)
}

func (x *xmlRows) readElement() error {
	x.input.N = MaxRowBytes
	for {
		token, err := x.decoder.Token()
		if err != nil {
			return err
		}
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "Doc":
			return x.readECISA(start)
		case "sentence":
			return x.readSemEval(start)
		}
	}
}

func (x *xmlRows) add(line int, columns ...Column) {
	x.pending = append(x.pending, record{File: x.file, Line: line, columns: columns})
}

var ecisaLabels = map[string]string{"0": "neutral", "1": "positive", "2": "negative"}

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

// readECISA makes a row of each sentence with a label. Those beside it are its context.
func (x *xmlRows) readECISA(start xml.StartElement) error {
	var doc struct {
		ID        string          `xml:"ID,attr"`
		Sentences []ecisaSentence `xml:"Sentence"`
	}
	if err := x.decoder.DecodeElement(&doc, &start); err != nil {
		return err
	}
	for i, sentence := range doc.Sentences {
		if sentence.Label == nil {
			continue
		}
		var context []string
		for _, j := range []int{i - 1, i + 1} {
			if j >= 0 && j < len(doc.Sentences) && !textfile.Blank(doc.Sentences[j].Text) {
				context = append(context, strings.TrimSpace(doc.Sentences[j].Text))
			}
		}
		x.add(sentence.line,
			Column{Name: "id", Value: fmt.Sprintf("%.64s-%s", doc.ID, sentence.ID)},
			Column{Name: "text", Value: strings.TrimSpace(sentence.Text)},
			Column{Name: "label", Value: cmp.Or(ecisaLabels[labelKey(*sentence.Label)], *sentence.Label)},
			listColumn("context", context))
	}
	return nil
}

type opinion struct {
	Term     string `xml:"term,attr"`   // in 2014
	Target   string `xml:"target,attr"` // in 2015 and 2016
	Category string `xml:"category,attr"`
	Polarity string `xml:"polarity,attr"`
}

// readSemEval makes a row of each opinion. Its aspect is its term, or else its category.
func (x *xmlRows) readSemEval(start xml.StartElement) error {
	var sentence struct {
		ID         string    `xml:"id,attr"`
		Text       *string   `xml:"text"`
		Terms      []opinion `xml:"aspectTerms>aspectTerm"`
		Categories []opinion `xml:"aspectCategories>aspectCategory"`
		Opinions   []opinion `xml:"Opinions>Opinion"`
	}
	line, _ := x.decoder.InputPos()
	if err := x.decoder.DecodeElement(&sentence, &start); err != nil {
		return err
	} else if sentence.Text == nil {
		return errors.New("a <sentence> without <text>")
	}
	opinions := slices.Concat(sentence.Terms, sentence.Categories, sentence.Opinions)
	if x.purpose == textOnly || x.purpose == predicting && len(opinions) == 0 {
		opinions = []opinion{{}}
	}
	for _, o := range opinions {
		if o.Target == "NULL" {
			o.Target = ""
		}
		x.add(line,
			Column{Name: "id", Value: sentence.ID},
			Column{Name: "text", Value: strings.TrimSpace(*sentence.Text)},
			Column{Name: "aspect", Value: cmp.Or(o.Term, o.Target, o.Category)},
			Column{Name: "category", Value: o.Category},
			Column{Name: "label", Value: o.Polarity})
	}
	return nil
}
