package emotion

import (
	"context"
	"errors"
	"slices"
)

// InPortions asks about docs a portion at a time, through a method such as [Model.PredictBatch].
// Before each, it tells report how many documents are done.
func InPortions[T any](ctx context.Context, docs []Document, ask func(context.Context, []Document) ([]T, error), report func(done int)) ([]T, error) {
	const fewestRows = 256 // keep the cores busy
	all := make([]T, 0, len(docs))
	for portion := range slices.Chunk(docs, max(len(docs)/100, fewestRows)) {
		report(len(all))
		answers, err := ask(ctx, portion)
		if bad, ok := errors.AsType[*DocumentError](err); ok {
			return nil, &DocumentError{len(all) + bad.Index, bad.Err}
		} else if err != nil {
			return nil, err
		}
		all = append(all, answers...)
	}
	return all, nil
}

// Reindex makes a [*DocumentError] about one of some picked documents count all of them;
// places has the index of each that was picked. Other errors, and nil, stay as they are.
func Reindex(err error, places []int) error {
	_, aboutDev := errors.AsType[*DevError](err)
	if bad, ok := errors.AsType[*DocumentError](err); ok && !aboutDev && bad.Index < len(places) {
		return &DocumentError{places[bad.Index], bad.Err}
	}
	return err
}
