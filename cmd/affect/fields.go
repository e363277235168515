package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/topics"
)

// badTimes counts the times in training data that cannot be read.
type badTimes struct {
	first *dataset.RowError
	count int
}

// passBadTimes keeps a column of times from stopping a family that is not known to learn from it.
func passBadTimes(family emotion.Family, o *dataset.Options) *badTimes {
	times := new(badTimes)
	if _, learnsTime := family.(topics.Learner); !learnsTime {
		o.BadTime = func(bad *dataset.RowError) { times.first, times.count = cmp.Or(times.first, bad), times.count+1 }
	}
	return times
}

// report speaks unless the model turned out to read only other fields.
func (b *badTimes) report(c *console, fields []string) {
	if b.count > 0 && (fields == nil || slices.Contains(fields, "time")) {
		c.noticef("rows taken without their time: %d; the first is %v", b.count, b.first)
	}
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
