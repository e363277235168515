package auto

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/affect/affect/blend"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/registry"
)

const (
	fineTuningRows = 100  // on fewer, fine-tuning is erratic
	fewestVisits   = 1000 // to rows, in all epochs; about 30 steps
	refitRows      = 5000 // on more, the held-out rows add too little for another epoch
)

// withEncoder puts a pretrained encoder behind the other members, in a cascade, or among
// them if they are cross-validated. It is fine-tuned for as many epochs as the budget has
// room for, and else frozen.
func (p *planner) withEncoder(ctx context.Context, others blend.Blend) (blend.Blend, error) {
	network, err := p.encoderNetwork()
	if err != nil {
		return others, err
	}
	work := p.Workload
	work.Epochs, work.Refit = p.task.Epochs, p.Rows < refitRows && others.Folds == 0
	seconds, fits, err := p.fineTune(ctx, &network, work)
	how := "fine-tuned"
	if err == nil && !fits {
		network.Optimizer = emotion.Optimizer{Rate: 0.005, Epochs: 20, Average: true, Groups: []emotion.ParamGroup{{Name: "text", Frozen: true}}}
		how, work.Refit = "frozen", false
		seconds, err = cost(ctx, network, work)
		seconds *= p.fits()
	}
	if err != nil {
		return others, err
	}
	about := fmt.Sprintf("the encoder, %s, which takes about %v here", how, duration(ctx, seconds))
	if others.Folds > 0 {
		p.add(network, about, seconds)
		others.Members = p.members
		return others, nil
	}
	p.task.Noticef("behind those members: %s", about)
	return blend.Blend{Members: []emotion.Family{others, network}, Cascade: true, Refit: work.Refit}, nil
}

// fineTune shortens the network's training until it fits the budget, unless the run sets the epochs.
func (p *planner) fineTune(ctx context.Context, network *emotion.Network, work emotion.Workload) (seconds float64, fits bool, err error) {
	if p.Rows < fineTuningRows {
		return 0, false, nil
	}
	seconds, err = cost(ctx, *network, work)
	if seconds *= p.fits(); err != nil || seconds <= p.left {
		return seconds, true, err
	}
	if work.Epochs == 0 {
		work.Epochs = 1
		one, oneErr := cost(ctx, *network, work)
		work.Epochs = 2
		two, twoErr := cost(ctx, *network, work)
		if err := cmp.Or(oneErr, twoErr); err != nil {
			return 0, false, err
		}
		fewest := (fewestVisits + p.Rows - 1) / p.Rows
		epochs := max(1+int((p.left/p.fits()-one)/(two-one)), fewest)
		network.Optimizer.Epochs, network.Optimizer.Steps = epochs, 1
		seconds = p.fits() * (one + float64(epochs-1)*(two-one))
	}
	if seconds > p.left {
		p.task.Noticef("fine-tuning the encoder takes a budget of %s more", minutes(seconds-p.left))
	}
	return seconds, seconds <= p.left, nil
}

// encoderNetwork is the preset "transformer", with the side sources that can teach.
func (p *planner) encoderNetwork() (emotion.Network, error) {
	family, err := registry.Preset("transformer", "text.encoder="+p.Encoder)
	if err != nil {
		return emotion.Network{}, err
	}
	network := family.(emotion.Network)
	network.Sources = design{around: true}.sources(p.survey)
	return network, nil
}

// duration guesses how long some work takes on this machine. No plan depends on it.
func duration(ctx context.Context, seconds float64) time.Duration {
	const withoutBFloat16, mostCores = 2.5, 2 // a batch of a transformer has two shards
	if nn.BFloat16.Supported() != nn.BFloat16 {
		seconds *= withoutBFloat16
	}
	d := time.Duration(seconds / float64(min(parallel.Workers(ctx), mostCores)) * float64(time.Second))
	if d > 2*time.Minute {
		return d.Round(time.Minute)
	}
	return max(d.Round(10*time.Second), 10*time.Second)
}
