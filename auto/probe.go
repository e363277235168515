package auto

import (
	"context"
	"math/rand/v2"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/linear"
)

const (
	probeTokens = 1e6   // the most text that each model of the probe learns from
	leastGain   = 0.005 // of the score; less is within the noise between samples
)

// wordsSuffice reports whether single words do about as well on the validation rows as
// pairs do. The answers then follow the subject of a text more than its wording,
// and networks that read word by word would not repay their work.
func (l Learner) wordsSuffice(ctx context.Context, task *emotion.Task, s *survey) (bool, error) {
	if len(task.Validation.Docs) == 0 {
		return false, nil
	}
	rows := rand.New(rand.NewPCG(task.Seed, 0)).Perm(s.Rows)
	sample := &emotion.Task{Seed: task.Seed, Target: task.Target, Trust: 1}
	sample.Train = task.Train.Pick(rows[:min(s.Rows, int(probeTokens/s.length())+1)])
	var quality [2]float64
	for i, longest := range []int{1, 2} {
		model, err := options.Resolve(l.plainNGram(s.wordTokenizer(), longest, "both"))
		if err != nil {
			return false, err
		}
		model.Fields = []string{"text"}
		if quality[i], err = rate(ctx, model, sample, task.Validation); err != nil {
			return false, err
		}
	}
	task.Noticef("on a sample, single words score %.4f and pairs of words %.4f", quality[0], quality[1])
	return quality[1] < (1+leastGain)*quality[0], nil
}

func rate(ctx context.Context, model linear.NGram, task *emotion.Task, rows emotion.Rows) (float64, error) {
	scorer, err := model.Train(ctx, task)
	if err != nil {
		return 0, err
	}
	logits, err := task.Logits(ctx, scorer, rows.Docs)
	return task.Quality(logits, rows), err
}
