package emotion

import "iter"

// Kind is the form of the answer that a model gives.
type Kind string

// The kinds of answer.
const (
	SingleLabel Kind = "single-label"
	MultiLabel  Kind = "multi-label"
	VoteShares  Kind = "vote-shares" // the votes are then never an input
)

// Target is what a model predicts.
type Target struct {
	Kind   Kind     `json:"kind"`
	Labels []string `json:"labels"`
}

// Rows are documents with their answers as numbers.
type Rows struct {
	Docs []Document
	// Answers has a row for each document and a column for each label: ones for
	// its labels, or its vote shares. A document without votes has zeros.
	Answers [][]float32
	Weights []float32 // each document's weight in the loss; zero if it has no answer
}

// Task is checked and split training data, as a [Family] receives it. Where the
// votes are the answer, they are removed from the documents.
type Task struct {
	Training
	Target
	Train, Validation Rows   // Validation may be empty
	Start             Scorer // the core of Training.From, or nil
}

// Texts yields the Text of each document.
func (r Rows) Texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range r.Docs {
			if !yield(r.Docs[i].Text) {
				return
			}
		}
	}
}
