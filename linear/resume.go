package linear

import "context"

// knownKeys returns the keys of the model that training goes on from, if any.
func (t *trainer) knownKeys() []uint32 {
	if t.start == nil {
		return nil
	}
	return t.start.index.keys[:t.start.index.len()]
}

// inherit keeps the scales of the earlier model's features, and starts from its weights.
func (t *trainer) inherit(p *problem) {
	t.inherited = make([]uint32, t.start.index.len())
	t.space.index.find(t.knownKeys(), t.inherited)
	for before, id := range t.inherited {
		t.space.scales[id] = t.start.scales[before]
	}
	t.startFrom(p, t.start.table)
}

// startFrom makes p start from a table of the earlier model.
func (t *trainer) startFrom(p *problem, earlier table) {
	for before, id := range t.inherited {
		for column := range p.width {
			p.start[int(id)*p.width+column] = earlier.at(before*p.width + column)
		}
	}
}

// solve fits the weights. Going on from a model, they move only as far as the
// task trusts the new rows, from the earlier weights or, for a new feature, from zero.
func (t *trainer) solve(ctx context.Context, p *problem, cost float64) ([]float32, error) {
	weights, err := p.solve(ctx, cost)
	if err != nil || t.start == nil {
		return weights, err
	}
	trust := float32(t.task.Trust)
	for i := range weights {
		weights[i] *= trust
	}
	for _, id := range t.inherited {
		for i := int(id) * p.width; i < int(id+1)*p.width; i++ {
			weights[i] += (1 - trust) * p.start[i]
		}
	}
	return weights, nil
}
