package blend

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/store"
)

// cascadeRows is the fewest validation rows that can tell where later members are not needed.
const cascadeRows = 100

// gate lets the first member of a cascade answer alone where it is sure.
type gate struct {
	kind  emotion.Kind
	scale float32 // of its logits when it does
	doubt float32 // from which the others are asked; zero always asks them
}

// probabilities returns those of the first member's logits, in buffer.
func (g gate) probabilities(buffer, logits []float32) []float32 {
	buffer = append(buffer[:0], logits...)
	kernel.Scale(buffer, g.scale, buffer)
	emotion.Target{Kind: g.kind}.Probabilities(buffer)
	return buffer
}

// gini is the doubt of some probabilities.
func gini(probabilities []float32) (doubt float32) {
	for _, p := range probabilities {
		doubt += p * (1 - p)
	}
	return doubt
}

// sure reports whether the first member's logits are the answer.
func (g gate) sure(logits []float32) bool {
	if g.doubt == 0 { // before the buffer, which goes to the heap
		return false
	}
	var buffer [32]float32
	return gini(g.probabilities(buffer[:], logits)) < g.doubt
}

// fitGate lets through as many validation rows as it can, the surest first, before
// the accuracy that the whole blend expects to lose by that reaches a fifth of a point.
func (t *trainer) fitGate(whole []float32) gate {
	const mostLoss = 0.002
	first, width, rows := t.members[0], len(t.task.Labels), len(t.task.Validation.Docs)
	g := gate{kind: t.task.Kind, scale: float32(min(first.scale, maxWeight))}
	switch {
	case !t.Cascade || first.place > 0 || len(t.members) == 1:
		return g
	case t.start != nil && t.start.options.Cascade:
		return t.start.gate
	case rows < cascadeRows:
		return g
	}
	type row struct{ doubt, loss float32 }
	ranked := make([]row, rows)
	for i := range ranked {
		alone, all := g.probabilities(nil, first.logits[i*width:][:width]), slices.Clone(whole[i*width:][:width])
		t.task.Probabilities(all)
		ranked[i] = row{gini(alone), regret(t.task.Kind, alone, all)}
	}
	slices.SortFunc(ranked, func(a, b row) int { return cmp.Compare(a.doubt, b.doubt) })
	passed := 0
	for lost := ranked[0].loss; passed < rows-1 && lost <= mostLoss*float32(rows); lost += ranked[passed].loss {
		passed++
	}
	g.doubt = ranked[passed].doubt
	t.task.Noticef("%v answers %d%% of the validation rows alone", first, 100*passed/rows)
	return g
}

// regret is what deciding by one row of probabilities loses if the other is true.
func regret(kind emotion.Kind, decided, truth []float32) (loss float32) {
	const usualThreshold = 0.3
	if kind != emotion.MultiLabel {
		return slices.Max(truth) - truth[kernel.Argmax(decided)]
	}
	for label, p := range truth {
		if p > usualThreshold != (decided[label] > usualThreshold) {
			loss += float32(math.Abs(float64(p - usualThreshold)))
		}
	}
	return loss
}

// apply puts the first member's logits in place of the blend's, in the rows where it is sure.
func (g gate) apply(whole, first []float32, width int) {
	for at := 0; at < len(whole); at += width {
		if g.sure(first[at:][:width]) {
			kernel.Scale(whole[at:][:width], g.scale, first[at:][:width])
		}
	}
}

func restoreGate(from store.Store, kind emotion.Kind) (gate, error) {
	numbers, err := from.Get[float32]("gate", 2)
	if err != nil {
		return gate{}, err
	}
	if !(numbers[0] > 0 && numbers[0] <= maxWeight && numbers[1] >= 0) {
		return gate{}, errors.New("the cascade's gate is out of range")
	}
	return gate{kind, numbers[0], numbers[1]}, nil
}
