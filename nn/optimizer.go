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
	Decay  float64 // the share of each weight lost in a step, over the rate; not of biases and norms, which have one row
	Clip   float64 // the longest gradient, or zero for any
	Taken  int     // steps so far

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

	squares float64 // of its gradient
}

// Step descends the sum of the shards' gradients times scale, spoiling them. It
// returns the length of that before clipping, and changes nothing if it is not finite.
// Shards are added in their order, so the result does not depend on the threads.
func (o *Optimizer) Step(ctx context.Context, shards []*Gradients, scale, rate float64) (norm float64) {
	// Half a step would be of no use, so it runs to its end and cannot fail.
	ctx = context.WithoutCancel(parallel.WithWorkers(ctx, 0))
	o.plan(shards)
	_ = parallel.For(ctx, len(o.jobs), func(_, job int) error {
		o.jobs[job].sum(shards)
		return nil
	})
	for _, u := range o.jobs {
		norm += u.squares
	}
	if norm = scale * math.Sqrt(norm); !kernel.Finite(norm) {
		return norm
	}
	if o.Clip > 0 && norm > o.Clip {
		scale *= o.Clip / norm
	}
	o.Taken++
	o.Params.dropTables()
	if workers := parallel.Workers(ctx); len(o.scratch) < workers {
		o.scratch = make([]kernel.Scratch, workers)
	}
	corrected := rate * math.Sqrt(1-math.Pow(kernel.Beta2, float64(o.Taken))) / (1 - math.Pow(kernel.Beta1, float64(o.Taken)))
	_ = parallel.For(ctx, len(o.jobs), func(worker, job int) error {
		u := &o.jobs[job]
		d := shards[u.first].of(u.param)
		for _, id := range u.ids {
			if u.owns(id, shards) {
				o.descend(u.param, int(id)*u.param.Cols, d.row(u.param, id), scale, rate, corrected)
			}
		}
		if u.ids == nil {
			o.descend(u.param, 0, d.data, scale, rate, corrected)
			u.param.repack(&o.scratch[worker])
		}
		return nil
	})
	return norm
}

func (o *Optimizer) descend(p *Param, from int, grad []float32, scale, rate, corrected float64) {
	w, keep := p.Data[from:from+len(grad)], float32(1)
	if p.Rows > 1 {
		keep -= float32(rate*o.Decay) * p.Rate
	}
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

// Moments returns Adam's running means for p. With Taken, they are the optimizer's whole state.
func (o *Optimizer) Moments(p *Param) []float32 {
	if o.moments == nil {
		o.moments = make([][]float32, len(o.Params.List))
	}
	if o.moments[p.id] == nil && !o.Plain {
		o.moments[p.id] = make([]float32, 2*len(p.Data))
	}
	return o.moments[p.id]
}

// plan lists the updates, the dense ones first and largest first, for an even finish.
func (o *Optimizer) plan(shards []*Gradients) {
	const rowsPerJob = 96
	o.jobs = o.jobs[:0]
	for _, p := range o.Params.List {
		if p.Frozen {
			continue
		}
		planned := len(o.jobs)
		for first, shard := range shards {
			d := shard.of(p)
			for ids := range slices.Chunk(d.ids, rowsPerJob) {
				o.jobs = append(o.jobs, update{param: p, first: first, ids: ids})
			}
			if !d.sparse && len(d.data) > 0 && len(o.jobs) == planned {
				o.jobs = append(o.jobs, update{param: p, first: first})
			}
		}
		o.Moments(p) // made here, before the workers start
	}
	size := func(u update) int {
		if u.ids != nil {
			return 0
		}
		return len(u.param.Data)
	}
	slices.SortStableFunc(o.jobs, func(a, b update) int { return size(b) - size(a) })
}

// sum adds the gradients of the later shards to those of the first.
func (u *update) sum(shards []*Gradients) {
	const block = 4096 // is squared while it is in the cache
	p := u.param
	own, later := shards[u.first].of(p), shards[u.first+1:]
	for _, id := range u.ids {
		if !u.owns(id, shards) {
			continue
		}
		sum := own.row(p, id)
		for _, shard := range later {
			if row := shard.of(p).row(p, id); row != nil {
				addTo(sum, row)
			}
		}
		u.squares += float64(kernel.Dot(sum, sum))
	}
	for at := 0; u.ids == nil && at < len(own.data); at += block {
		sum := own.data[at:min(at+block, len(own.data))]
		for _, shard := range later {
			if data := shard.of(p).data; len(data) > 0 {
				addTo(sum, data[at:])
			}
		}
		u.squares += float64(kernel.Dot(sum, sum))
	}
}

// owns reports whether no earlier shard has the row, and so updates it.
func (u *update) owns(id int32, shards []*Gradients) bool {
	for _, shard := range shards[:u.first] {
		if shard.of(u.param).row(u.param, id) != nil {
			return false
		}
	}
	return true
}

func (p *Param) repack(s *kernel.Scratch) {
	for packing := range p.packed {
		if packed := p.packed[packing].Load(); packed != nil {
			p.pack(packed, packing, s)
		}
	}
}
