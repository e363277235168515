package lexicon

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/memory"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/internal/parallel"
)

// LabelPMI learns one list of words for each emotion, from documents' labels
// or their readers' votes. The zero value is a sound default.
type LabelPMI struct {
	Tokenizer emotion.Tokenizer `yaml:"tokenizer" help:"cuts the text into words (default: words)"`
	MinCount  int               `yaml:"min_count" default:"2" min:"1" max:"1000000" help:"fewest texts that a word must occur in"`
	Smoothing float64           `yaml:"smoothing" default:"5" min:"0.001" max:"1000000" help:"neutral texts added to each word"`
}

// FillParts puts in the default tokenizer.
func (p *LabelPMI) FillParts() { p.Tokenizer = orWords(p.Tokenizer) }

// Emotions holds the smoothed PMI of words with labels: log P(label | word) / P(label).
type Emotions struct {
	Labels []string
	Words  *emotion.Vocabulary // in alphabetical order
	PMI    []float32           // a row for each word and a column for each label
}

// Build counts the rows, whose answers have a column for each of the labels,
// and returns their lists.
func (p LabelPMI) Build(ctx context.Context, labels []string, rows emotion.Rows) (_ *Emotions, err error) {
	if p.Tokenizer, err = emotion.ChooseTokenizer(orWords(p.Tokenizer), rows.Texts()); err != nil {
		return nil, err
	}
	counts, err := p.Count(ctx, labels, rows)
	if err != nil {
		return nil, err
	}
	return p.Emotions(labels, counts)
}

// Count gives each distinct word of a document that document's answer.
func (p LabelPMI) Count(ctx context.Context, labels []string, rows emotion.Rows) (Counts, error) {
	if len(rows.Answers) != len(rows.Docs) {
		return nil, fmt.Errorf("there are %d documents but %d answers", len(rows.Docs), len(rows.Answers))
	}
	tokenizer := orWords(p.Tokenizer)
	ctx = parallel.WithWorkers(ctx, 0)
	workers := make([]labelCounter, parallel.Workers(ctx))
	for i := range workers {
		workers[i] = labelCounter{tokenizer: tokenizer, classes: len(labels), copies: len(workers) + 2}
	}
	err := eachText(ctx, len(rows.Docs), 0, func(worker, i int) error {
		return workers[worker].add(&rows.Docs[i], rows.Answers[i])
	})
	if err != nil {
		return nil, err
	}
	counts := Counts{}
	for i := range workers {
		workers[i].addTo(counts)
	}
	return counts, nil
}

type labelCounter struct {
	counter
	tokenizer emotion.Tokenizer
	tokens    emotion.Tokens
	answer    []int64

	copies, checked int // tables as large as this one that will be made; words when they were last found to fit
}

// checkMemory looks ahead whenever the words have grown by a quarter.
func (c *labelCounter) checkMemory() error {
	if c.words.Len() <= c.checked {
		return nil
	}
	c.checked = c.words.Len() * 5 / 4
	return memory.Check(fmt.Sprintf("counting over %d words with %d labels", c.words.Len(), c.classes),
		8*float64(c.checked)*float64(c.classes)*float64(c.copies))
}

func (c *labelCounter) add(doc *emotion.Document, answer []float32) error {
	if len(answer) != c.classes || slices.ContainsFunc(answer, func(x float32) bool { return !(x >= 0 && x <= 1) }) {
		return fmt.Errorf("the answer is %v; it must be %d numbers from 0 to 1", answer, c.classes)
	}
	if err := doc.Validate(); err != nil {
		return err
	}
	c.answer = c.answer[:0]
	for _, share := range answer {
		c.answer = append(c.answer, int64(math.Round(float64(share)*perCooccurrence)))
	}
	c.tokens.Reset()
	if err := c.tokenizer.Tokenize(doc.Text, &c.tokens); err != nil {
		return err
	}
	c.nextText()
	for i := range c.tokens.Len() {
		if err := c.checkMemory(); err != nil {
			return err
		}
		with := c.see(c.tokens.Word(i))
		for label := range with {
			with[label] += c.answer[label]
		}
	}
	return nil
}

// Emotions turns counts into PMI.
func (p LabelPMI) Emotions(labels []string, counts Counts) (*Emotions, error) {
	p, err := options.Resolve(p)
	if err != nil {
		return nil, err
	}
	if len(labels) == 0 {
		return nil, errors.New("there are no labels")
	}
	shares, err := counts.shares(len(labels))
	if err != nil {
		return nil, err
	}
	var words []string
	for word, tally := range counts {
		if tally.Texts >= int64(p.MinCount) {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	e := &Emotions{labels, emotion.NewVocabulary(words), make([]float32, 0, len(words)*len(labels))}
	for _, word := range words {
		tally := counts[word]
		for label := range labels {
			e.PMI = append(e.PMI, float32(tally.pmi(label, shares, p.Smoothing)))
		}
	}
	return e, nil
}

// Row returns the PMI of a word with each label, or nil for an unknown word.
// The caller must not change it.
func (e *Emotions) Row(word []byte) []float32 {
	id, ok := e.Words.Find(word)
	if !ok {
		return nil
	}
	return e.PMI[int(id)*len(e.Labels):][:len(e.Labels)]
}

// Lexicon returns the list of one label, by its index: tanh of each word's PMI.
func (e *Emotions) Lexicon(label int) Lexicon {
	l := make(Lexicon, e.Words.Len())
	for id, word := range e.Words.Words() {
		l[word] = round(math.Tanh(float64(e.PMI[id*len(e.Labels)+label])))
	}
	return l
}
