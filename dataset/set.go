package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/affect/affect/dataset/textfile"
	"github.com/affect/affect/emotion"
)

// Set is a whole file of examples.
type Set struct {
	Examples  []emotion.Example
	Positions []Position // of each example
	Columns   [][]Column // of each example, if [Options.KeepColumns] is set
	// Unlabeled are the rows whose label is blank, in a file where others have one.
	Unlabeled []Row

	name    string
	columns []Column // of the last row
}

// Read loads a file, a folder or [Stdin] for training or evaluation.
//
// Unlike [Rows], it leaves blank lines out, gives each label the spelling that
// it has most often, and sets apart the rows without a label if any other
// has one. If any row has several labels, all have Labels, and otherwise Label. It
// also reads the labels that only a whole file shows: "a#b", and vectors or columns
// of 0 and 1.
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
	s := &Set{}
	var names []string
	for _, input := range inputs {
		if err := s.add(ctx, input, &o); err != nil {
			return nil, err
		}
		names = append(names, input.Name)
	}
	if s.name = strings.Join(names, ", "); len(s.Examples) == 0 {
		return nil, textfile.At(Position{File: s.name}, errors.New("no rows"))
	}
	if err := s.settleLabels(&o); err != nil {
		return nil, err
	}
	return s, nil
}

// Labels lists the labels of the examples in order, for [Options.Labels].
func (s *Set) Labels() []string { return slices.Sorted(maps.Keys(s.labelCounts())) }

// SpelledAs returns a copy of the set in which a label that differs from
// one of these only in spelling is replaced by it, as [Options.Labels] has it.
func (s *Set) SpelledAs(labels []string) *Set {
	other, speller := *s, newSpeller(labels)
	other.Examples, other.Positions, other.Columns = slices.Clone(s.Examples), slices.Clone(s.Positions), slices.Clone(s.Columns)
	for i := range other.Examples {
		e := &other.Examples[i]
		e.Label, e.Labels = speller.spell(e.Label), respell(slices.Clone(e.Labels), speller.spell)
	}
	return &other
}

// Locate turns an [emotion.DocumentError] about one of the examples into a
// [RowError], and adds the file's columns to [emotion.ErrNoAnswers]. Other
// errors are returned as they are.
func (s *Set) Locate(err error) error {
	if errors.Is(err, emotion.ErrNoAnswers) {
		return s.withColumns(err)
	}
	if bad, ok := errors.AsType[*emotion.DocumentError](err); ok && bad.Index >= 0 && bad.Index < len(s.Positions) {
		return &RowError{Position: s.Positions[bad.Index], Err: bad.Err}
	}
	return err
}

func (s *Set) withColumns(noAnswers error) error {
	if len(s.columns) < 2 {
		return textfile.Needs(fmt.Errorf("%s: %w", s.name, noAnswers), "Header")
	}
	return textfile.Needs(fmt.Errorf("%s: %w; the columns are %s", s.name, noAnswers, textfile.Quote(columnNames(s.columns)...)),
		roleLabel.option(), roleLabels.option(), roleVotes.option())
}

func (s *Set) add(ctx context.Context, input Input, o *Options) error {
	rows := pathRows(input.Name, *o, learning)
	if input.Reader != nil {
		rows = readerRows(input.Reader, input.Name, *o, learning)
	}
	start := len(s.Examples)
	examples, positions := pile[emotion.Example]{s.Examples}, pile[Position]{s.Positions}
	count := start
	for row, err := range rows {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if count++; count > MaxRows {
			return fmt.Errorf("%s: over %d rows, the limit for data held in memory", input.Name, MaxRows)
		}
		examples.add(row.Example)
		positions.add(row.Position)
		if s.columns = row.Columns; o.KeepColumns {
			s.Columns = append(s.Columns, row.Columns)
		}
	}
	s.Examples, s.Positions = slices.Concat(examples...), slices.Concat(positions...)
	if start == len(s.Examples) || o.Unlabeled {
		return nil
	}
	file := &Set{Examples: s.Examples[start:], Positions: s.Positions[start:], name: input.Name, columns: s.columns}
	if err := file.readVectors(); err != nil {
		return err
	}
	return file.readIndicators(o)
}

