package emotion

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/affect/affect/internal/calibrate"
	"github.com/affect/affect/internal/experience"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/store"
)

// ErrUntrained is the error of a model that was neither fitted nor loaded.
var ErrUntrained = errors.New("the model is not trained")

// ErrNoLabels is the error of predicting with a model that learned from texts alone.
var ErrNoLabels = errors.New("the model learned without labels or votes, so it predicts no emotion")

// Trained is the [Model] that [Fit] returns for every family: a [Scorer] with
// its labels and calibration. It is also an [Explainer] and a [Vectorizer],
// which return [errors.ErrUnsupported] if the scorer lacks the ability.
type Trained struct {
	scorer      Scorer
	target      Target
	calibration calibrate.Calibration
	experience  experience.Record
	ratings     []float64
	knows       func(text string) bool // or nil
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func newTrained(scorer Scorer, target Target, c calibrate.Calibration, learned experience.Record) *Trained {
	return &Trained{scorer, target, c, learned, target.Ratings(), nil}
}

// Restore rebuilds a model of the family from what [Trained.Save] saved.
func Restore(family Family, from store.Store) (*Trained, error) {
	family, err := resolve(family)
	if err != nil {
		return nil, err
	}
	var (
		target Target
		c      calibrate.Calibration
	)
	if err := cmp.Or(from.GetJSON("target", &target), from.GetJSON("calibration", &c)); err != nil {
		return nil, err
	}
	learned := experience.Unknown()
	if from.Has("experience") {
		err = from.GetJSON("experience", &learned)
	}
	if err := cmp.Or(err, target.validateFor(family), c.Validate(len(target.Labels), target.Kind == MultiLabel), learned.Validate(len(target.Labels))); err != nil {
		return nil, err
	}
	scorer, err := family.Restore(from.Sub("scorer"), target)
	if err != nil {
		return nil, err
	}
	return newTrained(scorer, target, c, learned), nil
}

// Save puts the state of the model, but not its family's options, into a store.
func (m *Trained) Save(into store.Store) error {
	if err := m.ready(); err != nil {
		return err
	}
	return cmp.Or(into.PutJSON("target", m.target), into.PutJSON("calibration", m.calibration),
		into.PutJSON("experience", m.experience), m.scorer.Save(into.Sub("scorer")))
}

func (m *Trained) ready() error {
	if m == nil || m.scorer == nil {
		return ErrUntrained
	}
	return nil
}

func (m *Trained) readyToPredict() error {
	if err := m.ready(); err != nil || m.target.Kind != NoAnswer {
		return err
	}
	return ErrNoLabels
}

// Scorer returns the family's core of the model.
func (m *Trained) Scorer() Scorer { return m.scorer }

// Target returns what the model predicts.
func (m *Trained) Target() Target { return Target{m.target.Kind, m.Labels()} }

// Labels returns the labels in order: as numbers if all are numbers, else as text.
func (m *Trained) Labels() []string { return slices.Clone(m.target.Labels) }

// Vocabulary returns the words that the model knows, or nil if it keeps no list of them.
func (m *Trained) Vocabulary() *Vocabulary {
	if listing, ok := m.scorer.(VocabularyScorer); ok {
		return listing.Vocabulary()
	}
	return nil
}

// Within returns the model with the label [Unknown] for texts that it is not said to
// know. The limit is not saved, nor passed on to a model that goes on from it.
func (m *Trained) Within(knows func(text string) bool) *Trained {
	limited := *m
	limited.knows = knows
	return &limited
}

// input is [Target.input] without an aspect, if the model is known to have learned none.
// A transformer would read it as a second sentence that it has never seen.
func (m *Trained) input(doc Document) Document {
	if doc.Aspect != "" && m.experience.Complete && m.experience.Lacked("aspect") {
		doc.Aspect = ""
	}
	return m.target.input(doc)
}

// Predict finds the emotion of one document, on the calling goroutine.
func (m *Trained) Predict(ctx context.Context, doc Document) (Prediction, error) {
	if err := cmp.Or(m.readyToPredict(), ctx.Err(), doc.Validate()); err != nil {
		return Prediction{}, err
	}
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.docs = append(w.docs[:0], m.input(doc))
	defer clear(w.docs)
	if err := w.score(m.scorerFor(ctx, &w.docs[0]), len(m.target.Labels)); err != nil {
		return Prediction{}, cmp.Or(ctx.Err(), err)
	}
	return m.prediction(w, 0), nil
}

// scorerFor lets ctx stop the work on a long document. Short ones are spared the allocation.
func (m *Trained) scorerFor(ctx context.Context, doc *Document) Scorer {
	if doc.size() <= minChunkBytes {
		return m.scorer
	}
	return Until(ctx, m.scorer)
}

// PredictBatch implements [Model].
func (m *Trained) PredictBatch(ctx context.Context, docs []Document) ([]Prediction, error) {
	if err := m.readyToPredict(); err != nil {
		return nil, err
	}
	predictions, scorer := make([]Prediction, len(docs)), Until(ctx, m.scorer)
	err := eachChunk(ctx, docs, m.input, func(places []int, w *workspace) error {
		if err := w.score(scorer, len(m.target.Labels)); err != nil {
			return err
		}
		for i, place := range places {
			predictions[place] = m.prediction(w, i)
		}
		return nil
	})
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return predictions, nil
}

// prediction reads one row of the workspace's logits.
func (m *Trained) prediction(w *workspace, row int) Prediction {
	labels := m.target.Labels
	w.scores = m.calibration.AppendLogits(w.scores[:0], w.logits[row*len(labels):][:len(labels)])
	best := kernel.Argmax(w.scores) // before rounding can make probabilities equal
	toProbabilities(m.target.Kind, w.scores)
	p := Prediction{Label: labels[best], Scores: make(map[string]float64, len(labels))}
	for i, label := range labels {
		p.Scores[label] = w.scores[i]
	}
	if m.ratings != nil {
		p.Rating = new(0.0)
		for i, rating := range m.ratings {
			*p.Rating += rating * w.scores[i]
		}
	}
	if m.knows != nil && !m.knows(w.docs[row].Text) {
		if p.Label = Unknown; m.target.Kind == MultiLabel {
			p.Labels = []string{Unknown}
		}
	} else if m.target.Kind == MultiLabel {
		p.Labels = make([]string, 0, 3)
		if !m.calibration.MayBeEmpty || w.scores[best] > m.calibration.Thresholds[best] {
			p.Labels = append(p.Labels, p.Label)
		}
		for i, threshold := range m.calibration.Thresholds {
			if i != best && w.scores[i] > threshold {
				p.Labels = append(p.Labels, labels[i])
			}
		}
		slices.SortStableFunc(p.Labels, func(a, b string) int { return cmp.Compare(p.Scores[b], p.Scores[a]) })
	}
	return p
}

// Explain predicts, and gives the evidence for the predicted label. The end of ctx
// stops it, also within a long text.
func (m *Trained) Explain(ctx context.Context, doc Document) (Explanation, error) {
	p, err := m.Predict(ctx, doc)
	if err != nil {
		return Explanation{}, err
	}
	explaining, ok := Until(ctx, m.scorer).(EvidenceScorer)
	if !ok {
		return Explanation{}, fmt.Errorf("a %T gives no explanations: %w", m.scorer.Family(), errors.ErrUnsupported)
	}
	label := slices.Index(m.target.Labels, p.Label)
	if label < 0 {
		label = slices.Index(m.target.Labels, p.Likeliest())
	}
	evidence, err := explaining.Evidence(m.input(doc), label)
	if err != nil {
		return Explanation{}, cmp.Or(ctx.Err(), withoutIndex(err))
	}
	return Explanation{p, evidence}, nil
}

// Vectors gives each document a vector, using all cores.
func (m *Trained) Vectors(ctx context.Context, docs []Document) ([][]float32, error) {
	if err := m.ready(); err != nil {
		return nil, err
	}
	embedder, ok := m.scorer.(VectorScorer)
	if !ok {
		return nil, fmt.Errorf("a %T gives no document vectors: %w", m.scorer.Family(), errors.ErrUnsupported)
	}
	vectors := make([][]float32, len(docs))
	err := eachChunk(ctx, docs, m.input, func(places []int, w *workspace) error {
		chunk, err := embedder.Embed(w.docs)
		if err != nil {
			return withoutIndex(err)
		}
		for i, place := range places {
			if vectors[place] = chunk[i]; !kernel.Finite(chunk[i]...) {
				return errNotFinite
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return vectors, nil
}
