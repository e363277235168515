package emotion

import (
	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

// Workload is the size of some training data.
type Workload struct {
	Rows, Labels int
	Tokens       float64 // in all the texts
	Han          float64 // of Tokens, those that are one Chinese character
	SideTokens   float64 // in the contexts, and in each article once
	Passes       float64 // for a part: how often its network reads each token
}

// Estimator is a [Family], or the [WordVectors] or [TextEncoder] of a network, that
// can tell the work of training before it starts. Budgets count that, and never
// the clock, so that a seed gives the same model on any machine.
type Estimator interface {
	// Work is in seconds of one server core with AVX-512.
	Work(w Workload) float64
}

// Work implements [Estimator], for a network whose options have their defaults
// filled in. Encoders are judged by their parameters, which takes word vectors with a Width method.
func (n Network) Work(w Workload) (seconds float64) {
	const (
		perWeight   = 0.04e-9 // for a token in a pass
		perSentence = 0.5e-6  // a document encoder, for each of the tokens below it
		perSide     = 0.4e-6
		adversarial = 1.9
	)
	w.Passes = float64(n.Optimizer.length(w.Rows, 0).Epochs) + refiningEpochs
	if n.Optimizer.Adversarial > 0 {
		w.Passes *= adversarial
	}
	if len(n.sideTexts()) == 0 {
		w.SideTokens = 0
	}
	for _, part := range []any{n.Words, n.Text} {
		if estimator, ok := part.(Estimator); ok {
			seconds += estimator.Work(w)
		}
	}
	perToken := perWeight * float64(n.sentenceWeights())
	if n.Document != nil {
		perToken += perSentence
	}
	return seconds + w.Passes*(w.Tokens*perToken+w.SideTokens*perSide)
}

func (n Network) sentenceWeights() (count int) {
	words, ok := n.Words.(interface{ Width() int })
	if !ok || n.Sentence == nil {
		return 0
	}
	params := nn.NewParams(0, 0)
	// An encoder that needs the corpus stops early, and counts for what it has made by then.
	_, _ = n.Sentence.Build(&Builder{Scope: params.Scope(store.New(), false)}, Input{Width: words.Width(), Words: true})
	for _, p := range params.List {
		count += len(p.Data)
	}
	return count
}