// pile collects items in blocks, to be copied once; append would copy each five times.
type pile[T any] [][]T

func (p *pile[T]) add(item T) {
	const block = 1024
	if last := (*p)[len(*p)-1]; len(last) == cap(last) {
		*p = append(*p, make([]T, 0, block))
	}
	last := &(*p)[len(*p)-1]
	*last = append(*last, item)
}

// settleLabels gives all the examples one kind of label, spelled one way.
func (s *Set) settleLabels(o *Options) error {
	if err := s.setAsideUnlabeled(o); err != nil {
		return err
	}
	counts := s.labelCounts()
	if s.splitJoined(slices.Collect(maps.Keys(counts)), o) {
		counts = s.labelCounts()
	}
	spellings := commonSpellings(counts)
	for _, known := range o.Labels {
		spellings[known] = known
	}
	multi := o.Columns.Labels != "" && o.Columns.Labels != None
	for i := range s.Examples {
		e := &s.Examples[i]
		e.Label = spellings[e.Label]
		e.Labels = respell(e.Labels, func(label string) string { return spellings[label] })
		multi = multi || len(e.Labels) > 1
	}
	for i := range s.Examples {
		switch e := &s.Examples[i]; {
		case multi && e.Label != "" && len(e.Labels) == 0:
			e.Label, e.Labels = "", []string{e.Label}
		case multi:
			e.Label = ""
		case len(e.Labels) > 0:
			e.Label, e.Labels = e.Labels[0], nil
		default:
			e.Labels = nil
		}
	}
	return s.refuseLists(slices.Collect(maps.Values(spellings)), o)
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

var errEmptyLabels = textfile.Needs(errors.New(`no label; a model always gives at least one, so label such rows "none", say`), "Skip")

func labelled(e emotion.Example) bool { return e.Label != "" || len(e.Labels) > 0 }

func (s *Set) setAsideUnlabeled(o *Options) (err error) {
	if !slices.ContainsFunc(s.Examples, labelled) {
		return nil
	}
	s.Keep(func(i int) bool {
		row := s.Row(i)
		switch bad := (&RowError{Position: row.Position, Err: errEmptyLabels}); {
		case labelled(row.Example):
			return true
		case row.Labels == nil:
			s.Unlabeled = append(s.Unlabeled, row)
		case err == nil && !o.skips(bad):
			err = bad
		}
		return false
	})
	if err == nil && len(s.Unlabeled) > 0 && o.Notice != nil {
		o.Notice(fmt.Sprintf("rows with a label: %d; without: %d, the first at %v", len(s.Examples), len(s.Unlabeled), s.Unlabeled[0].Position))
	}
	return err
}

// Row returns example i with what the set knows of its place in the file.
func (s *Set) Row(i int) Row {
	row := Row{Example: s.Examples[i]}
	if i < len(s.Positions) {
		row.Position = s.Positions[i]
	}
	if i < len(s.Columns) {
		row.Columns = s.Columns[i]
	}
	return row
}

// Keep leaves out the examples that are not wanted. It asks about each once, in order.
func (s *Set) Keep(wanted func(i int) bool) {
	keep := make([]bool, len(s.Examples))
	for i := range keep {
		keep[i] = wanted(i)
	}
	s.Examples, s.Positions, s.Columns = kept(s.Examples, keep), kept(s.Positions, keep), kept(s.Columns, keep)
}

func kept[T any](items []T, keep []bool) []T {
	rest := items[:0]
	for i, item := range items[:min(len(items), len(keep))] {
		if keep[i] {
			rest = append(rest, item)
		}
	}
	return rest
}

// UnlabeledTexts yields the texts of Unlabeled, for [emotion.Training]. It is nil if there are none.
func (s *Set) UnlabeledTexts() iter.Seq2[string, error] {
	if !slices.ContainsFunc(s.Unlabeled, func(r Row) bool { return !textfile.Blank(r.Text) }) {
		return nil
	}
	return func(yield func(string, error) bool) {
		for i := range s.Unlabeled {
			if text := s.Unlabeled[i].Text; !textfile.Blank(text) && !yield(text, nil) {
				return
			}
		}
	}
}
