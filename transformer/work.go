package transformer

import (
	"context"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/emotion"
)

// Work implements [emotion.Estimator]. It opens the checkpoint, to learn its size.
func (e Encoder) Work(ctx context.Context, w emotion.Workload) (float64, error) {
	const (
		perWeight     = 0.04e-9 // for a token in a pass of training
		piecesPerWord = 1.2
		markers       = 2
	)
	if e.Checkpoint == "" {
		return 0, ErrNoCheckpoint
	}
	c, err := checkpoint.Open(ctx, e.Checkpoint)
	if err != nil {
		return 0, err
	}
	defer c.Close()
	weights := float64(c.Config.Layers) * float64(c.Config.Width) * float64(4*c.Config.Width+2*c.Config.Inner)
	tokens := w.Han + piecesPerWord*(w.Tokens-w.Han) + markers*float64(w.Rows)
	return w.Passes * tokens * weights * perWeight, nil
}
