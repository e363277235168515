package emotion

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/affect/affect/internal/calibrate"
	"github.com/affect/affect/internal/experience"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/options"
)

// Fit trains a model of the family, and calibrates it on the validation rows.
// The model is a [*Trained]. When ctx ends early, Fit returns its error
// together with the best model so far, or nil if there is none yet.
func Fit(ctx context.Context, family Family, examples []Example, t Training) (Model, error) {
	family, err := resolve(family)
	if err != nil {
		return nil, err
	}
	task, err := NewTaskFor(family, examples, t)
	if err != nil {
		return nil, err
	}
	if task.Start != nil && reflect.TypeOf(task.Start.Family()) != reflect.TypeOf(family) {
		return nil, fmt.Errorf("a %T cannot go on training a %T", family, task.Start.Family())
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ctx = WithWorkers(ctx, t.Threads)
	from, _ := t.From.(*Trained)
	var plan experience.Plan
	if from != nil && task.Kind != NoAnswer {
		if plan, err = task.goOnFrom(ctx, from); err != nil {
			return nil, err
		}
	}
	scorer, stopped := family.Train(ctx, task)
	switch {
	case stopped != nil && (scorer == nil || !errors.Is(stopped, ctx.Err())):
		return nil, Reindex(stopped, task.places)
	case scorer == nil:
		return nil, fmt.Errorf("%T trained no scorer", family)
	case task.Kind == NoAnswer:
		return newTrained(scorer, task.Target, calibrate.Calibration{}, experience.Unknown()), stopped
	}
	// A model that was stopped early deserves sound probabilities too.
	ctx = context.WithoutCancel(ctx)
	logits, rows, refitted, err := task.heldOut(ctx, scorer)
	if err != nil {
		return nil, err
	}
	var calibration calibrate.Calibration
	if from == nil {
		calibration = task.calibrate(logits, rows)
	} else if calibration, err = task.recalibrate(ctx, from.calibration, logits, rows); err != nil {
		return nil, err
	}
	learned := task.before.After(task.lesson(refitted), plan)
	learned.Interrupted = stopped != nil
	return newTrained(scorer, task.Target, calibration, learned), stopped
}

func resolve(family Family) (Family, error) {
	if family == nil {
		return nil, errors.New("no family of models was given")
	}
	return options.Resolve(family)
}

// heldOut returns the scorer's logits for rows that it had not learned, and whether it has since.
func (t *Task) heldOut(ctx context.Context, scorer Scorer) (_ []float32, _ Rows, refitted bool, _ error) {
	if refitted, ok := scorer.(Refitted); ok {
		switch logits, rows := refitted.HeldOut(); {
		case len(logits) != len(rows.Docs)*len(t.Labels) || !kernel.Finite(logits...):
			return nil, Rows{}, false, fmt.Errorf("the held-out logits of %T are not a row of numbers for each document", scorer)
		case len(logits) > 0:
			return logits, rows, true, nil
		}
	}
	logits, err := t.Logits(ctx, scorer, t.Validation.Docs)
	return logits, t.Validation, false, err
}
