package linear

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// problem is a regularised linear fit: minimise
//
//	cost·Σ weight·loss(answer, bag·W) + (W - start)ᵀ·V⁻¹·(W - start)/2
//
// where the prior V is variances, or kinship for each feature, or the identity.
type problem struct {
	bags      []bag
	answers   [][]float32
	weights   []float32
	width     int
	start     []float32 // features × width
	variances []float32 // features × width, or nil
	kinship   []float32 // width × width, or nil
	step      func(*visit)

	epochs    int
	tolerance float64 // stop once an epoch changes the residuals by less than this share
	seed      uint64
}

// solve runs stochastic dual coordinate ascent (Shalev-Shwartz and Zhang, 2013).
// It keeps W = start + cost·V·Σ weight·bag·residual and improves one row's residual
// at a time. Texts are nearly orthogonal, so that a few epochs are enough, and
// there is no learning rate.
func (p *problem) solve(ctx context.Context, cost float64) ([]float32, error) {
	k := p.width
	w := slices.Clone(p.start)
	residuals, curvatures := make([]float32, len(p.bags)*k), make([]float32, len(p.bags)*k)
	v := visit{kinship: p.kinship, scores: make([]float32, k), change: make([]float32, k), shift: make([]float32, k), p: make([]float64, k)}
	var squared bag
	random := rand.New(rand.NewPCG(p.seed, 0))
	for epoch := range p.epochs {
		var moved, size float64
		for _, i := range random.Perm(len(p.bags)) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			b, rate := &p.bags[i], float32(cost)*p.weights[i]
			v.answer, v.residual, v.curvature = p.answers[i][:k], residuals[i*k:][:k], curvatures[i*k:][:k]
			if epoch == 0 {
				p.measure(b, rate, &squared, v.curvature)
			}
			product(b, w, v.scores)
			p.step(&v)
			v.spread()
			for l, change := range v.change {
				v.residual[l] += change
				moved, size = moved+math.Abs(float64(change)), size+math.Abs(float64(v.residual[l]))
			}
			p.update(w, b, rate, v.shift)
		}
		if moved < p.tolerance*size {
			break
		}
	}
	return w, nil
}

// measure writes how far each score of a row moves with its own residual.
func (p *problem) measure(b *bag, rate float32, squared *bag, curvature []float32) {
	squared.features, squared.values = b.features, squared.values[:0]
	var total float32
	for _, x := range b.values {
		squared.values = append(squared.values, rate*x*x)
		total += rate * x * x
	}
	if p.variances != nil {
		product(squared, p.variances, curvature)
		return
	}
	for l := range curvature {
		curvature[l] = total
	}
}

// update adds rate·bag·shift, times the variances, to w.
func (p *problem) update(w []float32, b *bag, rate float32, shift []float32) {
	k, values := len(shift), b.values[:len(b.features)]
	switch {
	case k == 1:
		rate *= shift[0]
		for i, id := range b.features {
			w[id] += rate * values[i]
		}
	case p.variances == nil:
		for i, id := range b.features {
			x, row := rate*values[i], w[int(id)*k:][:k]
			for l, by := range shift {
				row[l] += x * by
			}
		}
	default:
		for i, id := range b.features {
			x, row, variances := rate*values[i], w[int(id)*k:][:k], p.variances[int(id)*k:][:k]
			for l, by := range shift {
				row[l] += x * by * variances[l]
			}
		}
	}
}
