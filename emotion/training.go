package emotion

import (
	"errors"
	"fmt"
	"iter"

	"github.com/affect/affect/internal/train"
)

// Training holds the settings of one run, whatever the learner. The zero value
// is a sound default.
type Training struct {
	Seed    uint64
	Epochs  int // the most passes over the data; zero leaves it to the learner
	Threads int // zero uses all cores; the model does not depend on it

	// Validation rows stop training early and calibrate the model. They are Dev
	// if given, else the share Holdout of the examples (a tenth if zero).
	// AllRows holds nothing out, so that without Dev exactly Epochs passes are made.
	Dev     []Example
	Holdout float64
	AllRows bool

	Balance   bool                     // weigh rare labels up
	Unlabeled iter.Seq2[string, error] // more text for word vectors and lexicons; read several times
	From      Model                    // a model to go on training
	// Resume is a folder in which a long run keeps its state. If it is
	// stopped or killed, a run on the same rows with the same settings goes on from there.
	Resume string

	Progress func(Progress) // called from one goroutine at a time
	Notice   func(string)   // hears of choices that the user should know about
}

// Validate reports whether the settings are in range.
func (t *Training) Validate() error {
	switch {
	case t.Epochs < 0 || t.Epochs > MaxEpochs:
		return fmt.Errorf("epochs must be between 0 and %d, not %d", MaxEpochs, t.Epochs)
	case t.Threads < 0:
		return fmt.Errorf("threads must be zero or more, not %d", t.Threads)
	case !(t.Holdout >= 0 && t.Holdout < 1):
		return fmt.Errorf("holdout must be a share from 0 to below 1, not %v", t.Holdout)
	case t.AllRows && t.Holdout > 0:
		return errors.New("AllRows and Holdout exclude each other")
	}
	return nil
}

// DiscardState removes what runs have kept in Resume. Call it once the model is saved.
func (t *Training) DiscardState() { train.Forget(t.Resume) }

// Progress says how far a stage of training has come.
type Progress struct {
	Stage       string // such as "word vectors" or "epoch 2/10"
	Done, Total int
	Later       int    // the most steps like these in the stages to follow, as in later epochs
	Result      string // set when the stage ends, such as "loss 0.61, validation accuracy 0.72"
}

// Report passes p to the Progress callback, if there is one.
func (t *Training) Report(p Progress) {
	if t.Progress != nil {
		t.Progress(p)
	}
}

// Noticef passes a message to the Notice callback, if there is one.
func (t *Training) Noticef(format string, args ...any) {
	if t.Notice != nil {
		t.Notice(fmt.Sprintf(format, args...))
	}
}
