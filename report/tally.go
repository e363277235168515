package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/dataset/textfile"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/calendar"
	"github.com/affect/affect/internal/fold"
)

// counts are the rows with each label, then those that were judged, and last those that could not be.
type counts []int32

func newCounts(labels int) counts { return make(counts, labels+2) }

func (c counts) judged() int  { return int(c[len(c)-2]) }
func (c counts) unknown() int { return int(c[len(c)-1]) }

// add counts a row by the places of its labels. One that has none is unknown.
func (c counts) add(labels []uint8) {
	if len(labels) == 0 {
		c[len(c)-1]++
		return
	}
	c[len(c)-2]++
	for _, label := range labels {
		c[label]++
	}
}

func (c counts) merge(other counts) {
	for i, count := range other {
		c[i] += count
	}
}

func (c counts) shares(labels []string) Shares {
	s := Shares{c.judged(), c.unknown(), make(map[string]Share, len(labels))}
	for i, label := range labels {
		s.Labels[label] = shareOf(int(c[i]), s.Rows)
	}
	return s
}

// column counts the rows by their value in it.
type column struct {
	name   string
	seen   bool
	values emotion.Vocabulary
	counts []counts // by value
}

// tally counts the labels of a stream, and keeps a sample of it.
type tally struct {
	model    emotion.Model
	labels   []string
	progress func(emotion.Progress)

	overall        counts
	blank, chinese int
	columns        []column
	values         int              // of all the columns
	days           map[int64]counts // by Unix time
	sample         sample
}

func newTally(model emotion.Model, o Options) *tally {
	t := &tally{model: model, labels: model.Labels(), progress: o.Progress, days: map[int64]counts{}, sample: newSample(cmp.Or(o.Sample, DefaultSample))}
	t.overall = newCounts(len(t.labels))
	for _, name := range o.By {
		t.columns = append(t.columns, column{name: name})
	}
	return t
}

// read has one batch judged and counted while it reads the next.
func (t *tally) read(ctx context.Context, rows iter.Seq2[dataset.Row, error]) error {
	const batchRows, batchBytes = 4096, 4 << 20
	var (
		batch   []dataset.Row
		size    int
		working sync.WaitGroup
		failure error
		names   []string // the columns of the first row
	)
	defer working.Wait()
	pass := func() error {
		if working.Wait(); failure != nil {
			return failure
		}
		t.progress(emotion.Progress{Stage: "rows", Done: t.rows()})
		full := batch
		working.Go(func() { failure = t.add(ctx, full) })
		batch, size = nil, 0
		return nil
	}
	for row, err := range rows {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if names == nil {
			names, _ = export.Align([]dataset.Row{row})
		}
		for _, c := range row.Columns {
			size += len(c.Value) + 40 // and the column itself
		}
		if batch, size = append(batch, row), size+len(row.Text); len(batch) < batchRows && size < batchBytes {
			continue
		} else if err := pass(); err != nil {
			return err
		}
	}
	err := pass()
	if working.Wait(); cmp.Or(err, failure) != nil {
		return cmp.Or(err, failure)
	}
	if t.rows() == 0 {
		return errors.New("no row has a text")
	}
	return t.requireColumns(names)
}

func (t *tally) rows() int { return t.overall.judged() + t.overall.unknown() }

func (t *tally) requireColumns(names []string) error {
	for i := range t.columns {
		if c := &t.columns[i]; !c.seen {
			return fmt.Errorf("no column %s to compare by, among %s", textfile.Quote(c.name), textfile.Quote(names...))
		}
	}
	return nil
}

func (t *tally) add(ctx context.Context, rows []dataset.Row) error {
	t.blank += len(rows)
	rows = slices.DeleteFunc(rows, func(r dataset.Row) bool { return textfile.Blank(r.Text) })
	t.blank -= len(rows)
	docs := make([]emotion.Document, len(rows))
	for i := range rows {
		docs[i] = rows[i].Document
	}
	predictions, err := t.model.PredictBatch(ctx, docs)
	if bad, ok := errors.AsType[*emotion.DocumentError](err); ok {
		return &dataset.RowError{Position: rows[bad.Index].Position, Err: bad.Err}
	} else if err != nil {
		return err
	}
	for i := range rows {
		if err := t.count(&rows[i], &predictions[i]); err != nil {
			return err
		}
	}
	// A table shows at once that it lacks a column, while a later JSON object may still have it.
	if len(rows) > 0 && !rows[0].Keyed && rows[0].Columns != nil {
		names, _ := export.Align(rows[:1])
		return t.requireColumns(names)
	}
	return nil
}

