package emotion

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/affect/affect/internal/parallel"
)

// Model finds the emotion of documents. It is safe for concurrent use.
type Model interface {
	Predict(ctx context.Context, doc Document) (Prediction, error)
	// PredictBatch keeps the order of docs and uses all cores (see [WithWorkers]).
	// An error about one document is a [*DocumentError].
	PredictBatch(ctx context.Context, docs []Document) ([]Prediction, error)
	Labels() []string
}

// Prediction is a model's answer for one document.
type Prediction struct {
	Label  string             `json:"label"`            // the likeliest label
	Labels []string           `json:"labels,omitzero"`  // multi-label models: all that hold, likeliest first
	Scores map[string]float64 `json:"scores"`           // each label's probability, or expected share of the votes
	Rating *float64           `json:"rating,omitempty"` // models whose labels are numbers: the expected rating
}

// Unknown is the Label of a text in a language that a ready model does not know.
// It is not among the model's labels, which still get scores.
const Unknown = "unknown"

// Holds reports whether the label is predicted. A published multi-label
// classifier may predict none: its Labels is then empty, but not nil.
func (p Prediction) Holds(label string) bool {
	return slices.Contains(p.Labels, label) || label == p.Label && (p.Labels == nil || len(p.Labels) > 0)
}

// Abstains reports whether Label is [Unknown] for want of an answer, and not one of the model's own labels.
func (p Prediction) Abstains() bool {
	_, scored := p.Scores[Unknown]
	return p.Label == Unknown && !scored && len(p.Scores) > 0
}

// Likeliest returns the label with the highest score, even where Label is [Unknown].
func (p Prediction) Likeliest() string {
	if !p.Abstains() {
		return p.Label
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(p.Scores)), func(a, b string) int { return cmp.Compare(p.Scores[a], p.Scores[b]) })
}

// Explainer is a Model that can say why it predicts what it does.
type Explainer interface {
	Explain(ctx context.Context, doc Document) (Explanation, error)
}

// Vectorizer is a Model that gives each document a vector, for clustering or search.
type Vectorizer interface {
	Vectors(ctx context.Context, docs []Document) ([][]float32, error)
}

// Explanation is a prediction with the evidence for its Label.
type Explanation struct {
	Prediction
	Evidence
}

// Evidence shares out a label's score. A positive weight speaks for the label
// and a negative one against it.
type Evidence struct {
	Tokens    []Span         `json:"tokens"`
	Sentences []Span         `json:"sentences"`
	Sources   []Contribution `json:"sources,omitempty"`
	Trees     []*Tree        `json:"trees,omitempty"` // one a sentence, from recursive encoders
}

// Span is the weight of Document.Text[Start:End].
type Span struct {
	Start  int     `json:"start"`
	End    int     `json:"end"`
	Weight float64 `json:"weight"`
}

// Contribution is the weight of a side source.
type Contribution struct {
	Source string  `json:"source"`
	Weight float64 `json:"weight"`
}

// Tree is the phrase Document.Text[Start:End], with a polarity in [-1, 1].
type Tree struct {
	Start    int     `json:"start"`
	End      int     `json:"end"`
	Polarity float64 `json:"polarity"`
	Left     *Tree   `json:"left,omitempty"`
	Right    *Tree   `json:"right,omitempty"`
}

// NewEvidence gives each of the tokens its weight, and each sentence their sum.
func NewEvidence(tokens *Tokens, weights []float64) Evidence {
	e := Evidence{Tokens: make([]Span, tokens.Len()), Sentences: []Span{}}
	for first, last := range tokens.Sentences() {
		sum := 0.0
		for i := first; i < last; i++ {
			start, end := tokens.Span(i)
			e.Tokens[i] = Span{start, end, weights[i]}
			sum += weights[i]
		}
		e.Sentences = append(e.Sentences, Span{e.Tokens[first].Start, e.Tokens[last-1].End, sum})
	}
	return e
}

// WithWorkers caps the goroutines that work done under the returned context
// runs on. Zero means one for each core.
func WithWorkers(ctx context.Context, n int) context.Context { return parallel.WithWorkers(ctx, n) }
