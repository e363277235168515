// Package report turns a stream of texts into findings: the share of each label
// overall, by any column and over time, the aspects that people complain about,
// and the words that set each group apart. It writes them as one HTML page that
// works offline, as a workbook, or as JSON.
//
// Every row counts towards the shares. Aspects, quotes and words cost more, and
// come from a random sample, so memory and their time do not grow with the rows.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/affect/affect/aspects"
	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/calendar"
	_ "github.com/affect/affect/tokenize/gse" // for Chinese words
)

// Options say what a report shows. The zero value is ready.
type Options struct {
	Title    string
	Language Language // that of most texts if empty
	By       []string // columns to compare the rows by, in any letter case
	Period   Period   // chosen by the times if empty, or if it would give over [MaxPeriods]

	Aspects aspects.List // proposed from the texts if nil
	// Judge judges the aspects if the report's model has no label that means
	// negative, as one of emotions has not. Without either, aspects are left out.
	Judge emotion.Model
	// Sample is the most rows to take aspects, quotes and words from; [DefaultSample]
	// if zero. They may average 320 bytes, and of longer texts fewer are taken.
	Sample int

	Progress func(emotion.Progress) // may be nil
}

// Period is a length of time.
type Period = calendar.Unit

// The periods. Weeks start on Monday.
const (
	Day   = calendar.Day
	Week  = calendar.Week
	Month = calendar.Month
	Year  = calendar.Year
)

// Limits of a report.
const (
	DefaultSample = 100_000
	MaxLabels     = 100
	MaxColumns    = 10      // to compare by
	MaxValues     = 250_000 // of those columns together
	MaxGroups     = 1000    // of a column that are listed; the smaller ones are pooled
	MaxPeriods    = 400
)

// Report is the findings about some rows.
type Report struct {
	Title    string   `json:"title,omitempty"`
	Language Language `json:"language"`
	Labels   []string `json:"labels"`
	Blank    int      `json:"blank"`   // rows without text, which count nowhere else
	Sampled  int      `json:"sampled"` // the rows that aspects, quotes and words come from

	Overall  Shares              `json:"overall"`
	Words    map[string][]string `json:"words"` // that set each label's rows apart
	By       []Breakdown         `json:"by"`
	Timeline *Timeline           `json:"timeline,omitempty"` // nil unless there are several periods

	AspectLabels []string `json:"aspect_labels,omitempty"` // those of the model that judged them
	Aspects      []Aspect `json:"aspects"`                 // the most complained of first
	Proposed     bool     `json:"aspects_proposed"`
}

// AspectList returns the aspects with their words, to edit and use again.
func (r *Report) AspectList() (list aspects.List) {
	for _, a := range r.Aspects {
		list = append(list, a.Aspect)
	}
	return list
}

