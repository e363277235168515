// Package train fits the parameters of a network by mini-batch gradient descent,
// with clipping, early stopping and, where asked, weight averaging and FGM.
//
// A batch is cut into shards that depend on the data and never on the threads. Each
// shard has its own random numbers and gradients, which are added in order.
package train

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/nn"
)

// Model is what a [Job] trains. Workers count from zero, below [parallel.Workers].
type Model interface {
	// Learn adds the gradients of some rows to those of the pass, and returns their loss.
	Learn(worker int, rows []Row, pass nn.Pass) (loss float64, err error)
	// Bytes is about the memory that the worker's passes have taken.
	Bytes(worker int) int
}

// Job describes a run.
type Job struct {
	Model Model
	Rows  []Row
	// Window is the most tokens of one row that the model holds activations for.
	Window int
	// Validate rates the present weights, or is nil.
	Validate func(ctx context.Context) (quality float64, summary string, err error)
	Report   func(stage string, done, total int, result string)

	nn.Optimizer
	Schedule
	Length
	Seed        uint64
	Precision   nn.Precision
	Shards      int     // zero follows the cost of each batch
	Adversarial float64 // the size of FGM's push, or zero
	Average     bool    // keep a running mean of the weights in place of the last
	Trust       float64 // keep this share of the way from the first weights to the best
}

type run struct {
	Job
	random               *rand.Rand
	steps, stepsPerEpoch int
	passCost, mostShards int
	gradients            []*nn.Gradients // by shard
	first, average, best weights
}

// Run trains, and leaves the best weights in the parameters if it reports that
// there are any, as it may even when ctx ends early.
func (j Job) Run(ctx context.Context) (trained bool, err error) {
	r := &run{Job: j, random: rand.New(rand.NewPCG(j.Seed, 0x747261696e)), stepsPerEpoch: j.Steps(len(j.Rows))}
	if err := r.budget(ctx); err != nil {
		return false, err
	}
	if r.Trust < 1 {
		r.first.take(r.Params)
	}
	if r.Average {
		r.average.take(r.Params)
	}
	bestQuality, bestEpoch := math.Inf(-1), 0
	for epoch := 1; epoch <= r.Epochs && epoch-bestEpoch <= r.Patience; epoch++ {
		stage, quality, summary := fmt.Sprintf("epoch %d/%d", epoch, r.Epochs), 0.0, ""
		var loss float64
		if loss, err = r.epoch(ctx, stage); err != nil {
			break
		}
		r.average.swap(r.Params)
		if r.Validate != nil {
			if quality, summary, err = r.Validate(ctx); err != nil {
				break
			}
		}
		// On a few validation rows, an untrained network can look best by chance.
		if quality >= bestQuality || r.steps <= min(r.FewestSteps, r.Epochs*r.stepsPerEpoch)/2 {
			if bestQuality, bestEpoch = quality, epoch; r.Validate != nil || r.Average { // else the last are the best
				r.best.take(r.Params)
			}
		}
		r.average.swap(r.Params)
		r.Report(stage, r.stepsPerEpoch, r.stepsPerEpoch, fmt.Sprintf("loss %.3f%s", loss, summary))
	}
	if bestEpoch == 0 || err != nil && ctx.Err() == nil {
		return false, err
	}
	r.best.swap(r.Params)
	r.first.approach(r.Params, float32(r.Trust))
	r.first.swap(r.Params)
	return true, err
}

// epoch returns the mean loss of a row.
func (r *run) epoch(ctx context.Context, stage string) (loss float64, err error) {
	const averagedSteps = 8 // of an epoch, spread evenly
	stride, done := max(r.stepsPerEpoch/averagedSteps, 4), 0
	for batch := range slices.Chunk(shuffle(r.Rows, r.Batch, r.random), r.Batch) {
		r.Report(stage, done, r.stepsPerEpoch, "")
		batchLoss, err := r.step(ctx, batch)
		if err != nil {
			return 0, err
		}
		loss += batchLoss
		if done++; (r.stepsPerEpoch-done)%stride == 0 {
			// The mean forgets quickly at first, when the weights are far from good.
			r.average.approach(r.Params, float32(max(0.2, min(1, 4*float64(stride)/float64(r.steps)))))
		}
	}
	return loss / float64(len(r.Rows)), nil
}

// step learns from one batch, and returns the sum of its rows' losses.
func (r *run) step(ctx context.Context, batch []Row) (loss float64, err error) {
	shards := cutShards(batch, r.Shards, r.mostShards)
	for len(r.gradients) < len(shards) {
		r.gradients = append(r.gradients, new(nn.Gradients))
	}
	losses, seed := make([]float64, len(shards)), r.random.Uint64()
	err = parallel.For(ctx, len(shards), func(worker, shard int) (err error) {
		pass := nn.Pass{Mode: nn.Train, Precision: r.Precision, Seed: seed + uint64(shard), Gradients: r.gradients[shard]}
		pass.Gradients.Reset()
		if losses[shard], err = r.learn(worker, shards[shard], pass); err == nil && r.Adversarial > 0 {
			pass.Gradients.Oppose(r.Adversarial)
			_, err = r.learn(worker, shards[shard], pass)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	for _, own := range losses {
		loss += own
	}
	r.steps++
	rate := r.at(float64(r.steps), float64(r.Epochs)*float64(r.stepsPerEpoch))
	if norm := r.Step(ctx, r.gradients[:len(shards)], 1/float64(len(batch)), rate); !kernel.Finite(loss, norm) {
		return 0, fmt.Errorf("the loss stopped being a number at step %d; try an optimizer.rate below %g", r.steps, r.Rate)
	}
	return loss, nil
}

func (r *run) learn(worker int, shard []Row, pass nn.Pass) (loss float64, err error) {
	for _, rows := range cutPasses(shard, r.passCost) {
		own, err := r.Model.Learn(worker, rows, pass)
		if err != nil {
			return 0, err
		}
		loss, pass.Seed = loss+own, pass.Seed+1<<16 // past the seeds of the other shards
	}
	return loss, nil
}
