package blend

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/affect/affect/emotion"
)

const (
	priorForce = 20  // pulls the weights towards the prior about as hard as a hundred rows
	leastShare = 0.2 // of the mean weight; a member below it is not worth its time
	minWeight  = 1e-3
)

// weigh sets the weights, and leaves out the members that do not help.
func (t *trainer) weigh() {
	for {
		weights := t.prior()
		if len(t.task.Validation.Docs) > 0 {
			weights = t.fitWeights(weights)
		}
		weights, t.baseWeight = weights[:len(t.members)], weights[len(t.members)]
		for i, m := range t.members {
			m.weight = min(max(weights[i], minWeight), maxWeight)
		}
		weakest, mean := floats.MinIdx(weights), floats.Sum(weights)/float64(len(weights))
		if len(weights) == 1 || t.start != nil || weights[weakest] > max(leastShare*mean, 0) {
			break
		}
		t.task.Noticef("%v does not help on the validation rows, so it is left out", t.members[weakest])
		t.members = slices.Delete(t.members, weakest, weakest+1)
	}
	t.tell()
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

// prior returns the members' weights and then that of the base: equal ones and
// zero, or those of the blend that training goes on from.
func (t *trainer) prior() (weights []float64) {
	if t.start == nil {
		return append(slices.Repeat([]float64{1 / float64(len(t.members))}, len(t.members)), 0)
	}
	for _, weight := range t.start.weights {
		weights = append(weights, float64(weight))
	}
	return append(weights, 1)
}

// fitWeights minimises cross-entropy + priorForce·|weights − prior|²/2, which is
// convex, by descent with the steps of Barzilai and Borwein, halved until they gain.
func (t *trainer) fitWeights(prior []float64) []float64 {
	const mostTries, flat = 200, 0.05
	n := len(prior)
	weights, gradient := slices.Clone(prior), make([]float64, n)
	next, nextGradient := make([]float64, n), make([]float64, n)
	loss, step := t.loss(gradient, weights, prior), 1/float64(priorForce+len(t.task.Validation.Docs))
	for try := 0; try < mostTries && floats.Norm(gradient, 2) > flat; try++ {
		nextLoss := t.loss(nextGradient, floats.AddScaledTo(next, weights, -step, gradient), prior)
		if !(nextLoss < loss) {
			step /= 2
			continue
		}
		squares := floats.Dot(gradient, gradient)
		step *= squares / (squares - floats.Dot(gradient, nextGradient))
		loss, weights, next, gradient, nextGradient = nextLoss, next, weights, nextGradient, gradient
	}
	return weights
}

// loss returns what fitWeights minimises, and writes its gradient.
func (t *trainer) loss(gradient, weights, prior []float64) float64 {
	floats.SubTo(gradient, weights, prior)
	loss := priorForce * floats.Dot(gradient, gradient) / 2
	floats.Scale(priorForce, gradient)

	rows, width := &t.task.Validation, len(t.task.Labels)
	sums, terms := make([]float64, width), make([][]float32, len(weights))
	terms[len(t.members)] = t.base
	for row, answer := range rows.Answers {
		for i, m := range t.members {
			terms[i] = m.logits[row*width:][:width]
		}
		clear(sums)
		for i, term := range terms {
			for label, logit := range term {
				sums[label] += weights[i] * float64(logit)
			}
		}
		importance := float64(rows.Weights[row])
		loss += importance * crossEntropy(t.task.Kind, sums, answer)
		for i, term := range terms {
			for label, logit := range term {
				gradient[i] += importance * sums[label] * float64(logit)
			}
		}
	}
	return loss
}

// crossEntropy returns the loss of a row, and replaces its logits by their gradient.
func crossEntropy(kind emotion.Kind, logits []float64, answer []float32) (loss float64) {
	total := floats.LogSumExp(logits)
	for label, logit := range logits {
		right := float64(answer[label])
		if kind == emotion.MultiLabel {
			total = max(logit, 0) + math.Log1p(math.Exp(-math.Abs(logit)))
			loss += (1 - right) * total
		}
		loss += right * (total - logit)
		logits[label] = math.Exp(logit-total) - right
	}
	return loss
}

// tell says what the blend consists of.
func (t *trainer) tell() {
	rows := t.task.Validation
	if len(rows.Docs) == 0 || len(t.Members) == 1 {
		return
	}
	total := 0.0
	for _, m := range t.members {
		total += m.weight
	}
	var parts []string
	for _, m := range slices.SortedStableFunc(slices.Values(t.members), func(a, b *member) int { return cmp.Compare(b.weight, a.weight) }) {
		parts = append(parts, fmt.Sprintf("%.0f%% %v, alone %.4f", 100*m.weight/total, m, t.task.Quality(m.logits, rows)))
	}
	t.task.Noticef("the blend's validation score is %.4f: %s", t.task.Quality(t.heldOut(), rows), strings.Join(parts, "; "))
}
