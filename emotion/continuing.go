package emotion

import (
	"context"
	"slices"

	"github.com/affect/affect/internal/calibrate"
	"github.com/affect/affect/internal/experience"
)

// lesson describes the task's rows, or with all set, its validation rows too.
func (t *Task) lesson(all bool) experience.Lesson {
	rows, keys := t.Train, t.keys
	if all && len(t.Dev) == 0 {
		rows = rows.Concat(t.Validation)
	} else if t.places != nil {
		keys = pick(keys, t.places)
	}
	aspects := 0
	for _, doc := range rows.Docs {
		if hasAspect(doc) {
			aspects++
		}
	}
	return experience.Lesson{
		Keys: keys, Mix: experience.Mix(rows.Answers, rows.Weights), Fields: sideFields(rows.Docs),
		Whole: aspects > 0 && 2*aspects < len(rows.Docs), Taught: t.taught,
	}
}

// goOnFrom sets Trust, and softens the answers if their mix of labels is not the
// model's, so that the rows teach what is new in the texts and not that mix.
func (t *Task) goOnFrom(ctx context.Context, from *Trained) (experience.Plan, error) {
	if read := from.Fields(); read != nil && !slices.Contains(read, "aspect") && slices.Contains(sideFields(t.Train.Docs), "aspect") {
		t.Noticef("the rows have aspects, which this model does not read; a model that is trained anew would learn them")
	}
	logits, err := t.Logits(ctx, t.Start, t.Train.Docs)
	if err != nil {
		return experience.Plan{}, err
	}
	predicted, row := make([][]float32, len(t.Train.Docs)), []float64(nil)
	for i := range predicted {
		predicted[i] = logits[i*len(t.Labels):][:len(t.Labels)]
		row = from.calibration.AppendLogits(row[:0], predicted[i])
		toProbabilities(t.Kind, row)
		for label, p := range row {
			predicted[i][label] = float32(p)
		}
	}
	// Rows that were learned before would only be learned by heart, unless the
	// model needs more epochs and early stopping can tell when it has had enough.
	guarded := t.AllRows || len(t.Validation.Docs) >= max(min(100, len(t.Train.Docs)/25), 1)
	replay := guarded && (t.Epochs > 0 || t.before.Interrupted)
	plan := t.before.Plan(t.lesson(false), experience.Mix(predicted, t.Train.Weights), replay)
	t.Trust = plan.Trust
	if plan.Repeats > 0.5 {
		t.Noticef("about %.0f%% of the rows were learned before", 100*plan.Repeats)
	}
	t.Noticef("beside the rows that the model has learned, these move it %.0f%% of the way", 100*t.Trust)
	t.Train.Given, t.Validation.Given = slices.Clone(t.Train.Answers), t.Validation.Answers
	for _, i := range t.Train.answered() {
		t.Train.Answers[i] = slices.Clone(t.Train.Answers[i])
		plan.Soften(t.Train.Answers[i], predicted[i], t.Kind == MultiLabel)
	}
	return plan, nil
}

// recalibrate keeps the new logits as sure as those of the model that training
// went on from, and moves towards a fresh calibration as far as the rows bear.
func (t *Task) recalibrate(ctx context.Context, old calibrate.Calibration, logits []float32, rows Rows) (calibrate.Calibration, error) {
	const halfway = 200 // rows
	before, err := t.Logits(ctx, t.Start, rows.Docs)
	if err != nil {
		return old, err
	}
	width, fresh := len(t.Labels), t.calibrate(logits, rows)
	kept := old.Rescaled(calibrate.Spread(before, width), calibrate.Spread(logits, width))
	for label := 0; !t.before.Complete && label < width; label++ { // rows that it learned before would make it too sure
		fresh.Scale[label] = min(fresh.Scale[label], kept.Scale[label])
	}
	return kept.Towards(fresh, min(t.Trust, float64(len(rows.Docs))/float64(len(rows.Docs)+halfway))), nil
}
