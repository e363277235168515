package emotiontest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/registry"
)

// TestFamily trains a model on the examples, or on [Examples] if none are
// given, and checks that:
//
//   - empty, long and malformed texts, and unseen values, get finite scores;
//   - it saves, and loads as a model that scores and saves the same;
//   - a document scores the same alone as in a batch, and from many goroutines;
//   - its explanations and vectors, if it has them, are well formed;
//   - saved state that is missing, cut or out of range causes no panic;
//   - a seed gives the same model at any thread count.
func TestFamily(family emotion.Family, examples ...emotion.Example) error {
	if len(examples) == 0 {
		examples = Examples()
	}
	m := &trial{family: family, examples: examples, docs: probes(examples)}
	return runChecks(
		check{"training", func() (err error) { m.model, err = m.fit(1); return err }},
		check{"odd and empty input", m.scoreAll},
		check{"save and load", m.saveAndLoad},
		check{"alone equals batched", m.alone},
		check{"concurrent use", m.concurrent},
		check{"explanations", m.explain},
		check{"document vectors", m.embed},
		check{"damaged state", m.damage},
		check{"same seed, more threads", m.repeat},
	)
}

// trial is a model under test.
type trial struct {
	family   emotion.Family
	examples []emotion.Example
	docs     []emotion.Document

	model  *emotion.Trained
	logits [][]float32 // of docs, as one batch
	file   []byte
}

func (m *trial) fit(threads int) (*emotion.Trained, error) {
	model, err := m.family.Fit(context.Background(), m.examples, emotion.Training{Seed: 1, Epochs: 2, Threads: threads})
	if err != nil {
		return nil, err
	}
	trained, ok := model.(*emotion.Trained)
	if !ok {
		return nil, fmt.Errorf("the model is a %T; Fit must call emotion.Fit", model)
	}
	return trained, nil
}

func score(model *emotion.Trained, docs ...emotion.Document) ([][]float32, error) {
	width := len(model.Labels())
	logits := make([]float32, len(docs)*width)
	if model.Target().Kind == emotion.VoteShares {
		docs = slices.Clone(docs)
		for i := range docs {
			docs[i].Votes = nil
		}
	}
	err := model.Scorer().Score(docs, logits)
	return slices.Collect(slices.Chunk(logits, width)), err
}

func (m *trial) about(doc int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("text %.30q: %w", m.docs[doc].Text, err)
}

func (m *trial) scoreAll() (err error) {
	if m.logits, err = score(m.model, m.docs...); err != nil {
		return err
	}
	for i, row := range m.logits {
		if !kernel.Finite(row...) {
			return m.about(i, fmt.Errorf("the logits are %v", row))
		}
	}
	return nil
}

func save(model emotion.Model) ([]byte, error) {
	var file bytes.Buffer
	err := registry.Save(&file, model)
	return file.Bytes(), err
}

func (m *trial) savesTheSame(model emotion.Model) error {
	file, err := save(model)
	if err == nil && !bytes.Equal(file, m.file) {
		return errors.New("it saves other bytes than the first model did")
	}
	return err
}

// load gives each check a fresh model, so that no cache can hide a fault.
func (m *trial) load() (*emotion.Trained, error) {
	model, err := registry.Load(bytes.NewReader(m.file))
	trained, _ := model.(*emotion.Trained)
	return trained, err
}

// rescore scores docs[from:to] again.
func (m *trial) rescore(model *emotion.Trained, from, to int) error {
	logits, err := score(model, m.docs[from:to]...)
	for i := from; i < to && err == nil; i++ {
		err = m.about(i, compare(logits[i-from], m.logits[i], rounding))
	}
	return err
}

func (m *trial) saveAndLoad() (err error) {
	if m.file, err = save(m.model); err != nil {
		return err
	}
	loaded, err := m.load()
	if err != nil {
		return err
	}
	if err := m.rescore(loaded, 0, len(m.docs)); err != nil {
		return err
	}
	return m.savesTheSame(loaded)
}

func (m *trial) alone() error {
	model, err := m.load()
	for i := len(m.docs) - 1; i >= 0 && err == nil; i-- {
		err = m.rescore(model, i, i+1)
	}
	return err
}

func (m *trial) concurrent() error {
	model, err := m.load()
	if err != nil {
		return err
	}
	return concurrently(len(m.docs)-1, func(i int) error { return m.rescore(model, i, i+2) })
}

func (m *trial) explain() error {
	for i, doc := range m.docs {
		if len(doc.Text) > 1000 {
			continue
		}
		explanation, err := m.model.Explain(context.Background(), doc)
		if errors.Is(err, errors.ErrUnsupported) {
			return nil
		} else if err != nil {
			return m.about(i, err)
		}
		for _, span := range slices.Concat(explanation.Tokens, explanation.Sentences) {
			if span.Start < 0 || span.End < span.Start || span.End > len(doc.Text) || !kernel.Finite(span.Weight) {
				return m.about(i, fmt.Errorf("it has the span %+v", span))
			}
		}
		for _, source := range explanation.Sources {
			if !kernel.Finite(source.Weight) {
				return m.about(i, fmt.Errorf("it has the source %+v", source))
			}
		}
	}
	return nil
}

func (m *trial) embed() error {
	vectors, err := m.model.Vectors(emotion.WithWorkers(context.Background(), 1), m.docs)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	for i, vector := range vectors {
		if len(vector) == 0 || len(vector) != len(vectors[0]) {
			return m.about(i, fmt.Errorf("its vector has %d numbers, and the first has %d", len(vector), len(vectors[0])))
		}
	}
	return err
}

func (m *trial) repeat() error {
	again, err := m.fit(4)
	if err != nil {
		return err
	}
	return m.savesTheSame(again)
}
