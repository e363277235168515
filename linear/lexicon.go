package linear

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/store"
)

// WordEmotion is the family that learns a lexicon for each label and sums it
// over the text, with no further fitting. The zero value is a sound default.
type WordEmotion struct {
	lexicon.LabelPMI
}

// Fit implements [emotion.Learner].
func (w WordEmotion) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return emotion.Fit(ctx, w, examples, t)
}

func (w WordEmotion) features() Features {
	return Features{Tokenizer: w.Tokenizer, Fields: []string{textField}}.plainWords()
}

// Train implements [emotion.Family].
func (w WordEmotion) Train(ctx context.Context, task *emotion.Task) (_ emotion.Scorer, err error) {
	if task.Start != nil {
		return nil, errors.New("a word-emotion lexicon cannot go on training; train a new one on all the rows")
	}
	if !hasField(task.Train.Docs, textField) {
		return nil, fmt.Errorf("%w: no training row has any text", errNothingToRead)
	}
	w.FillParts()
	if w.Tokenizer, err = emotion.ChooseTokenizer(w.Tokenizer, task.Train.Texts()); err != nil {
		return nil, err
	}
	emotions, err := w.Build(ctx, task.Labels, task.Train)
	if err != nil {
		return nil, err
	}
	rows := map[uint32][]float32{keyOf(pair(saltBias, 0)): priorRow(task)}
	for _, word := range emotions.Words.Words() {
		rows[wordKey(word)] = emotions.Row([]byte(word))
	}
	keys := slices.Sorted(maps.Keys(rows))
	var weights []float32
	for _, key := range keys {
		if row := rows[key]; columns(task.Target) == 1 {
			weights = append(weights, row[0]-row[1])
		} else {
			weights = append(weights, row...)
		}
	}
	space := newSpace(w.features(), lexicon.Rules{})
	space.scales = slices.Repeat([]uint8{1}, len(keys))
	if space.index, err = newIndex(append(keys, endKey)); err != nil {
		return nil, err
	}
	return newScorer(w, space, task.Target, weights), nil
}

// priorRow is the bias that makes a text of unknown words lean to the labels that are common among texts.
func priorRow(task *emotion.Task) []float32 {
	counts, total := slices.Repeat([]float64{1}, len(task.Labels)), len(task.Labels)
	for i, answer := range task.Train.Answers {
		if !hasField(task.Train.Docs[i:i+1], textField) {
			continue
		}
		total++
		for label, share := range answer {
			counts[label] += float64(task.Train.Weights[i] * share)
		}
	}
	row := make([]float32, len(counts))
	for label, count := range counts {
		row[label] = float32(math.Log(count / float64(total)))
	}
	return row
}

// Restore implements [emotion.Family].
func (w WordEmotion) Restore(from store.Store, target emotion.Target) (emotion.Scorer, error) {
	s, err := restore(w.features(), from, target)
	if err != nil {
		return nil, err
	}
	w.Tokenizer = s.features.Tokenizer
	s.family = w
	return s, nil
}

// lexiconKeys returns the keys of the words most tied to each label, or nil if
// the model is to read everything.
func (t *trainer) lexiconKeys(ctx context.Context) (map[uint32]bool, error) {
	if t.Lexicon == 0 {
		return nil, nil
	}
	emotions, err := lexicon.LabelPMI{Tokenizer: t.Tokenizer, MinCount: t.minCount()}.Build(ctx, t.task.Labels, t.task.Train)
	if err != nil {
		return nil, err
	}
	keys := map[uint32]bool{}
	for _, key := range t.knownKeys() {
		keys[key] = true
	}
	for label := range t.task.Labels {
		list := emotions.Lexicon(label)
		words := list.Words()
		for _, word := range words[:min(len(words), t.Lexicon)] {
			keys[wordKey(word)] = keys[wordKey(word)] || list[word] > 0
		}
	}
	return keys, nil
}

// keepWords drops the features of the text that are not among keys.
func (b *bag) keepWords(keys map[uint32]bool) {
	i, kept := 0, 0
	for g := range b.groups {
		group := &b.groups[g]
		for ; i < group.end; i++ {
			if group.field != textField || keys[b.features[i]] {
				b.features[kept], b.values[kept] = b.features[i], b.values[i]
				kept++
			}
		}
		group.end = kept
	}
	b.features, b.values = b.features[:kept], b.values[:kept]
}
