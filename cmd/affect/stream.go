package main

import (
	"context"
	"errors"
	"io"
	"iter"
	"sync"
	"time"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/emotion"
)

const (
	batchRows  = 2048
	batchBytes = 4 << 20
	patience   = 2 * time.Millisecond // for more rows, while the consumer is idle
)

// batch is some rows on their way from input to output.
type batch struct {
	results []export.Result
	err     error // ends the stream, after the results; io.EOF if all is well
}

// readBatches reads ahead on a goroutine of its own. A batch is sent when it
// is full or has waited, so that a slow input is answered row by row.
func readBatches(ctx context.Context, rows iter.Seq2[dataset.Row, error]) <-chan batch {
	var (
		batches = make(chan batch)
		mu      sync.Mutex
		pending batch
		bytes   int
		timer   *time.Timer
	)
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(patience, func() {
		mu.Lock()
		defer mu.Unlock()
		if len(pending.results) == 0 || ctx.Err() != nil {
			return
		}
		select {
		case batches <- pending:
			pending, bytes = batch{}, 0
		default:
			timer.Reset(patience)
		}
	})
	add := func(row dataset.Row, err error) (more bool) {
		mu.Lock()
		defer mu.Unlock()
		if pending.results == nil {
			pending.results = make([]export.Result, 0, batchRows)
			timer.Reset(patience)
		}
		if pending.err = err; err == nil {
			pending.results = append(pending.results, export.Result{Row: row})
			bytes += rowBytes(&row)
		}
		if err == nil && len(pending.results) < batchRows && bytes < batchBytes {
			return true
		}
		more = send(ctx, batches, pending) && err == nil
		pending, bytes = batch{}, 0
		return more
	}
	go func() {
		for row, err := range rows {
			if !add(row, err) {
				return
			}
		}
		add(dataset.Row{}, io.EOF)
	}()
	return batches
}

func rowBytes(row *dataset.Row) int {
	size := len(row.Text)
	for _, column := range row.Columns {
		size += len(column.Value) + 40 // and the column itself
	}
	return size
}

func send(ctx context.Context, to chan<- batch, b batch) bool {
	select {
	case to <- b:
		return true
	case <-ctx.Done():
		return false
	}
}

func receive(ctx context.Context, from <-chan batch) batch {
	select {
	case b := <-from:
		return b
	case <-ctx.Done():
		return batch{err: ctx.Err()}
	}
}

// stream reads, predicts and writes at the same time, with one batch in each stage.
func stream(ctx context.Context, rows iter.Seq2[dataset.Row, error], predict func(context.Context, batch) batch, write func([]export.Result) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	read, predicted := readBatches(ctx, rows), make(chan batch)
	go func() {
		for {
			if b := predict(ctx, receive(ctx, read)); !send(ctx, predicted, b) || b.err != nil {
				return
			}
		}
	}()
	for {
		b := receive(ctx, predicted)
		if err := write(b.results); err != nil || b.err == io.EOF { //nolint:errorlint // wrapped, it is a fault
			return err
		}
		if b.err != nil {
			return b.err
		}
	}
}

// eachBatch is stream for work on documents, whose faults it gives their file and line.
func eachBatch(ctx context.Context, rows rowStream, do func([]export.Result, []emotion.Document) error) error {
	pass := func(_ context.Context, b batch) batch { return b }
	return stream(ctx, rows, pass, func(rows []export.Result) error {
		docs := make([]emotion.Document, len(rows))
		for i := range rows {
			docs[i] = rows[i].Row.Document
		}
		err := do(rows, docs)
		if bad, ok := errors.AsType[*emotion.DocumentError](err); ok {
			return &dataset.RowError{Position: rows[bad.Index].Row.Position, Err: bad.Err}
		}
		return err
	})
}
