package emotion

import (
	"context"

	"github.com/affect/affect/store"
)

// Learner fits a model to examples. When ctx ends early, Fit returns its error
// together with the best model so far, or nil if there is none yet.
type Learner interface {
	Fit(ctx context.Context, examples []Example, t Training) (Model, error)
}

// Family is a kind of model, such as networks or topic models. Its value holds
// its options, and its Fit method is a call to [Fit].
type Family interface {
	Learner
	// Train learns the task. Like Fit, it may return a scorer with ctx's error.
	// The index of a [*DocumentError] counts the rows of task.Train.
	Train(ctx context.Context, task *Task) (Scorer, error)
	// Restore rebuilds what [Scorer.Save] saved, checking all that it reads.
	Restore(from store.Store, target Target) (Scorer, error)
}

// Refiner is a Family that is too dear to train twice. Where a model of it is to
// learn its validation rows too, it does so by Refine, going on from task.Start.
type Refiner interface {
	Refine(ctx context.Context, task *Task) (Scorer, error)
}

// FieldChooser is a Family that can tell, before training, whether its model
// would read a field (see [FieldReader]). It is validated on rows that have those fields.
type FieldChooser interface {
	Allows(field string) bool
}

// Unsupervised is a Family that also learns from examples of which none has a
// label or votes. Its [Target] then has no labels, and predicting gives [ErrNoLabels].
type Unsupervised interface {
	// LearnsWithoutAnswers says what such a model is, as in "plain topics".
	LearnsWithoutAnswers() string
}

// Scorer is the trained core of a model. It is safe for concurrent use.
type Scorer interface {
	// Score writes a row of logits for each document, one for each label: a
	// softmax makes them probabilities, or for multi-label targets a sigmoid.
	// It works on the calling goroutine, and a row does not depend on the others.
	// The logits start at zero, and neither slice may be kept.
	Score(docs []Document, logits []float32) error
	// Family returns the options as training resolved them.
	Family() Family
	Save(into store.Store) error
}

// EvidenceScorer is a Scorer that gives the evidence for a label, by its index.
// It makes its model an [Explainer].
type EvidenceScorer interface {
	Evidence(doc Document, label int) (Evidence, error)
}

// Stoppable is a Scorer that can give up within a document, as a long one may take it minutes.
type Stoppable interface {
	// Until returns the scorer, with the same abilities, such that its
	// Score and Evidence fail soon after ctx ends.
	Until(ctx context.Context) Scorer
}

// Until returns the scorer as [Stoppable] gives it, or else as it is.
func Until(ctx context.Context, scorer Scorer) Scorer {
	if stoppable, ok := scorer.(Stoppable); ok && ctx.Done() != nil {
		return stoppable.Until(ctx)
	}
	return scorer
}

// VectorScorer is a Scorer that gives each document a vector. It makes its model a [Vectorizer].
type VectorScorer interface {
	Embed(docs []Document) ([][]float32, error)
}

// VocabularyScorer is a Scorer that can list the words that it knows.
type VocabularyScorer interface {
	Vocabulary() *Vocabulary // or nil
}

// Refitted is a Scorer that has learned from its validation rows too, so that
// its scores for them would flatter it. [Fit] calibrates it on the logits that
// it gave to some rows before it learned from them.
type Refitted interface {
	// HeldOut returns a row of logits for each of rows, or nothing if the
	// validation rows are still unseen. It is called once.
	HeldOut() (logits []float32, rows Rows)
}
