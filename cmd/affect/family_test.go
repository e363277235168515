package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize"
)

func init() {
	registry.Register[emotion.Family]("test-counts", counts{})
	registry.RegisterPreset("test-counts", "# Counts words\ntype: test-counts\n")
}

// counts is a plugin family that tests can stall and fatten.
type counts struct {
	Stall   bool     `yaml:"stall" help:"Train until interrupted."`
	Ballast int      `yaml:"ballast" max:"100000000" help:"Bytes to add to the file."`
	Reads   []string `yaml:"reads" help:"Further fields that it claims to read."`
}

func (f counts) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return emotion.Fit(ctx, f, examples, t)
}

func (f counts) Train(ctx context.Context, task *emotion.Task) (emotion.Scorer, error) {
	s := &counter{f, map[string][]float32{}}
	if start, ok := task.Start.(*counter); ok {
		s.seen = start.seen
	}
	for i, doc := range task.Train.Docs {
		for _, word := range testTokens(doc.Text).Words() {
			if s.seen[word] == nil {
				s.seen[word] = make([]float32, len(task.Labels))
			}
			for label, share := range task.Train.Answers[i] {
				s.seen[word][label] += share
			}
		}
	}
	task.Noticef("seed %d, epochs %d, balance %v, rows %d+%d", task.Seed, task.Epochs, task.Balance, len(task.Train.Docs), len(task.Validation.Docs))
	if f.Stall {
		task.Noticef("stalling")
		<-ctx.Done()
		task.Noticef("stopping")
		if os.Getenv("AFFECT_TEST_DEAF") != "" {
			select {}
		}
	}
	return s, ctx.Err()
}

func (f counts) Restore(from store.Store, _ emotion.Target) (emotion.Scorer, error) {
	s := &counter{family: f}
	return s, from.GetJSON("seen", &s.seen)
}

var _ emotion.EvidenceScorer = (*counter)(nil)

type counter struct {
	family counts
	seen   map[string][]float32
}

func testTokens(text string) *emotion.Tokens {
	var tokens emotion.Tokens
	if err := (tokenize.Unicode{}).Tokenize(text, &tokens); err != nil {
		panic(fmt.Sprint(text, err))
	}
	return &tokens
}

func (s *counter) weight(word string, label int) float64 {
	if s.seen[word] == nil {
		return 0
	}
	return math.Log1p(float64(s.seen[word][label]))
}

func (s *counter) Score(docs []emotion.Document, logits []float32) error {
	width := len(logits) / len(docs)
	for i, doc := range docs {
		if doc.Text == "poison" {
			return errors.New("poisoned")
		}
		for _, word := range testTokens(doc.Text).Words() {
			for label := range width {
				logits[i*width+label] += float32(s.weight(word, label))
			}
		}
	}
	return nil
}

func (s *counter) Evidence(doc emotion.Document, label int) (emotion.Evidence, error) {
	tokens := testTokens(doc.Text)
	var weights []float64
	for _, word := range tokens.Words() {
		weights = append(weights, s.weight(word, label)-s.weight(word, 1-label))
	}
	return emotion.NewEvidence(tokens, weights), nil
}

func (s *counter) Fields() []string { return append([]string{"text"}, s.family.Reads...) }

func (s *counter) Family() emotion.Family { return s.family }

func (s *counter) Save(into store.Store) error {
	into.Put("ballast", make([]byte, s.family.Ballast))
	return into.PutJSON("seen", s.seen)
}
