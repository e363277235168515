package emotion

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/internal/train"
	"github.com/affect/affect/nn"
)

// student is a network and its task, as package train sees them.
type student struct {
	*network
	task    *Task
	workers []worker
}

type worker struct {
	Batch
	docs []Document
}

// train leaves the best weights in the network if it reports that there are any.
func (net *network) train(ctx context.Context, corpus *Corpus) (trained bool, err error) {
	o, task := net.options.Optimizer, corpus.Task
	for _, p := range net.params.List {
		if net.text.Rate > 0 && strings.HasPrefix(p.Name, "text.") {
			p.Rate *= float32(net.text.Rate / o.Rate)
		}
	}
	if err := cmp.Or(o.applyGroups(net.params), net.params.Expand()); err != nil {
		return false, err
	}
	if encode := net.text.Encode; net.textIsFixed() {
		defer func() { net.text.Encode = encode }()
		if net.text.Encode, err = net.encodeOnce(ctx, task); err != nil {
			return false, err
		}
	}
	s := &student{net, task, make([]worker, parallel.Workers(ctx))}
	for i := range s.workers {
		s.workers[i].Batch = Batch{Graph: new(nn.Graph), known: corpus.texts}
	}
	rows, err := s.rows(ctx, corpus)
	if err != nil {
		return false, err
	}
	net.precision = precisions[o.Precision]
	job := train.Job{
		Model: s, Rows: rows, Window: cmp.Or(net.text.Window, math.MaxInt),
		Params: net.params, Plain: o.Method == "sgd", Decay: o.Decay, Clip: o.Clip,
		Rate: o.Rate * cmp.Or(task.pace, 1), Warmup: o.Warmup, Constant: o.Schedule == "constant",
		Length: o.length(len(rows), task.Epochs),
		Seed:   task.Seed, Precision: net.precision, Shards: o.Shards, Adversarial: o.Adversarial, Average: o.Average, Trust: 1,
		Folder: task.Resume, Describe: s.describe, Notice: task.Noticef,
		Report: func(stage string, done, total, later int, result string) {
			task.Report(Progress{stage, done, total, later, result})
		},
	}
	if task.Start != nil {
		job.Trust = task.Trust
	}
	if len(task.Validation.Docs) > 0 {
		job.Validate = s.validate
	}
	return job.Run(ctx)
}

// describe writes the options and the rows, which tell one run from another.
func (s *student) describe(w io.Writer) {
	spec, _ := yaml.Marshal(s.options) // options that YAML cannot hold could not be saved either
	fmt.Fprint(w, string(spec), s.target)
	for _, rows := range []Rows{s.task.Train, s.task.Validation} {
		for i, doc := range rows.Docs {
			doc.Time = doc.Time.UTC()
			fmt.Fprint(w, doc, rows.Answers[i], rows.Weights[i])
		}
	}
}

// rows counts the tokens of each row that has an answer.
func (s *student) rows(ctx context.Context, corpus *Corpus) ([]train.Row, error) {
	const overhead = 4 // of a row, in tokens
	answered, sources := s.task.Train.answered(), s.options.texts()
	rows := make([]train.Row, len(answered))
	return rows, parallel.For(ctx, len(rows), func(worker, i int) error {
		b, doc := &s.workers[worker].Batch, &s.task.Train.Docs[answered[i]]
		row := train.Row{Index: answered[i], Cost: overhead}
		b.texts = b.texts[:0]
		for _, source := range sources {
			b.texts = source.AppendTexts(b.texts, doc)
		}
		for _, text := range b.texts {
			if tokens := len(corpus.texts[text].ids); text == doc.Article && row.Group == "" {
				row.Group, row.GroupCost = text, tokens
			} else {
				row.Cost += tokens
			}
		}
		if s.text.Length != nil {
			row.Cost += s.text.Length(doc)
		} else if s.options.Text != nil {
			b.tokens.Reset()
			if err := s.text.Tokenizer.Tokenize(doc.Text, &b.tokens); err != nil {
				return &DocumentError{row.Index, err}
			}
			row.Cost += b.tokens.Len()
		}
		rows[i] = row
		return nil
	})
}

// Learn implements [train.Model].
func (s *student) Learn(worker int, rows []train.Row, pass nn.Pass) (loss float64, err error) {
	w, all := &s.workers[worker], &s.task.Train
	w.docs = w.docs[:0]
	for _, row := range rows {
		w.docs = append(w.docs, all.Docs[row.Index])
	}
	w.start(s.network, w.docs, pass)
	w.blank(*s.options.Optimizer.Blank)
	logits, err := w.logits()
	if err != nil {
		return 0, err
	}
	answers, weights := w.Matrix(len(rows), logits.Cols), w.Floats(len(rows))
	for i, row := range rows {
		copy(answers.Row(i), all.Answers[row.Index])
		weights[i] = all.Weights[row.Index]
	}
	s.head.Loss(w.Graph, logits, answers, weights)
	w.Backward()
	return w.Loss(), nil
}

// Bytes implements [train.Model].
func (s *student) Bytes(worker int) int {
	const generations = 3 // a graph's memory grows by half each time, and a first pass uses all the sizes
	return generations * (s.workers[worker].Bytes() + s.workers[worker].pieces.Bytes())
}

// blank hides all the sources that a document can lack from a share of the
// documents, and each of them alone from half as many again.
func (b *Batch) blank(share float64) {
	var empty Document
	for i := range b.Docs {
		bare := b.Chance(share)
		if bare {
			b.Docs[i].Context = nil // for which the text itself stands in, so no source seems to lack it
		}
		for s, source := range b.net.options.Sources {
			if (b.Chance(share/2) || bare) && !source.Has(&empty) {
				b.present(s)[i] = false
			}
		}
	}
}

func (s *student) validate(ctx context.Context) (quality float64, summary string, err error) {
	rows := s.task.Validation
	logits, err := s.task.Logits(ctx, s.network, rows.Docs)
	if err != nil {
		return 0, "", err
	}
	right := 0
	for i, answer := range rows.Answers {
		if answer[kernel.Argmax(logits[i*len(answer):][:len(answer)])] == slices.Max(answer) {
			right++
		}
	}
	quality = s.task.Quality(logits, rows)
	return quality, fmt.Sprintf(", validation accuracy %.4f, score %.4f", float64(right)/float64(len(rows.Docs)), quality), nil
}
