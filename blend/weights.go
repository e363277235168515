package blend

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/calibrate"
)

const (
	scaleForce  = 2   // pulls a member's own best scale towards one
	weightForce = 20  // pulls the weights towards equal shares, about as hard as a hundred rows
	leastShare  = 0.2 // of an equal share; a member with less say is not worth its time
	minWeight   = 1e-3
)

// weigh sets the weights, and leaves out the members that do not help. Members
// differ in how sure they sound, so each is first brought to its own best scale.
func (t *trainer) weigh() {
	for _, m := range t.members {
		m.scale = max(t.solve(scaleForce, term{m.logits, 1, 1})[0], minWeight)
	}
	for t.fitWeights(); len(t.members) > 1 && t.start == nil; t.fitWeights() {
		shares := t.shares()
		weakest := floats.MinIdx(shares)
		if t.Cascade { // its first member is there to save time
			weakest = 1 + floats.MinIdx(shares[1:])
			if len(t.task.Validation.Docs) < cascadeRows {
				break
			}
		}
		if shares[weakest] >= leastShare/float64(len(shares)) {
			break
		}
		t.task.Noticef("%v does not help on the validation rows, so it is left out", t.members[weakest])
		t.members = slices.Delete(t.members, weakest, weakest+1)
	}
	t.tell()
}

func (t *trainer) solve(force float64, terms ...term) []float64 {
	return regression{t.task.Target, t.task.Validation, terms, force}.solve()
}

// fitWeights starts from equal shares, or from the blend that training goes on from.
func (t *trainer) fitWeights() {
	terms := []term{{t.base, 0, 1}}
	for _, m := range t.members {
		terms = append(terms, term{m.logits, m.scale / float64(len(t.members)), m.scale})
	}
	if t.start != nil {
		terms[0].prior = 1
		for i, weight := range t.start.weights {
			terms[i+1].prior = float64(weight)
		}
	}
	weights := t.solve(weightForce, terms...)
	for i := 0; t.start != nil && i < len(terms); i++ {
		weights[i] = terms[i].prior + t.task.Trust*(weights[i]-terms[i].prior)
	}
	t.baseWeight = weights[0]
	for i, m := range t.members {
		m.weight = min(max(weights[i+1], minWeight), maxWeight)
	}
}

// shares returns each member's say: its weight times the spread of its logits.
func (t *trainer) shares() []float64 {
	shares := make([]float64, len(t.members))
	for i, m := range t.members {
		shares[i] = m.weight * (calibrate.Spread(m.logits, len(t.task.Labels)) + 1e-9)
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares
}

// logRates returns the logarithm of each label's frequency. Regularised models
// lean towards common labels, and a negative weight on these undoes that.
func logRates(rows emotion.Rows, labels int) []float32 {
	rates := make([]float32, labels)
	for label := range rates {
		count, total := 1.0, float64(labels)
		for i, answer := range rows.Answers {
			count, total = count+float64(rows.Weights[i]*answer[label]), total+float64(rows.Weights[i])
		}
		rates[label] = float32(math.Log(count / total))
	}
	return rates
}

// tell says what the blend consists of.
func (t *trainer) tell() {
	rows := t.task.Validation
	if len(rows.Docs) == 0 || len(t.Members) == 1 {
		return
	}
	var parts []string
	for i, share := range t.shares() {
		m := t.members[i]
		parts = append(parts, fmt.Sprintf("%.0f%% %v, alone %.4f", 100*share, m, t.task.Quality(m.logits, rows)))
	}
	t.task.Noticef("the blend's validation score is %.4f: %s", t.task.Quality(t.heldOut(), rows), strings.Join(parts, "; "))
}
