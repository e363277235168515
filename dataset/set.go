package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/affect/affect/emotion"
)

// Set is a whole file of examples.
type Set struct {
	Examples  []emotion.Example
	Positions []Position // of each example

	name    string
	columns []Column // of the last row
}

// Read loads a file, a folder or [Stdin] for training or evaluation.
//
// Unlike [Rows], it leaves blank lines out, gives each label the spelling that
// it has most often, and takes a row without a label for a bad row if any other
// has one. If any row has Labels, all do.
func Read(ctx context.Context, path string, o Options) (*Set, error) {
	return ReadAll(ctx, []Input{{Name: path}}, o)
}

// ReadFrom is [Read] for a reader, named as for [RowsFrom].
func ReadFrom(ctx context.Context, r io.Reader, name string, o Options) (*Set, error) {
	return ReadAll(ctx, []Input{{name, r}}, o)
}

// Input is a file, a folder or [Stdin] by its path, or else a reader and its name.
type Input struct {
	Name   string
	Reader io.Reader // nil if Name is a path
}

// ReadAll is [Read] for several files, which may differ in format and columns.
// Their labels are spelled alike, and each example keeps its own file and line.
func ReadAll(ctx context.Context, inputs []Input, o Options) (*Set, error) {
	var names []string
	for _, input := range inputs {
		names = append(names, input.Name)
	}
	return collect(ctx, func(yield func(Row, error) bool) {
		for _, input := range inputs {
			rows := pathRows(input.Name, o, learning)
			if input.Reader != nil {
				rows = readerRows(input.Reader, input.Name, o, learning)
			}
			for row, err := range rows {
				if !yield(row, err) {
					return
				}
			}
		}
	}, strings.Join(names, ", "), o)
}

// Labels lists the labels of the examples in order, for [Options.Labels].
func (s *Set) Labels() []string { return slices.Sorted(maps.Keys(s.labelCounts())) }

// Locate turns an [emotion.DocumentError] about one of the examples into a
// [RowError], and adds the file's columns to [emotion.ErrNoAnswers]. Other
// errors are returned as they are.
func (s *Set) Locate(err error) error {
	if errors.Is(err, emotion.ErrNoAnswers) {
		return fmt.Errorf("%s: %w; %s", s.name, err, s.labelAdvice())
	}
	if bad, ok := errors.AsType[*emotion.DocumentError](err); ok && bad.Index >= 0 && bad.Index < len(s.Positions) {
		return &RowError{s.Positions[bad.Index], bad.Err}
	}
	return err
}

func (s *Set) labelAdvice() string {
	if len(s.columns) < 2 {
		return "if this is a table without a header, give --input-format and --header, as in --header label,text"
	}
	names := make([]string, len(s.columns))
	for i, column := range s.columns {
		names[i] = column.Name
	}
	return "choose among " + quoteAll(names) + " with --label-column, --labels-column or --vote-columns"
}

func collect(ctx context.Context, rows iter.Seq2[Row, error], name string, o Options) (*Set, error) {
	s := &Set{name: name}
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(s.Examples) == MaxRows {
			return nil, fmt.Errorf("%s: over %d rows, the limit for a file held in memory", name, MaxRows)
		}
		if n := len(s.Examples); n == cap(s.Examples) { // append's smaller steps would copy each five times
			s.Examples = slices.Grow(s.Examples, min(n, MaxRows-n))
		}
		s.Examples, s.Positions = append(s.Examples, row.Example), append(s.Positions, row.Position)
		s.columns = row.Columns
	}
	if len(s.Examples) == 0 {
		return nil, at(Position{File: name}, errNoRows)
	}
	if err := s.requireLabels(&o); err != nil {
		return nil, err
	}
	spellings := commonSpellings(s.labelCounts())
	for _, known := range o.Labels {
		spellings[known] = known
	}
	multi := slices.ContainsFunc(s.Examples, func(e emotion.Example) bool { return e.Labels != nil })
	for i := range s.Examples {
		e := &s.Examples[i]
		if multi && e.Label != "" {
			e.Label, e.Labels = "", append(e.Labels, e.Label)
		}
		e.Label = spellings[e.Label]
		e.Labels = respell(e.Labels, func(label string) string { return spellings[label] })
	}
	if o.Columns.Label == "" {
		if err := s.refuseLists(o.Labels); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Set) labelCounts() map[string]int {
	counts := map[string]int{}
	for i := range s.Examples {
		counts[s.Examples[i].Label]++
		for _, label := range s.Examples[i].Labels {
			counts[label]++
		}
	}
	delete(counts, "")
	return counts
}

var (
	errNoLabel     = errors.New("no label, though other rows have one")
	errEmptyLabels = errors.New(`no label; a model always gives at least one, so label such rows "none", say, or leave them out with --skip-bad-rows`)
)

func (s *Set) requireLabels(o *Options) error {
	labelled := func(e emotion.Example) bool { return e.Label != "" || len(e.Labels) > 0 }
	if !slices.ContainsFunc(s.Examples, labelled) {
		return nil
	}
	kept := 0
	for i, e := range s.Examples {
		if labelled(e) {
			s.Examples[kept], s.Positions[kept] = e, s.Positions[i]
			kept++
			continue
		}
		bad := &RowError{s.Positions[i], errNoLabel}
		if e.Labels != nil {
			bad.Err = errEmptyLabels
		}
		if !o.skips(bad) {
			return bad
		}
	}
	s.Examples, s.Positions = s.Examples[:kept], s.Positions[:kept]
	return nil
}

// refuseLists keeps "joy, anger" from becoming a label beside "joy" unnoticed.
func (s *Set) refuseLists(known []string) error {
	labels := s.Labels()
	keys := newSpeller(slices.Concat(labels, known))
	isLabel := func(part string) bool { return keys[labelKey(part)] != "" }
	lists := map[string]bool{}
	for _, label := range labels {
		if strings.ContainsAny(label, labelSeparators) && !slices.Contains(known, label) {
			lists[label] = slices.ContainsFunc(splitLabels(label), isLabel)
		}
	}
	for i := range s.Examples {
		if label := s.Examples[i].Label; lists[label] {
			return &fileError{s.Positions[i], fmt.Errorf(
				"%s looks like several labels; name its column with --labels-column if it is, or with --label-column if it is one",
				quote(label))}
		}
	}
	return nil
}
