package train

import (
	"context"

	"github.com/affect/affect/internal/memory"
	"github.com/affect/affect/internal/parallel"
	"github.com/affect/affect/nn"
)

const (
	passBytes     = 512 << 20 // of activations; a larger shard runs as several micro-batches
	gradientBytes = 512 << 20 // of all shards, unless two take more
	mostShards    = 8
)

// budget sizes the shards and micro-batches by a trial pass over one short
// row, and refuses a run that cannot fit in memory.
func (r *run) budget(ctx context.Context) error {
	const trialCost = 48
	distance := func(row Row) int { return max(row.Cost+row.GroupCost-trialCost, trialCost-row.Cost-row.GroupCost) }
	trial, longest := r.Rows[0], 0
	for _, row := range r.Rows {
		if longest = max(longest, row.Cost+row.GroupCost); distance(row) < distance(trial) {
			trial = row
		}
	}
	r.gradients = []*nn.Gradients{new(nn.Gradients)}
	if _, err := r.Model.Learn(0, []Row{trial}, nn.Pass{Mode: nn.Train, Precision: r.Precision, Gradients: r.gradients[0]}); err != nil {
		return err
	}
	perToken := float64(r.Model.Bytes(0)) / float64(min(trial.Cost+trial.GroupCost, r.Window))
	perShard := float64(max(r.gradients[0].Bytes(), 1))
	r.passCost, r.mostShards = int(passBytes/max(perToken, 1)), int(min(max(gradientBytes/perShard, 2), mostShards))

	copies, shards := 5.0, float64(max(r.Shards, r.mostShards)) // the weights, packed for products, two moments, and the best
	if r.Average {
		copies++
	}
	if r.Trust < 1 {
		copies++
	}
	need := shards * perShard
	for _, p := range r.Params.List {
		if need += 4 * float64(len(p.Data)); !p.Frozen {
			need += 4 * float64(len(p.Data)) * (copies - 1)
		}
	}
	pass := max(min(longest, r.Window), min(r.passCost, longest*r.Batch))
	return memory.Check("training this network", need+min(float64(parallel.Workers(ctx)), shards)*perToken*float64(pass))
}
