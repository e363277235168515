// Package emotion is the vocabulary of affect: documents, predictions, models,
// and the parts that a [Network] is composed of.
//
// A [Learner] fits a [Model] to examples. Every kind of learner is a [Family],
// which only has to turn documents into scores; [Fit] adds what all share:
// labels, the validation split, calibration and parallel prediction.
package emotion

import (
	"fmt"
	"math"
	"time"
)

// Document is a text and what is known around it. Only Text is required.
type Document struct {
	ID, Text      string
	Aspect        string             // what in Text the label is about: a term in it ("battery") or a category ("service")
	Article       string             // the news item that Text comments on
	Votes         map[string]float64 // readers' votes by emotion; as an input, in any letter case
	User, Product string
	Context       []string // neighbouring sentences
	Time          time.Time
	Extra         map[string]string // further columns, for side sources
}

// Example is a document with its right answer: Label, or Labels where several
// may hold at once. If no example has either, the vote shares are the answer.
type Example struct {
	Document
	Label  string
	Labels []string
	// Scores, if not nil, are a probability for each label, such as a teacher gives.
	// Training learns them in place of Label or Labels.
	Scores map[string]float64
}

// Limits on users' data, set well above real use.
const (
	MaxTextBytes = 1 << 20 // each of Text, Article, and Context as a whole
	MaxLabels    = 1000
	MaxEpochs    = 100_000
)

// DocumentError is an error about one document of a slice.
type DocumentError struct {
	Index int
	Err   error
}

func (e *DocumentError) Error() string { return fmt.Sprintf("document %d: %v", e.Index, e.Err) }
func (e *DocumentError) Unwrap() error { return e.Err }

// Validate reports whether the document is one that models accept.
func (d *Document) Validate() error {
	context := 0
	for _, sentence := range d.Context {
		context += len(sentence)
	}
	for _, field := range [...]struct {
		name string
		size int
	}{{"text", len(d.Text)}, {"article", len(d.Article)}, {"context", context}} {
		if field.size > MaxTextBytes {
			return fmt.Errorf("%s has %d bytes; the limit is %d", field.name, field.size, MaxTextBytes)
		}
	}
	for name, count := range d.Votes {
		if !(count >= 0 && count <= math.MaxFloat32) {
			return fmt.Errorf("votes for %q are %v; they must be a number, zero or more", name, count)
		}
	}
	return nil
}

// VoteShares writes each named emotion's share of the votes for those names
// into shares, and reports whether there were any.
func (d *Document) VoteShares(names []string, shares []float32) bool {
	total := d.totalVotes(names)
	if total == 0 {
		clear(shares)
		return false
	}
	for i, name := range names {
		shares[i] = float32(d.Votes[name] / total)
	}
	return true
}

func (d *Document) totalVotes(names []string) (total float64) {
	for _, name := range names {
		total += d.Votes[name]
	}
	return total
}

func (d *Document) size() int {
	size := len(d.Text) + len(d.Article)
	for _, sentence := range d.Context {
		size += len(sentence)
	}
	return size
}