func (t *tally) count(row *dataset.Row, p *emotion.Prediction) error {
	r := sampled{text: row.Text, values: make([]int32, len(t.columns))}
	for i, label := range t.labels {
		if p.Holds(label) && slices.Contains(t.labels, p.Label) {
			r.labels = append(r.labels, uint8(i))
		}
	}
	t.overall.add(r.labels)
	for i := range t.columns {
		c := &t.columns[i]
		value, found := valueOf(row, c.name)
		c.seen, r.values[i] = c.seen || found, c.values.Add([]byte(shortened(value)))
		if len(c.counts) < c.values.Len() {
			if c.counts, t.values = append(c.counts, newCounts(len(t.labels))), t.values+1; t.values > MaxValues {
				return fmt.Errorf("%v: column %s brings the values to compare by over the limit of %d", row.Position, textfile.Quote(c.name), MaxValues)
			}
		}
		c.counts[r.values[i]].add(r.labels)
	}
	if calendar.Given(row.Time) {
		r.day = Day.Start(row.Time)
		if t.days[r.day.Unix()] == nil {
			t.days[r.day.Unix()] = newCounts(len(t.labels))
		}
		t.days[r.day.Unix()].add(r.labels)
	}
	if fold.IsChinese(row.Text[:min(len(row.Text), 100)]) {
		t.chinese++
	}
	if len(r.labels) > 0 {
		t.sample.offer(r)
	}
	return nil
}

// valueOf prefers the column of exactly this name to one in another letter case.
func valueOf(row *dataset.Row, name string) (_ string, found bool) {
	i := slices.IndexFunc(row.Columns, func(c dataset.Column) bool { return c.Name == name })
	if i < 0 {
		i = slices.IndexFunc(row.Columns, func(c dataset.Column) bool { return strings.EqualFold(strings.TrimSpace(c.Name), name) })
	}
	value, found := row.Extra[name]
	if i >= 0 && (!row.Columns[i].JSON || row.Columns[i].Value != "null") {
		value = row.Columns[i].Value
	}
	return dataset.Category(value), found || i >= 0
}

// shortened cuts a value or a quote to a length that a page can show.
func shortened(text string) string {
	const most = 400 // bytes
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

func (t *tally) language() Language {
	if 2*t.chinese > t.rows() {
		return Chinese
	}
	return English
}

// timeline is nil unless the rows fall into several periods.
func (t *tally) timeline(period Period) *Timeline {
	days := slices.Collect(maps.Keys(t.days))
	usual := calendar.Range{}.Widened(days, 0)
	days = slices.DeleteFunc(days, func(day int64) bool { return !usual.Holds(day) })
	dated := 0
	for _, day := range days {
		dated += t.days[day].judged() + t.days[day].unknown()
	}
	var starts []time.Time
	if period != "" {
		starts = usual.Starts(period)
	}
	if period == "" || len(starts) > MaxPeriods {
		period = usual.Unit(dated / 4) // a share needs more rows than a mean does
		starts = usual.Starts(period)
	}
	if len(starts) < 2 {
		return nil
	}
	line := &Timeline{Period: period, First: time.Unix(usual.First, 0).UTC(), Last: time.Unix(usual.Last, 0).UTC(), Undated: t.rows() - dated}
	for _, start := range starts {
		sum := newCounts(len(t.labels))
		for ; len(days) > 0 && period.Start(time.Unix(days[0], 0).UTC()).Equal(start); days = days[1:] {
			sum.merge(t.days[days[0]])
		}
		line.Points = append(line.Points, Point{start, sum.shares(t.labels)})
	}
	return line
}

// place finds the point that a day belongs to.
func (l *Timeline) place(day time.Time) (_ int, ok bool) {
	if day.IsZero() || day.Before(l.First) || day.After(l.Last) {
		return 0, false
	}
	return slices.BinarySearchFunc(l.Points, l.Period.Start(day), func(p Point, start time.Time) int { return p.Start.Compare(start) })
}
