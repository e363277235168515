// Package experience keeps what a model has learned from, and works out how much
// further rows should change it: a few rows, or rows of one label, must not undo thousands.
package experience

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/split"
)

// Record sums up the rows that a model has learned.
type Record struct {
	Rows   float64   `json:"rows"`
	Mix    []float64 `json:"mix,omitempty"` // each label's share of the rows; empty if unknown
	Fields []string  `json:"fields,omitempty"`
	// Whole says that most rows had no aspect, so that a text without one lacks nothing.
	Whole bool `json:"whole,omitzero"`
	// Complete says that the record goes back to the model's first rows.
	Complete bool `json:"complete"`
	// Interrupted says that the last run was stopped early.
	Interrupted bool `json:"interrupted,omitzero"`
	// Seen has a bitmap for each run, in which a hash of each row's text and labels sets
	// one bit. They are so small that a fifth of all texts seem to be in the first, so
	// they can show that a row is new, but never that a guessed text was learned.
	Seen [][]byte `json:"seen,omitempty"`
}

// None is the record of a model that has learned nothing yet.
func None() Record { return Record{Complete: true} }

// Unknown stands in for the record of a model that kept none.
func Unknown() Record { return Record{Rows: 10_000} }

// Lesson describes the rows of one run.
type Lesson struct {
	Keys   []split.Row
	Mix    []float64
	Fields []string
	Whole  bool // as in a Record
	Taught bool // the answers were a teacher's, of which there can be any number
}

// Mix returns the weighted mean of the answers.
func Mix(answers [][]float32, weights []float32) []float64 {
	mix, total := make([]float64, len(answers[0])), 0.0
	for i, answer := range answers {
		total += float64(weights[i])
		for label, share := range answer {
			mix[label] += float64(weights[i] * share)
		}
	}
	for label := range mix {
		mix[label] /= total
	}
	return mix
}

// After returns the record with a lesson added, as the plan weighed it.
func (r Record) After(lesson Lesson, plan Plan) Record {
	const firstBits, mostDoublings, mostBitmaps = 4, 3, 16
	// Later bitmaps are larger, or together they would soon seem to hold every text.
	bitmap := make([]byte, (firstBits<<min(len(r.Seen), mostDoublings)*len(lesson.Keys)+7)/8)
	added := false
	for _, key := range lesson.Keys {
		if key.Text != 0 && !r.MayHave(key) {
			at, bit := place(key, bitmap)
			bitmap[at], added = bitmap[at]|bit, true
		}
	}
	if r.Seen = slices.Clone(r.Seen); added {
		r.Seen = append(r.Seen, bitmap)
	}
	if len(r.Seen) > mostBitmaps {
		slices.SortStableFunc(r.Seen, func(a, b []byte) int { return len(b) - len(a) })
		r.Seen = r.Seen[:mostBitmaps]
	}
	r.Fields = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Fields, lesson.Fields))))
	if r.Rows == 0 {
		if r.Rows, r.Mix, r.Whole = float64(len(lesson.Keys)), lesson.Mix, lesson.Whole; lesson.Taught {
			r.Rows = min(r.Rows, Unknown().Rows)
		}
		return r
	}
	if r.Rows += plan.worth; r.Complete {
		r.Mix = plan.aim
	}
	return r
}

// MayHave reports whether the row may have been learned. If not, it surely was not,
// as far as the record goes back.
func (r Record) MayHave(key split.Row) bool {
	return key.Text != 0 && slices.ContainsFunc(r.Seen, func(bitmap []byte) bool {
		at, bit := place(key, bitmap)
		return bitmap[at]&bit != 0
	})
}

func place(key split.Row, bitmap []byte) (at uint64, bit byte) {
	const golden = 0x9e3779b97f4a7c15
	hash := key.Text
	for _, label := range key.Labels {
		hash = (hash^hash>>32)*golden + uint64(label)
	}
	at = (hash ^ hash>>32) * golden >> 16 % uint64(8*len(bitmap))
	return at / 8, 1 << (at % 8)
}

// repeats estimates the share of the rows that were learned before.
func (r Record) repeats(keys []split.Row) float64 {
	clean, missed := 1.0, 0.0 // the chance that a new row seems new, and the rows that do
	for _, bitmap := range r.Seen {
		set := 0
		for _, b := range bitmap {
			set += bits.OnesCount8(b)
		}
		clean *= 1 - float64(set)/float64(8*len(bitmap))
	}
	for _, key := range keys {
		if !r.MayHave(key) {
			missed++
		}
	}
	return max(1-missed/max(clean*float64(len(keys)), 1e-9), 0)
}

// Lacked reports whether no row that was learned had the field.
func (r Record) Lacked(field string) bool {
	return (r.Complete || field == "aspect") && !slices.Contains(r.Fields, field) // aspects are newer than records
}

// Validate checks a record that was read from a file.
func (r Record) Validate(labels int) error {
	if !(r.Rows > 0) || !kernel.Finite(r.Rows) || len(r.Mix) != labels && len(r.Mix) != 0 ||
		slices.ContainsFunc(r.Mix, func(share float64) bool { return !(share >= 0 && share <= 1.001) }) ||
		slices.ContainsFunc(r.Seen, func(bitmap []byte) bool { return len(bitmap) == 0 }) {
		return errors.New("the record of the training rows is out of range")
	}
	return nil
}
