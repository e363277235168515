package linear

import (
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
)

// The fields of a document.
const (
	textField    = "text"
	aspectField  = "aspect"
	articleField = "article"
	contextField = "context"
	userField    = "user"
	productField = "product"
	votesField   = "votes"
	extraPrefix  = "extra."
)

var fieldNames = []string{textField, aspectField, articleField, contextField, userField, productField, votesField}

const maxFields = 100

// fieldText returns a field other than the votes.
func fieldText(doc *emotion.Document, name string) string {
	switch name {
	case textField:
		return doc.Text
	case aspectField:
		return doc.Aspect
	case articleField:
		return doc.Article
	case contextField:
		return strings.Join(doc.Context, "\n")
	case userField:
		return doc.User
	case productField:
		return doc.Product
	}
	return doc.Extra[strings.TrimPrefix(name, extraPrefix)]
}

func hasField(docs []emotion.Document, name string) bool {
	return slices.ContainsFunc(docs, func(doc emotion.Document) bool {
		if name == votesField {
			return len(doc.Votes) > 0
		}
		return strings.TrimSpace(fieldText(&doc, name)) != ""
	})
}

// Allows reports whether Fields lets a new model read one of the usual fields.
// A list of further columns alone adds to the usual fields; any other replaces them.
func (f Features) Allows(field string) bool {
	usual := func(name string) bool { return slices.Contains(fieldNames, name) }
	return slices.Contains(f.Fields, field) || usual(field) && !slices.ContainsFunc(f.Fields, usual)
}

// findFields lists the fields that a new model reads. It never takes a further
// column unasked: no test on the rows tells an input from a copy of the answer.
func (f Features) findFields(task *emotion.Task) []string {
	if slices.Contains(f.Fields, textField) || !f.Allows(textField) {
		return f.Fields
	}
	fields := []string{textField}
	for _, name := range fieldNames[1:] {
		if hasField(task.Train.Docs, name) {
			fields = append(fields, name)
		}
	}
	if fields = append(fields, f.Fields...); len(fields) > 1 {
		task.Noticef("the model reads %s; set fields to choose others", strings.Join(fields, ", "))
	}
	return fields
}
