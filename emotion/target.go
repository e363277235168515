package emotion

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/internal/calibrate"
	"github.com/affect/affect/internal/kernel"
)

// Kind is the form of the answer that a model gives.
type Kind string

// The kinds of answer.
const (
	SingleLabel Kind = "single-label"
	MultiLabel  Kind = "multi-label"
	VoteShares  Kind = "vote-shares"  // the votes are then never an input
	NoAnswer    Kind = "unsupervised" // there are no labels; see [Unsupervised]
)

// Target is what a model predicts.
type Target struct {
	Kind   Kind     `json:"kind"`
	Labels []string `json:"labels"`
}

// Ratings returns the labels as numbers, or nil unless they lie on one numeric scale.
func (t Target) Ratings() []float64 {
	if t.Kind == MultiLabel {
		return nil
	}
	var ratings []float64
	for _, label := range t.Labels {
		rating, ok := parseRating(label)
		if !ok {
			return nil
		}
		ratings = append(ratings, rating)
	}
	return ratings
}

func parseRating(label string) (float64, bool) {
	rating, err := strconv.ParseFloat(label, 64)
	return rating, err == nil && math.Abs(rating) <= math.MaxFloat32
}

// Probabilities turns a row of logits into probabilities, in place.
func (t Target) Probabilities(row []float32) { toProbabilities(t.Kind, row) }

func toProbabilities[F float32 | float64](kind Kind, row []F) {
	if kind == MultiLabel {
		kernel.Sigmoids(row)
	} else {
		kernel.Softmax(row)
	}
}

func (t Target) calibrate(logits []float32, rows Rows) calibrate.Calibration {
	if t.Kind == MultiLabel {
		return calibrate.Platt(len(t.Labels), logits, rows.Answers)
	}
	return calibrate.Temperature(len(t.Labels), logits, rows.Answers)
}

func (t Target) validateFor(family Family) error {
	if _, ok := family.(Unsupervised); ok && t.Kind == NoAnswer && len(t.Labels) == 0 {
		return nil
	}
	return t.validate()
}

func (t Target) validate() error {
	switch {
	case !slices.Contains([]Kind{SingleLabel, MultiLabel, VoteShares}, t.Kind):
		return fmt.Errorf("unknown kind of answer %q", t.Kind)
	case len(t.Labels) < 2:
		return fmt.Errorf("a model needs at least two labels, and there is only %s", quoteLabels(t.Labels))
	case len(t.Labels) > MaxLabels:
		return errTooManyLabels
	case slices.Contains(t.Labels, ""), len(t.columns()) < len(t.Labels):
		return errors.New("a label is empty or repeated")
	}
	return nil
}

var errTooManyLabels = fmt.Errorf("more than %d different labels; is the right column being read as the label?", MaxLabels)

// columns maps each label to its place.
func (t Target) columns() map[string]int {
	columns := make(map[string]int, len(t.Labels))
	for i, label := range t.Labels {
		columns[label] = i
	}
	return columns
}

// ErrNoAnswers is the error of examples that have nothing to learn or measure by.
var ErrNoAnswers = errors.New("no example has a label or votes")

// findTarget returns the kind of answer that the examples have, and their labels.
func findTarget(examples []Example) (Target, error) {
	if len(examples) == 0 {
		return Target{}, errors.New("there are no examples")
	}
	kind := VoteShares
	for i := range examples {
		if len(examples[i].Labels) > 0 {
			kind = MultiLabel
			break
		}
		if examples[i].Label != "" {
			kind = SingleLabel
		}
	}
	seen := map[string]bool{}
	for i := range examples {
		for label := range examples[i].named(kind) {
			seen[label] = true
			switch {
			case len(seen) > MaxLabels:
				return Target{}, &DocumentError{i, errTooManyLabels}
			case label == "" || !utf8.ValidString(label):
				return Target{}, &DocumentError{i, fmt.Errorf("label %q is empty or not UTF-8", label)}
			}
		}
	}
	if len(seen) == 0 {
		return Target{}, ErrNoAnswers
	}
	return Target{kind, SortedLabels(maps.Keys(seen))}, nil
}

// SortedLabels orders distinct labels: as numbers if all are numbers, else as text.
func SortedLabels(all iter.Seq[string]) []string {
	labels := slices.Compact(slices.Sorted(all))
	if (Target{Labels: labels}).Ratings() != nil {
		slices.SortStableFunc(labels, func(a, b string) int {
			x, _ := parseRating(a)
			y, _ := parseRating(b)
			return cmp.Compare(x, y)
		})
	}
	return labels
}

