package nn

import "github.com/affect/affect/internal/kernel"

// CrossEntropy adds to the loss, for each row and by its weight, the
// cross-entropy of softmax(logits) against an answer that sums to one.
func (g *Graph) CrossEntropy(logits *Value, answers Matrix, weights []float32) {
	g.logLoss(logits, answers, weights, kernel.Softmax)
}

// BinaryCrossEntropy is CrossEntropy with a sigmoid on each logit, for answers of zeros and ones.
func (g *Graph) BinaryCrossEntropy(logits *Value, answers Matrix, weights []float32) {
	g.logLoss(logits, answers, weights, kernel.Sigmoids)
}

// logLoss serves both: the loss is normalize(z) − answer·z, and its gradient p − answer.
func (g *Graph) logLoss(logits *Value, answers Matrix, weights []float32, normalize func([]float32) float64) {
	p := g.Matrix(logits.Rows, logits.Cols)
	for i, weight := range weights {
		if copy(p.Row(i), logits.Row(i)); weight != 0 {
			g.AddLoss(float64(weight) * (normalize(p.Row(i)) - float64(kernel.Dot(logits.Row(i), answers.Row(i)))))
		}
	}
	if g.Recording() {
		g.OnBackward(func() {
			for i, weight := range weights {
				kernel.Axpy(logits.GradRow(i), weight, p.Row(i))
				kernel.Axpy(logits.GradRow(i), -weight, answers.Row(i))
			}
		})
	}
}

// SquaredError adds to the loss the squared distance between each row of a and of b, by its weight.
func (g *Graph) SquaredError(a, b *Value, weights []float32) {
	for i, weight := range weights {
		g.AddLoss(float64(weight * kernel.Distance(a.Row(i), b.Row(i))))
	}
	if g.Recording() {
		g.OnBackward(func() {
			difference := g.Floats(a.Cols)
			for i, weight := range weights {
				copy(difference, a.Row(i))
				kernel.Axpy(difference, -1, b.Row(i))
				kernel.Axpy(a.GradRow(i), 2*weight, difference)
				kernel.Axpy(b.GradRow(i), -2*weight, difference)
			}
		})
	}
}
