// Package train fits the parameters of a network by mini-batch gradient descent,
// with clipping, early stopping and, where asked, weight averaging and FGM.
//
// A batch is cut into shards that depend on the data and never on the threads. Each
// shard has its own random numbers and gradients, which are added in order.
package train

import (
	"context"
	"fmt"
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
	Report   func(stage string, done, total, later int, result string)

	nn.Optimizer
	Schedule
	Length
	Resume
	Seed        uint64
	Precision   nn.Precision
	Shards      int     // zero follows the cost of each batch
	Adversarial float64 // the size of FGM's push, or zero
	Average     bool    // keep a running mean of the weights in place of the last
	Trust       float64 // keep this share of the way from the first weights to the best
}

type run struct {
	Job
	position
	random               *rand.Rand
	drawn                int // epochs
	stepsPerEpoch        int
	passCost, mostShards int
	gradients            []*nn.Gradients // by shard
	first, average, best weights
	file                 stateFile
}

// Run trains, and leaves the best weights in the parameters if it reports that
// there are any, as it may even when ctx ends early.
func (j Job) Run(ctx context.Context) (trained bool, err error) {
	r := &run{Job: j, Epoch: 1, random: rand.New(rand.NewPCG(j.Seed, 0x747261696e)), stepsPerEpoch: j.Steps(len(j.Rows))}
	if err := r.budget(ctx); err != nil {
		return false, err
	}
	if r.Trust < 1 {
		r.first.take(r.Params)
	}
	if r.Average {
		r.average.take(r.Params)
	}
	if r.recall(); r.Finished {
		return true, nil
	}
	for err == nil && r.Epoch <= r.Epochs && r.Epoch-r.BestEpoch <= r.Patience {
		err = r.epoch(ctx)
	}
	if err != nil && ctx.Err() != nil {
		r.keep(true)
	}
	if r.BestEpoch == 0 || err != nil && ctx.Err() == nil {
		return false, err
	}
	r.best.swap(r.Params)
	r.first.takeFresh(r.Params)
	r.first.approach(r.Params, float32(r.Trust))
	r.first.swap(r.Params)
	if r.Finished = err == nil; r.Finished { // other members of a blend may be still to come
		r.keep(true)
	}
	return true, err
}

func (r *run) steps() int { return (r.Epoch-1)*r.stepsPerEpoch + r.Done }

// keepsBest is false where the last weights are the best.
func (r *run) keepsBest() bool { return r.Validate != nil || r.Average }

// draw returns the order of the present epoch's rows, and the seed of each of its
// steps. A resumed run first draws those of the epochs that it skips.
func (r *run) draw() (rows []Row, seeds []uint64) {
	for ; r.drawn < r.Epoch; r.drawn++ {
		rows, seeds = shuffle(r.Rows, r.Batch, r.random), seeds[:0]
		for range r.stepsPerEpoch {
			seeds = append(seeds, r.random.Uint64())
		}
	}
	return rows, seeds
}

// epoch runs the rest of the present epoch.
func (r *run) epoch(ctx context.Context) error {
	const averagedSteps = 8 // of an epoch, spread evenly
	stage, stride := fmt.Sprintf("epoch %d/%d", r.Epoch, r.Epochs), max(r.stepsPerEpoch/averagedSteps, 4)
	rows, seeds := r.draw()
	for batch := range slices.Chunk(rows[min(r.Done*r.Batch, len(rows)):], r.Batch) {
		r.Report(stage, r.Done, r.stepsPerEpoch, (r.Epochs-r.Epoch)*r.stepsPerEpoch, "")
		r.keep(false)
		if err := r.step(ctx, batch, seeds[r.Done]); err != nil {
			return err
		}
		if (r.stepsPerEpoch-r.Done)%stride == 0 {
			// The mean forgets quickly at first, when the weights are far from good.
			r.average.approach(r.Params, float32(max(0.2, min(1, 4*float64(stride)/float64(r.steps())))))
		}
	}
	summary, err := r.judge(ctx)
	if err != nil {
		return err
	}
	r.Report(stage, r.Done, r.stepsPerEpoch, 0, fmt.Sprintf("loss %.3f%s", r.Loss/float64(len(rows)), summary))
	r.Epoch, r.Done, r.Loss = r.Epoch+1, 0, 0
	return nil
}

// judge keeps the weights of the epoch that has just ended, if they are the best so far.
func (r *run) judge(ctx context.Context) (summary string, err error) {
	r.average.swap(r.Params)
	defer r.average.swap(r.Params)
	quality := 0.0
	if r.Validate != nil {
		if quality, summary, err = r.Validate(ctx); err != nil {
			return "", err
		}
	}
	// On a few validation rows, an untrained network can look best by chance.
	if quality >= r.BestQuality || r.steps() <= min(r.FewestSteps, r.Epochs*r.stepsPerEpoch)/2 {
		if r.BestQuality, r.BestEpoch = quality, r.Epoch; r.keepsBest() {
			r.best.take(r.Params)
		}
	}
	return summary, nil
}

// step learns from one batch.
func (r *run) step(ctx context.Context, batch []Row, seed uint64) error {
	shards := cutShards(batch, r.Shards, r.mostShards)
	for len(r.gradients) < len(shards) {
		r.gradients = append(r.gradients, new(nn.Gradients))
	}
	losses := make([]float64, len(shards))
	err := parallel.For(ctx, len(shards), func(worker, shard int) (err error) {
		pass := nn.Pass{Mode: nn.Train, Precision: r.Precision, Seed: seed + uint64(shard), Gradients: r.gradients[shard]}
		pass.Gradients.Reset()
		if losses[shard], err = r.learn(worker, shards[shard], pass); err == nil && r.Adversarial > 0 {
			pass.Gradients.Oppose(r.Adversarial)
			_, err = r.learn(worker, shards[shard], pass)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, loss := range losses {
		r.Loss += loss
	}
	r.Done++
	rate := r.at(float64(r.steps()), float64(r.Epochs)*float64(r.stepsPerEpoch))
	if norm := r.Step(ctx, r.gradients[:len(shards)], 1/float64(len(batch)), rate); !kernel.Finite(r.Loss, norm) {
		return fmt.Errorf("the loss stopped being a number at step %d; try an optimizer.rate below %g", r.steps(), r.Rate)
	}
	return nil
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
