package emotion

import (
	"cmp"
	"context"
	"slices"

	"github.com/affect/affect/nn"
	"github.com/affect/affect/store"
)

// Workload is the size of some training data.
type Workload struct {
	Rows, Labels int
	Tokens       float64 // in all the texts
	Han          float64 // of Tokens, those that are one Chinese character
	SideTokens   float64 // in the contexts, and in each article once
	Epochs       int     // of the run, in place of the optimizer's, or zero
	Refit        bool    // the model learns its validation rows too, as a [Refiner] does
	Passes       float64 // for a part: how often its network reads each token
}

// Estimator is a [Family], or the [WordVectors] or [TextEncoder] of a network, that
// can tell the work of training before it starts. Budgets count that, and never
// the clock, so that a seed gives the same model on any machine.
type Estimator interface {
	// Work is in seconds of one server core with AVX-512.
	Work(ctx context.Context, w Workload) (float64, error)
}

// Work implements [Estimator], for a network whose options have their defaults
// filled in. Encoders are judged by their parameters, which takes word vectors with a Width method.
func (n Network) Work(ctx context.Context, w Workload) (float64, error) {
	const (
		perWeight   = 0.04e-9 // for a token in a pass
		perSentence = 0.5e-6  // a document encoder, for each of the tokens below it
		perSide     = 0.4e-6
		adversarial = 1.9
		refining    = 1.1  // epochs
		frozen      = 0.15 // of a pass of training, to encode each text once
	)
	w.Passes = float64(n.Optimizer.length(w.Rows, w.Epochs).Epochs)
	if w.Refit {
		w.Passes += refining
	}
	if n.Optimizer.Adversarial > 0 {
		w.Passes *= adversarial
	}
	if len(n.sideTexts()) == 0 {
		w.SideTokens = 0
	}
	words, text := w, w
	if n.Sentence == nil {
		words.Tokens = 0
	}
	if slices.ContainsFunc(n.Optimizer.Groups, func(g ParamGroup) bool { return g.Name == "text" && g.Frozen }) {
		text.Passes = frozen
	}
	ofWords, wordsErr := workOf(ctx, n.Words, words)
	ofText, textErr := workOf(ctx, n.Text, text)
	if err := cmp.Or(wordsErr, textErr); err != nil {
		return 0, err
	}
	perToken := perWeight * float64(n.sentenceWeights())
	if n.Document != nil {
		perToken += perSentence
	}
	return ofWords + ofText + w.Passes*(w.Tokens*perToken+w.SideTokens*perSide), nil
}

// workOf is zero for a part that cannot tell.
func workOf(ctx context.Context, part any, w Workload) (float64, error) {
	if estimator, ok := part.(Estimator); ok {
		return estimator.Work(ctx, w)
	}
	return 0, nil
}

func (n Network) sentenceWeights() (count int) {
	words, ok := n.Words.(interface{ Width() int })
	if !ok || n.Sentence == nil {
		return 0
	}
	params := nn.NewParams(0, 0)
	// An encoder that needs the corpus stops early, and counts for what it has made by then.
	_, _ = n.Sentence.Build(&Builder{Scope: params.Scope(store.New(), false), Words: Words{Vocabulary: new(Vocabulary)}}, Input{Width: words.Width(), Words: true})
	for _, p := range params.List {
		count += len(p.Data)
	}
	return count
}