// Share is a count as a part of some rows, with its 95% Wilson interval. That
// covers the chance of which rows there are, and not the model's mistakes.
type Share struct {
	Count int     `json:"count"`
	Share float64 `json:"share"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

func shareOf(count, rows int) Share {
	if rows == 0 {
		return Share{High: 1}
	}
	const z = 1.959964
	k, n := float64(count), float64(rows)
	middle, half := (k+z*z/2)/(n+z*z), z*math.Sqrt(k*(n-k)/n+z*z/4)/(n+z*z)
	return Share{count, k / n, min(max(middle-half, 0), k/n), max(min(middle+half, 1), k/n)}
}

// Shares are the labels of some rows. A model that gives several labels a row makes them add up to over one.
type Shares struct {
	Rows    int              `json:"rows"`    // that the model judged
	Unknown int              `json:"unknown"` // further rows, in a language that it does not know
	Labels  map[string]Share `json:"labels"`
}

// Breakdown compares the rows by the values of a column.
type Breakdown struct {
	Column string  `json:"column"`
	Groups []Group `json:"groups"`           // the largest first
	Others *Shares `json:"others,omitempty"` // of the values past [MaxGroups]
}

// Group is the rows that have one value, which may be empty.
type Group struct {
	Value string `json:"value"`
	Shares
	Words      []string    `json:"words"`      // that set it apart from the other rows
	Complaints []Complaint `json:"complaints"` // the commonest few
}

// Complaint is the share of a group's sampled rows that complain of an aspect.
type Complaint struct {
	Aspect string `json:"aspect"`
	Share  Share  `json:"rows"`
}

// Timeline is the rows by period.
type Timeline struct {
	Period  Period    `json:"period"`
	First   time.Time `json:"first"` // day
	Last    time.Time `json:"last"`
	Points  []Point   `json:"points"`  // in order, empty periods too
	Undated int       `json:"undated"` // rows with no time, or one far from the rest
}

// Point is the rows of one period.
type Point struct {
	Start time.Time `json:"start"`
	Shares
}

// Aspect is what the sampled rows say of an aspect. Each row that mentions
// it counts once, and as a complaint if any of its mentions is one.
type Aspect struct {
	aspects.Aspect
	Shares
	Complaints Share `json:"complaints"` // of all the sampled rows
	// ByPeriod is Complaints at each point of the timeline, and Trend
	// says whether the later half of the rows clearly differs from the earlier.
	ByPeriod []Share `json:"by_period,omitempty"`
	Trend    Trend   `json:"trend,omitempty"`
	// Typical clauses.
	Complained []string `json:"complaint_quotes"`
	Praised    []string `json:"praise_quotes"`
}

// Trend is the direction of a change, or empty if chance could explain it.
type Trend string

// The trends.
const (
	Rising  Trend = "rising"
	Falling Trend = "falling"
)

// New has a model judge the rows, and sums them up. It reads them once. A row's
// value for a column is among its Columns, or else its Extra.
func New(ctx context.Context, model emotion.Model, rows iter.Seq2[dataset.Row, error], o Options) (*Report, error) {
	if err := o.validate(model); err != nil {
		return nil, err
	}
	if o.Progress == nil {
		o.Progress = func(emotion.Progress) {}
	}
	if _, complains := polarities(model.Labels()); complains {
		o.Judge = model
	} else if o.Judge != nil {
		if _, complains := polarities(o.Judge.Labels()); !complains {
			return nil, errors.New("the model that is to judge aspects has no label that means negative")
		}
	}
	finder, err := aspects.NewFinder(o.Aspects) // a fault of the list shows before the long work
	if err != nil {
		return nil, err
	}
	t := newTally(model, o)
	if err := t.read(ctx, rows); err != nil {
		return nil, err
	}
	r := &Report{Title: o.Title, Language: cmp.Or(o.Language, t.language()), Labels: t.labels, Blank: t.blank, Overall: t.overall.shares(t.labels)}
	if r.Overall.Rows == 0 && r.Overall.Unknown > 0 {
		return nil, errors.New("the model does not know the language of any of the texts")
	}
	r.Timeline = t.timeline(o.Period)
	s := &survey{rows: t.sample.shuffled(), report: r, progress: o.Progress}
	r.Sampled = len(s.rows)
	if err := s.readWords(ctx); err != nil {
		return nil, err
	}
	if r.Proposed = o.Judge != nil && o.Aspects == nil; r.Proposed {
		if o.Aspects, err = aspects.Propose(ctx, s.texts); err != nil {
			return nil, err
		}
		if finder, err = aspects.NewFinder(o.Aspects); err != nil {
			return nil, err
		}
	}
	if o.Judge != nil {
		if err := s.judgeAspects(ctx, o.Judge, o.Aspects, finder); err != nil {
			return nil, err
		}
	}
	r.Words = s.labelWords()
	for i := range t.columns {
		r.By = append(r.By, s.breakdown(i, &t.columns[i]))
	}
	return r, ctx.Err()
}

func (o *Options) validate(model emotion.Model) error {
	switch {
	case model == nil:
		return errors.New("no model to report with")
	case len(model.Labels()) > MaxLabels:
		return fmt.Errorf("the model has %d labels; the limit for a report is %d", len(model.Labels()), MaxLabels)
	case o.Judge != nil && len(o.Judge.Labels()) > MaxLabels:
		return fmt.Errorf("the model that is to judge aspects has over %d labels", MaxLabels)
	case len(o.By) > MaxColumns:
		return fmt.Errorf("%d columns to compare by; the limit is %d", len(o.By), MaxColumns)
	case o.Sample < 0:
		return fmt.Errorf("a sample cannot have %d rows", o.Sample)
	case !slices.Contains([]Language{"", English, Chinese}, o.Language):
		return fmt.Errorf("unknown language %q; there are en and zh", o.Language)
	case !slices.Contains([]Period{"", Day, Week, Month, Year}, o.Period):
		return fmt.Errorf("unknown period %q; there are day, week, month and year", o.Period)
	}
	return nil
}
