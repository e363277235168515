package nn

import (
	"context"
	"math"
	"slices"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/parallel"
)

// Optimizer updates parameters with Adam, or plain gradient descent. Of a
// parameter that is looked up, it touches only the rows that have a gradient.
type Optimizer struct {
	Params *Params
	Plain  bool    // gradient descent in place of Adam
	Decay  float64 // the share of each weight lost in a step, over the rate

	steps   int
	moments [][]float32 // by Param.id: each row's mean, then its mean square
	jobs    []update
	scratch []kernel.Scratch
}

// update is a dense parameter, or some rows of one that is looked up. Its
// gradient is that of shard first plus those of later shards.
type update struct {
	param *Param
	first int
	ids   []int32
}

// Step descends the sum of the shards' gradients times scale, spoiling them.
// Shards are added in their order, so the result does not depend on the threads.
func (o *Optimizer) Step(ctx context.Context, shards []*Gradients, scale, rate float64) {
	o.steps++
	o.Params.dropTables()
	o.plan(shards)
	corrected := rate * math.Sqrt(1-math.Pow(kernel.Beta2, float64(o.steps))) / (1 - math.Pow(kernel.Beta1, float64(o.steps)))
	descend := func(p *Param, from int, grad []float32) {
		w, keep := p.Data[from:from+len(grad)], float32(1-rate*o.Decay)
		if p.Decay != 0 {
			kernel.Axpy(grad, p.Decay/float32(scale), w)
		}
		if o.Plain {
			kernel.Scale(w, keep, w)
			kernel.Axpy(w, float32(-rate*scale)*p.Rate, grad)
			return
		}
		moments := o.moments[p.id][2*from:]
		kernel.Adam(w, moments, moments[len(w):], grad, float32(scale), float32(corrected)*p.Rate, keep)
	}
	ctx = parallel.WithWorkers(ctx, 0)
	if workers := parallel.Workers(ctx); len(o.scratch) < workers {
		o.scratch = make([]kernel.Scratch, workers)
	}
	// Half a step would be of no use, so it runs to its end and cannot fail.
	_ = parallel.For(context.WithoutCancel(ctx), len(o.jobs), func(worker, job int) error {
		if u := o.jobs[job]; u.ids == nil {
			descend(u.param, 0, sumDense(u.param, shards[u.first:]))
			u.param.repack(&o.scratch[worker])
		} else {
			for _, id := range u.ids {
				if grad := sumRow(u.param, id, shards, u.first); grad != nil {
					descend(u.param, int(id)*u.param.Cols, grad)
				}
			}
		}
		return nil
	})
}

// plan lists the updates, the dense ones first and largest first, for an even finish.
func (o *Optimizer) plan(shards []*Gradients) {
	const rowsPerJob = 96
	if o.moments == nil {
		o.moments = make([][]float32, len(o.Params.List))
	}
	o.jobs = o.jobs[:0]
	for _, p := range o.Params.List {
		planned := len(o.jobs)
		for first, shard := range shards {
			d := shard.of(p)
			for ids := range slices.Chunk(d.ids, rowsPerJob) {
				o.jobs = append(o.jobs, update{p, first, ids})
			}
			if !d.sparse && len(d.data) > 0 && len(o.jobs) == planned {
				o.jobs = append(o.jobs, update{p, first, nil})
			}
		}
		if o.moments[p.id] == nil && !o.Plain {
			o.moments[p.id] = make([]float32, 2*len(p.Data))
		}
	}
	size := func(u update) int {
		if u.ids != nil {
			return 0
		}
		return len(u.param.Data)
	}
	slices.SortStableFunc(o.jobs, func(a, b update) int { return size(b) - size(a) })
}

func sumDense(p *Param, shards []*Gradients) []float32 {
	sum := shards[0].of(p).data
	for _, shard := range shards[1:] {
		if data := shard.of(p).data; len(data) > 0 {
			addTo(sum, data)
		}
	}
	return sum
}

// sumRow returns nil if a shard before first has the row, and so updates it.
func sumRow(p *Param, id int32, shards []*Gradients, first int) []float32 {
	sum := shards[first].of(p).row(p, id)
	for i, shard := range shards {
		if row := shard.of(p).row(p, id); row != nil && i < first {
			return nil
		} else if row != nil && i > first {
			addTo(sum, row)
		}
	}
	return sum
}

func (p *Param) repack(s *kernel.Scratch) {
	for packing := range p.packed {
		if packed := p.packed[packing].Load(); packed != nil {
			p.pack(packed, packing, s)
		}
	}
}
