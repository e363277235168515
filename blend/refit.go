package blend

import (
	"context"
	"fmt"

	"github.com/affect/affect/emotion"
)

// refit lets the members learn the validation rows, with the options that they
// settled on. One that is interrupted stays as it was.
func (t *trainer) refit(ctx context.Context) error {
	for _, m := range t.members {
		if m.refitted {
			continue
		}
		task := t.taskFor(m.place, fmt.Sprintf("member %d on all rows", m.place+1))
		task.Notice = nil // it has said it all before
		task.Train, task.Validation = task.Train.Concat(task.Validation), emotion.Rows{}
		train := m.family.Train
		refiner, goesOn := m.family.(emotion.Refiner)
		if goesOn {
			task.Start, train = m.Scorer, refiner.Refine
		}
		refitted, err := train(ctx, task)
		if err != nil {
			return fmt.Errorf("%v: %w", m, err)
		}
		if m.Scorer = refitted; !goesOn {
			m.family = refitted.Family()
		}
	}
	return nil
}