// answers yields the labels of the example, or the emotions that have votes.
func (e *Example) answers(kind Kind) iter.Seq[string] {
	return func(yield func(string) bool) {
		if kind == VoteShares {
			for name, count := range e.Votes {
				if count > 0 && !yield(name) {
					return
				}
			}
		} else if e.Label == "" || yield(e.Label) {
			slices.Values(e.Labels)(yield)
		}
	}
}

// named yields the answers of the example, and the labels that it has scores for.
func (e *Example) named(kind Kind) iter.Seq[string] {
	return func(yield func(string) bool) {
		for label := range e.Scores {
			if !yield(label) {
				return
			}
		}
		e.answers(kind)(yield)
	}
}

// soften replaces the answers of rows by the Scores of their examples.
func (t Target) soften(rows Rows, examples []Example) error {
	for i := range examples {
		scores, answer := examples[i].Scores, rows.Answers[i]
		if scores == nil {
			continue
		}
		sum, found := 0.0, 0
		for column, label := range t.Labels {
			p, ok := scores[label]
			if !(p >= 0 && p <= 1) {
				return &DocumentError{i, fmt.Errorf("the score of %q is %v, not a probability", label, p)}
			}
			if answer[column], sum = float32(p), sum+p; ok {
				found++
			}
		}
		if found < len(scores) || t.Kind != MultiLabel && math.Abs(sum-1) > 0.01 {
			return &DocumentError{i, fmt.Errorf("its scores are not probabilities of the labels %s", quoteLabels(t.Labels))}
		}
	}
	return nil
}

// rows checks the examples and turns their answers into numbers.
func (t Target) rows(examples []Example) (Rows, error) {
	n, width, columns := len(examples), len(t.Labels), t.columns()
	rows := Rows{Docs: make([]Document, n), Answers: make([][]float32, n), Weights: make([]float32, n)}
	answers := make([]float32, n*width)
	for i := range examples {
		example, answer := &examples[i], answers[i*width:][:width:width]
		answered, err := t.encode(example, columns, answer)
		if err != nil {
			return Rows{}, &DocumentError{i, err}
		}
		rows.Docs[i], rows.Answers[i] = t.input(example.Document), answer
		if answered {
			rows.Weights[i] = 1
		}
		if t.Kind == VoteShares {
			rows.Voters = append(rows.Voters, float32(min(example.totalVotes(t.Labels), math.MaxFloat32)))
		}
	}
	return rows, nil
}

func (t Target) encode(e *Example, columns map[string]int, answer []float32) (answered bool, err error) {
	if err := e.Validate(); err != nil {
		return false, err
	}
	count := 0
	for label := range e.answers(t.Kind) {
		column, ok := columns[label]
		if !ok {
			return false, fmt.Errorf("label %q is not one of the model's: %s", label, quoteLabels(t.Labels))
		}
		if answer[column] == 0 {
			answer[column] = 1
			count++
		}
	}
	switch {
	case t.Kind == NoAnswer:
		return true, nil
	case t.Kind == VoteShares:
		return e.VoteShares(t.Labels, answer), nil
	case count == 0:
		return false, errors.New("it has no label")
	case count > 1 && t.Kind == SingleLabel:
		return false, errors.New("it has several labels, and the model predicts one")
	}
	return true, nil
}

// input returns what a scorer may see of doc. Votes are named in lower case, so
// that training and prediction agree on them however each spells them.
func (t Target) input(doc Document) Document {
	if t.Kind == VoteShares {
		doc.Votes = nil
	}
	doc.Votes = inLowerCase(doc.Votes)
	return doc
}

// inLowerCase copies the votes only if a name has to change.
func inLowerCase(votes map[string]float64) map[string]float64 {
	lower := true
	for name := range votes {
		lower = lower && name == strings.ToLower(name)
	}
	if lower {
		return votes
	}
	folded := make(map[string]float64, len(votes))
	for _, name := range slices.Sorted(maps.Keys(votes)) { // sums must not depend on a map's order
		folded[strings.ToLower(name)] += votes[name]
	}
	return folded
}

// quoteLabels lists the first few labels, for a message.
func quoteLabels(labels []string) string {
	const most = 12
	var quoted []string
	for _, label := range labels[:min(len(labels), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", label))
	}
	if len(labels) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(labels)-most))
	}
	return cmp.Or(strings.Join(quoted, ", "), "none")
}
