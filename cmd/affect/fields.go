package main

import (
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
)

// fieldsOf names the fields that a model reads, or is nil if it cannot tell.
func fieldsOf(model emotion.Model) []string {
	if reader, ok := model.(emotion.FieldReader); ok {
		return reader.Fields()
	}
	return nil
}

// missingFields finds the fields that a model learned with, and that no document of a stream has.
type missingFields struct {
	model   emotion.Model
	started bool
	fields  []string
}

func (m *missingFields) see(docs []emotion.Document) {
	model, ok := m.model.(interface {
		Missing([]emotion.Document) []string
	})
	if !ok || len(docs) == 0 || m.started && len(m.fields) == 0 {
		return
	}
	missing := model.Missing(docs)
	if m.started {
		missing = slices.DeleteFunc(missing, func(field string) bool { return !slices.Contains(m.fields, field) })
	}
	m.fields, m.started = missing, true
}

func (m *missingFields) report(c *console) {
	if len(m.fields) > 0 {
		c.noticef("the model learned with %s, which the input lacks; it judged by the rest", strings.Join(m.fields, ", "))
	}
}
