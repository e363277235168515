package blend

import (
	"context"
	"fmt"

	"github.com/affect/affect/emotion"
)

// A network is too dear to train twice. It makes one more pass, at this share of its rate.
const gentleRate = 0.3

// refit lets the members learn the validation rows, with the options that they
// settled on. One that is interrupted stays as it was.
func (t *trainer) refit(ctx context.Context) error {
	for _, m := range t.members {
		if m.refitted {
			continue
		}
		task := t.taskFor(m.place, fmt.Sprintf("member %d on all rows", m.place+1))
		task.Notice = nil // it has said it all before
		family := m.family
		network, goesOn := family.(emotion.Network)
		if goesOn {
			task.Start, task.Epochs = m.Scorer, 1
			network.Optimizer.Rate *= gentleRate
			family = network
		}
		task.Train, task.Validation = task.Train.Concat(task.Validation), emotion.Rows{}
		refitted, err := family.Train(ctx, task)
		if err != nil {
			return fmt.Errorf("%v: %w", m, err)
		}
		if m.Scorer = refitted; !goesOn {
			m.family = refitted.Family()
		}
	}
	return nil
}
