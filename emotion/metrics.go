package emotion

import (
	"math"
	"slices"

	"github.com/affect/affect/internal/kernel"
)

// Metrics say how well predictions match the right answers. Where votes are
// the answer, every emotion with the most votes is right.
type Metrics struct {
	Kind    Kind `json:"kind"` // of the right answers
	Rows    int  `json:"rows"`
	Skipped int  `json:"skipped,omitzero"` // further rows, which have no votes

	Accuracy   float64   `json:"accuracy"`          // for multi-label answers, of the whole set
	AccuracyAt []float64 `json:"accuracy_at"`       // [k-1]: a right label is among the k likeliest
	MRR        float64   `json:"mrr"`               // the mean reciprocal rank of the first right label
	NDCGAt     []float64 `json:"ndcg_at,omitempty"` // [k-1]: NDCG@k, with vote shares as gains
	// CalibrationError is the mean gap between probability and outcome, in 15
	// equal bins: of the likeliest label, or of all for multi-label answers.
	CalibrationError float64 `json:"calibration_error"`

	RMSE         *float64 `json:"rmse,omitempty"`          // ratings: of the predicted label
	ExpectedRMSE *float64 `json:"expected_rmse,omitempty"` // ratings: of the expected rating

	Macro  Retrieval      `json:"macro"`           // over the labels that are right or predicted at least once
	Micro  *Retrieval     `json:"micro,omitempty"` // multi-label answers only
	Labels []LabelMetrics `json:"labels"`
	// Confusion counts rows by right and then predicted label, in the order of
	// Labels. It is nil for multi-label answers.
	Confusion [][]int `json:"confusion,omitempty"`
	// Unknown lists right labels that the model lacks. They count as misses.
	Unknown []string `json:"unknown_labels,omitempty"`
}

// Retrieval holds precision, recall and F1. Where one is undefined it is zero.
type Retrieval struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

// LabelMetrics are the metrics of one label.
type LabelMetrics struct {
	Label string `json:"label"`
	Retrieval
	Support int `json:"support"` // the rows for which it is right
}

const (
	maxRank         = 5 // of AccuracyAt and NDCGAt
	calibrationBins = 15
)

// tally sums up predictions row by row.
type tally struct {
	Metrics
	target    Target
	columns   map[string]int
	ratings   []float64
	outcomes  []outcomes // by label
	gaps      [calibrationBins]float64
	forecasts float64
	squares   [2]float64 // of the errors in the predicted and the expected rating
	scores    []float64
}

type outcomes struct{ hits, predicted, right int }

func (o outcomes) retrieval() Retrieval {
	hits := float64(o.hits)
	return Retrieval{hits / float64(max(o.predicted, 1)), hits / float64(max(o.right, 1)), 2 * hits / float64(max(o.predicted+o.right, 1))}
}

// measure compares predictions with rows, whose target has all their labels.
func measure(target Target, rows Rows, predictions []Prediction) Metrics {
	width := len(target.Labels)
	t := tally{
		Kind: target.Kind, AccuracyAt: make([]float64, min(width, maxRank)),
		target: target, columns: target.columns(), ratings: target.Ratings(),
		outcomes: make([]outcomes, width), scores: make([]float64, width),
	}
	if target.Kind == VoteShares {
		t.NDCGAt = make([]float64, len(t.AccuracyAt))
	}
	if target.Kind != MultiLabel {
		for range width {
			t.Confusion = append(t.Confusion, make([]int, width))
		}
	}
	for _, i := range rows.answered() {
		t.add(rows.Answers[i], &predictions[i])
	}
	t.Skipped = len(rows.Docs) - t.Rows
	return t.means()
}

func (t *tally) add(answer []float32, p *Prediction) {
	t.Rows++
	for column, label := range t.target.Labels {
		t.scores[column] = p.Scores[label]
	}
	guess := t.columns[p.Label]
	t.addRank(answer, p)
	if t.Kind == MultiLabel {
		t.addSet(answer, p)
		return
	}
	right := kernel.Argmax(answer)
	if answer[guess] == answer[right] {
		right = guess
		t.Accuracy++
		t.outcomes[guess].hits++
	}
	t.outcomes[guess].predicted++
	t.outcomes[right].right++
	t.Confusion[right][guess]++
	t.addForecast(t.scores[guess], answer[guess])
	for k, gain := range ndcg(t.scores, answer, len(t.NDCGAt)) {
		t.NDCGAt[k] += gain
	}
	if t.ratings != nil {
		var truth, expected float64
		for column, rating := range t.ratings {
			truth += rating * float64(answer[column])
			expected += rating * t.scores[column]
		}
		for i, rating := range [...]float64{t.ratings[guess], expected} {
			t.squares[i] += (rating - truth) * (rating - truth)
		}
	}
}

// addRank finds the first right label among those that the model scored, with
// the predicted one first even if others equal its score.
func (t *tally) addRank(answer []float32, p *Prediction) {
	most, guess := slices.Max(answer), t.columns[p.Label]
	order := slices.DeleteFunc(descending(t.scores), func(column int) bool {
		_, scored := p.Scores[t.target.Labels[column]]
		return column == guess || !scored
	})
	rank := slices.IndexFunc(slices.Insert(order, 0, guess), func(column int) bool { return answer[column] == most })
	if rank < 0 {
		return
	}
	t.MRR += 1 / float64(rank+1)
	for k := rank; k < len(t.AccuracyAt); k++ {
		t.AccuracyAt[k]++
	}
}

func (t *tally) addSet(answer []float32, p *Prediction) {
	exact := true
	for column, label := range t.target.Labels {
		predicted, right := p.Holds(label), answer[column] > 0
		o := &t.outcomes[column]
		if predicted {
			o.predicted++
		}
		if right {
			o.right++
		}
		if predicted && right {
			o.hits++
		}
		exact = exact && predicted == right
		t.addForecast(t.scores[column], answer[column])
	}
	if exact {
		t.Accuracy++
	}
}

func (t *tally) addForecast(probability float64, outcome float32) {
	bin := max(0, min(int(probability*calibrationBins), calibrationBins-1))
	t.gaps[bin] += probability - float64(outcome)
	t.forecasts++
}

// means turns the sums into metrics.
func (t *tally) means() Metrics {
	rows := float64(t.Rows)
	t.Accuracy /= rows
	t.MRR /= rows
	for _, sums := range [][]float64{t.AccuracyAt, t.NDCGAt} {
		for k := range sums {
			sums[k] /= rows
		}
	}
	for _, gap := range t.gaps {
		t.CalibrationError += math.Abs(gap) / t.forecasts
	}
	if t.ratings != nil {
		t.RMSE, t.ExpectedRMSE = new(math.Sqrt(t.squares[0]/rows)), new(math.Sqrt(t.squares[1]/rows))
	}
	var (
		all  outcomes
		sum  Retrieval
		used float64
	)
	for column, o := range t.outcomes {
		r := o.retrieval()
		t.Labels = append(t.Labels, LabelMetrics{t.target.Labels[column], r, o.right})
		all = outcomes{all.hits + o.hits, all.predicted + o.predicted, all.right + o.right}
		sum = Retrieval{sum.Precision + r.Precision, sum.Recall + r.Recall, sum.F1 + r.F1}
		if o.right > 0 || o.predicted > 0 && t.target.Labels[column] != Abstention {
			used++
		}
	}
	t.Macro = Retrieval{sum.Precision / used, sum.Recall / used, sum.F1 / used}
	if t.Kind == MultiLabel {
		t.Micro = new(all.retrieval())
	}
	return t.Metrics
}
