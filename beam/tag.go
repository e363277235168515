// Package affectbeam runs affect in Apache Beam pipelines: [Tag] predicts with a
// saved model, and [Count] and [Lexicon] learn a PMI lexicon. The results equal
// those of one machine.
package affectbeam

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local" // for plain paths
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

func init() {
	register.DoFn5x1[context.Context, beam.EventTime, emotion.Document, emitTagged, emitRejected, error](&tagFn{})
	register.Emitter2[beam.EventTime, Tagged]()
	register.Emitter2[beam.EventTime, Rejected]()
}

// Tagged is a document with its prediction.
type Tagged struct {
	Document   emotion.Document
	Prediction emotion.Prediction
}

// Rejected is a document that could not be used, and why.
type Rejected struct {
	Document emotion.Document
	Reason   string
}

type (
	emitTagged   = func(beam.EventTime, Tagged)
	emitRejected = func(beam.EventTime, Rejected)
)

// Tag predicts each [emotion.Document] of docs with the model file at path, and
// returns collections of [Tagged] and [Rejected]. Each worker process loads the
// model once, through Beam's file systems, so all must be able to read path.
// Elements keep their timestamps and windows.
func Tag(s beam.Scope, path string, docs beam.PCollection) (tagged, rejected beam.PCollection) {
	filesystem.ValidateScheme(path)
	fn := &tagFn{Path: path, Run: rand.Text(), Batch: 256}
	if !isGlobal(docs) {
		fn.Batch = 1 // a document held back would come out in another's window
	}
	return beam.ParDo2(s.Scope("affect.Tag"), fn, docs)
}

func isGlobal(c beam.PCollection) bool { return c.WindowingStrategy().Fn.Kind == window.GlobalWindows }

type tagFn struct {
	Path  string
	Run   string // tells this pipeline's model from an older one at the same path
	Batch int

	model emotion.Model
	docs  []emotion.Document
	times []beam.EventTime
}

func (f *tagFn) Setup(ctx context.Context) (err error) {
	f.model, err = loadOnce(ctx, f.Path, f.Run)
	return err
}

func (f *tagFn) ProcessElement(ctx context.Context, at beam.EventTime, doc emotion.Document, tagged emitTagged, rejected emitRejected) error {
	f.docs, f.times = append(f.docs, doc), append(f.times, at)
	if len(f.docs) < f.Batch {
		return nil
	}
	return f.FinishBundle(ctx, tagged, rejected)
}

func (f *tagFn) FinishBundle(ctx context.Context, tagged emitTagged, rejected emitRejected) error {
	docs, times := f.docs, f.times
	f.docs, f.times = f.docs[:0], f.times[:0]
	// The runner spreads bundles over the cores already.
	return f.tag(emotion.WithWorkers(ctx, 1), docs, times, tagged, rejected)
}

// tag halves a batch that holds a bad document, until that one is alone.
func (f *tagFn) tag(ctx context.Context, docs []emotion.Document, times []beam.EventTime, tagged emitTagged, rejected emitRejected) error {
	predictions, err := f.model.PredictBatch(ctx, docs)
	bad, isBad := errors.AsType[*emotion.DocumentError](err)
	switch {
	case isBad && len(docs) == 1:
		rejected(times[0], Rejected{docs[0], bad.Err.Error()})
		return nil
	case isBad:
		half := len(docs) / 2
		if err := f.tag(ctx, docs[:half], times[:half], tagged, rejected); err != nil {
			return err
		}
		return f.tag(ctx, docs[half:], times[half:], tagged, rejected)
	case err != nil:
		return err
	}
	for i, prediction := range predictions {
		tagged(times[i], Tagged{docs[i], prediction})
	}
	return nil
}

// loaded holds the latest model of each path, for all the DoFns of a process.
var loaded = struct {
	sync.Mutex
	byPath map[string]loadedModel
}{byPath: map[string]loadedModel{}}

type loadedModel struct {
	run   string
	model emotion.Model
}

func loadOnce(ctx context.Context, path, run string) (emotion.Model, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if have := loaded.byPath[path]; have.run == run {
		return have.model, nil
	}
	model, err := Load(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("loading the model %s: %w", path, err)
	}
	loaded.byPath[path] = loadedModel{run, model}
	return model, nil
}

// Load reads a model file through Beam's file systems.
func Load(ctx context.Context, path string) (emotion.Model, error) {
	files, err := filesystem.New(ctx, path)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	file, err := files.OpenRead(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return registry.Load(file)
}
