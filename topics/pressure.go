package topics

import "gonum.org/v1/gonum/floats"

// pressure keeps the votes from emptying topics. Every word repeats its text's votes, so
// a topic that fits them a little better than its rivals would take all their words.
// It outlasts a chain, as the rows that were held out join a second one.
type pressure struct {
	sweeps, warmUp int
	least          float64   // of an equal share of the words
	lifts          []float32 // by topic: the logarithm of a factor on its chance
}

// newPressure puts none on a model that goes on training, whose topics have formed.
func (t *training) newPressure() *pressure {
	p := &pressure{lifts: make([]float32, t.Topics)}
	if t.task.Start == nil {
		p.warmUp, p.least = int(burnIn*burnIn*float64(t.sweeps)), *t.MinShare
	}
	return p
}

// warmth is the part of their weight that the votes have by now. It rises from
// nothing, so that topics form around words first.
func (p *pressure) warmth() float64 { return min(float64(p.sweeps)/float64(max(p.warmUp, 1)), 1) }

// adjust moves each lift, the Lagrange multiplier of its topic's least size, by one step.
func (p *pressure) adjust(sizes []float64) {
	const step, most = 0.3, 10
	p.sweeps++
	least := p.least * floats.Sum(sizes) / float64(len(sizes))
	for k := 0; k < len(sizes) && least > 0; k++ {
		p.lifts[k] = min(max(p.lifts[k]+float32(step*(1-sizes[k]/least)), 0), most)
	}
}
