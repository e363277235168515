package emotion

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// scored reads examples written "logits:label,label".
func scored(rows ...string) (examples []Example) {
	for _, row := range rows {
		text, label, _ := strings.Cut(row, ":")
		e := Example{Text: text, Label: label}
		if strings.Contains(label, ",") {
			e.Label, e.Labels = "", strings.Split(label, ",")
		}
		examples = append(examples, e)
	}
	return examples
}

func TestSingleLabelMetrics(t *testing.T) {
	model := fitted(labelled("1", "2", "4", "9"), Training{})
	m := must(Evaluate(t.Context(), model, scored("90 50 0 -9:1", "90 50 0 -9:2", "0 90 50 -9:2", "50 90 0 -9:4")))
	near(t, "accuracy", m.Accuracy, 0.5, 0)
	near(t, "MRR", m.MRR, (1+1./2+1+1./3)/4, 1e-9)
	near(t, "RMSE", *m.RMSE, math.Sqrt(5./4), 1e-9)
	near(t, "expected RMSE", *m.ExpectedRMSE, math.Sqrt(5./4), 1e-9)
	near(t, "calibration error", m.CalibrationError, 0.5, 1e-9)
	near(t, "macro precision", m.Macro.Precision, (0.5+0.5+0)/3, 1e-9) // 9 never occurs
	near(t, "macro recall", m.Macro.Recall, (1+0.5+0)/3, 1e-9)
	near(t, "macro F1", m.Macro.F1, (2./3+0.5+0)/3, 1e-9)
	if got := fmt.Sprint(m.AccuracyAt, m.Confusion); got != "[0.5 0.75 1 1] [[1 0 0 0] [1 1 0 0] [0 1 0 0] [0 0 0 0]]" {
		t.Errorf("accuracy@k and confusion are %s", got)
	}
}

func TestMultiLabelMetrics(t *testing.T) {
	model := fitted(scored(":a,b,c"), Training{})
	m := must(Evaluate(t.Context(), model, scored("2 1 -1:a,b", "2 -1 1:a", "1 -1 -2:b,c")))
	near(t, "accuracy", m.Accuracy, 1./3, 1e-9)
	near(t, "micro F1", m.Micro.F1, 0.6, 1e-9)
	near(t, "macro F1", m.Macro.F1, (0.8+2./3+0)/3, 1e-9)
	near(t, "MRR", m.MRR, 2.5/3, 1e-9)
}

func TestVoteMetrics(t *testing.T) {
	examples := []Example{
		voted("3 2 1", map[string]float64{"a": 1, "b": 3}),
		voted("0 5 5", map[string]float64{"a": 4, "b": 4, "c": 2}), // ties on both sides
		voted("1 2 3", nil),
	}
	m := must(Evaluate(t.Context(), fitted(examples, Training{}), examples))
	second := 1 / math.Log2(3)
	near(t, "NDCG@1", m.NDCGAt[0], (1./3+3./4)/2, 1e-6)
	near(t, "NDCG@2", m.NDCGAt[1], ((1+3*second)/(3+second)+3./4)/2, 1e-6)
	if m.Accuracy != 0.5 || m.Rows != 2 || m.Skipped != 1 {
		t.Errorf("got %+v", m)
	}
}

func TestLabelsThatTheModelLacks(t *testing.T) {
	model := fitted(labelled("a", "b"), Training{})
	m := must(Evaluate(t.Context(), model, scored("1 0:a", "1 0:c")))
	if m.Accuracy != 0.5 || m.MRR != 0.5 || m.AccuracyAt[2] != 0.5 || !slices.Equal(m.Unknown, []string{"c"}) {
		t.Errorf("got %+v", m)
	}
	if _, err := Evaluate(t.Context(), model, labelled("x", "y")); err == nil {
		t.Error("a model was measured on labels that it shares none of")
	}
}

func TestCrossValidate(t *testing.T) {
	examples := simulate(SingleLabel, 500, 1)
	for i := range examples {
		examples[i].Article = fmt.Sprint(i % 50)
	}
	unseen := map[string]int{}
	family := echo{func(_ context.Context, task *Task) (Scorer, error) {
		for _, e := range examples[:50] {
			if !slices.ContainsFunc(task.Train.Docs, func(d Document) bool { return d.Article == e.Article }) {
				unseen[e.Article]++
			}
		}
		return echo{}, nil
	}}
	cv := must(CrossValidate(t.Context(), family, examples, 5, Training{AllRows: true}))
	for _, e := range examples[:50] {
		near(t, "folds without article "+e.Article, float64(unseen[e.Article]), 1, 0)
	}
	for _, fold := range cv.Folds {
		near(t, "rows in a fold", float64(fold.Rows), 100, 20)
	}
	near(t, "accuracy", cv.Accuracy, must(Evaluate(t.Context(), fitted(examples, Training{}), examples)).Accuracy, 0)

	examples[321].Text = "refuse"
	if _, err := CrossValidate(t.Context(), echo{}, examples, 5, Training{AllRows: true}); indexOf(err) != 321 {
		t.Errorf("got %v", err)
	}
	if _, err := CrossValidate(t.Context(), echo{}, examples, 5, Training{Dev: labelled("a", "new")}); !errors.As(err, new(*DevError)) || indexOf(err) != 1 {
		t.Errorf("got %v", err)
	}
}

func TestEveryFoldGetsARow(t *testing.T) {
	for _, examples := range [][]Example{labelled("a", "b", "c", "d", "e"), repeated(3, "a", "b", "c", "a")} {
		for folds := range len(examples) + 2 {
			cv, err := CrossValidate(t.Context(), echo{}, examples, folds, Training{})
			if (err == nil) != (folds >= 2 && folds <= len(examples)) || slices.ContainsFunc(cv.Folds, func(m Metrics) bool { return m.Rows == 0 }) {
				t.Errorf("%d folds of %d rows: %v, %+v", folds, len(examples), err, cv.Folds)
			}
		}
	}
}
