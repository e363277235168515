package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/transformer"
)

type embedTextsCmd struct {
	Model  string   `required:"" placeholder:"CHECKPOINT|FILE" predictor:"file" help:"A checkpoint (a folder or hf:ORG/NAME), or a trained network."`
	Texts  []string `arg:"" optional:"" name:"text" help:"Texts, in place of --input."`
	Input  files    `sep:"none" aliases:"data" placeholder:"FILE|-" predictor:"file" help:"The rows; may be repeated. Standard input by default."`
	Tokens bool     `help:"Write a checkpoint's token ids too."`
	exactFlag
	threadsFlag
	dataFlags
}

func (cmd *embedTextsCmd) Run(ctx context.Context, c *console) error {
	model, fields, err := cmd.vectorizer(ctx)
	if err != nil {
		return err
	}
	o := cmd.options(c)
	o.Fields = fields
	rows, _, err := c.documents(cmd.Texts, cmd.Input, o)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(cmd.limit(ctx))
	defer cancel()
	for batches := readBatches(ctx, rows); ; {
		b := receive(ctx, batches)
		if err := cmd.write(ctx, c, model, b.results); err != nil || b.err == io.EOF { //nolint:errorlint // wrapped, it is a fault
			return err
		}
		if b.err != nil {
			return b.err
		}
	}
}

// vectorizer returns the model, and the fields that it reads.
func (cmd *embedTextsCmd) vectorizer(ctx context.Context) (_ emotion.Vectorizer, fields []string, _ error) {
	if isCheckpoint(cmd.Model) {
		embedder, err := transformer.OpenEmbedder(ctx, cmd.Model, transformer.Options(cmd.exactFlag))
		return embedder, []string{"text"}, err
	}
	if cmd.Tokens {
		return nil, nil, usagef("--tokens is for a checkpoint")
	}
	model, err := cmd.open(ctx, cmd.Model)
	if err != nil {
		return nil, nil, err
	}
	vectorizer, ok := model.(emotion.Vectorizer)
	if !ok {
		return nil, nil, fmt.Errorf("%s gives no document vectors", cmd.Model)
	}
	return vectorizer, emotion.FieldsOf(model), nil
}

func (cmd *embedTextsCmd) write(ctx context.Context, c *console, model emotion.Vectorizer, rows []export.Result) error {
	docs := make([]emotion.Document, len(rows))
	for i := range rows {
		docs[i] = rows[i].Row.Document
	}
	vectors, err := model.Vectors(ctx, docs)
	if bad, ok := errors.AsType[*emotion.DocumentError](err); ok {
		return &dataset.RowError{Position: rows[bad.Index].Row.Position, Err: bad.Err}
	}
	c.endBar()
	for i := 0; err == nil && i < len(rows); i++ {
		var tokens []int32
		if embedder, ok := model.(*transformer.Embedder); ok && cmd.Tokens {
			tokens = embedder.Tokens(docs[i])
		}
		err = c.printJSON(struct {
			ID     string    `json:"id,omitempty"`
			Vector []float32 `json:"vector"`
			Tokens []int32   `json:"tokens,omitempty"`
		}{rows[i].Row.ID, vectors[i], tokens})
	}
	return err
}
