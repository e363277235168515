package blend

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/affect/affect/emotion"
)

// A network is too dear to train twice. It makes one gentle pass over the
// held-out rows, mixed with old ones so that it does not forget them.
const (
	oldRowsPerNew = 2
	gentleRate    = 0.4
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
		family := m.family
		network, goesOn := family.(emotion.Network)
		if goesOn {
			old := rand.New(rand.NewPCG(task.Seed, 0x7265666974)).Perm(len(task.Train.Docs))
			task.Train = task.Train.Pick(old[:min(len(old), oldRowsPerNew*len(task.Validation.Docs))])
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
