package blend_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/affect/affect/blend"
	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/encoders"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize"
)

// gauge is a family whose logit for "yes" is a column of Extra times Scale.
type gauge struct {
	Column string                    `yaml:"column"`
	Scale  float64                   `yaml:"scale" default:"1"`
	Before func(*emotion.Task) error `yaml:"-"`
}

func (g gauge) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return emotion.Fit(ctx, g, examples, t)
}

func (g gauge) Train(_ context.Context, task *emotion.Task) (emotion.Scorer, error) {
	if g.Before != nil {
		if err := g.Before(task); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g gauge) Score(docs []emotion.Document, logits []float32) error {
	for i := range docs {
		x, _ := strconv.ParseFloat(docs[i].Extra[g.Column], 64)
		logits[2*i+1] = float32(g.Scale * x)
	}
	return nil
}

func (g gauge) Restore(store.Store, emotion.Target) (emotion.Scorer, error) { return g, nil }
func (g gauge) Family() emotion.Family                                      { return g }
func (gauge) Save(store.Store) error                                        { return nil }

// readings returns rows whose log-odds of "yes" are 2a + b. Column c is noise.
func readings(kind emotion.Kind, n int) []emotion.Example {
	r := rand.New(rand.NewPCG(1, 2))
	examples := make([]emotion.Example, n)
	for i := range examples {
		a, b, c, e := r.NormFloat64(), r.NormFloat64(), r.NormFloat64(), &examples[i]
		e.Text, e.Extra = fmt.Sprint("row ", i), map[string]string{"a": fmt.Sprint(a), "b": fmt.Sprint(b), "c": fmt.Sprint(c)}
		chance, label := 1/(1+math.Exp(-2*a-b)), "no"
		if r.Float64() < chance {
			label = "yes"
		}
		switch kind {
		case emotion.SingleLabel:
			e.Label = label
		case emotion.MultiLabel:
			e.Labels = []string{"no", label}
		case emotion.VoteShares:
			e.Votes = map[string]float64{"no": 1 - chance, "yes": chance}
		}
	}
	return examples
}

func fit(t *testing.T, b blend.Blend, examples []emotion.Example, training emotion.Training) *emotion.Trained {
	t.Helper()
	model, err := b.Fit(t.Context(), examples, training)
	if err != nil {
		t.Fatal(err)
	}
	return model.(*emotion.Trained)
}

// wantWeights reads off a blend of gauges what it makes of the columns a, b and c.
func wantWeights(t *testing.T, model emotion.Model, tolerance float64, want ...float64) {
	t.Helper()
	for i, column := range []string{"a", "b", "c"} {
		logits := make([]float32, 4)
		err := model.(*emotion.Trained).Scorer().Score([]emotion.Document{{}, {Extra: map[string]string{column: "1"}}}, logits)
		if got := float64(logits[3] - logits[1]); err != nil || math.Abs(got-want[i]) > tolerance {
			t.Errorf("column %s weighs %.3f, want %.3f (%v)", column, got, want[i], err)
		}
	}
}

func gauges(columns ...string) (members []emotion.Family) {
	for _, column := range columns {
		members = append(members, gauge{Column: column})
	}
	return members
}

func TestWeightsFindTheTruthAndDropNoise(t *testing.T) {
	for _, kind := range []emotion.Kind{emotion.SingleLabel, emotion.MultiLabel, emotion.VoteShares} {
		t.Run(string(kind), func(t *testing.T) {
			var log string
			training := emotion.Training{Holdout: 0.9, Notice: func(s string) { log += s + "\n" }}
			model := fit(t, blend.Blend{Members: gauges("a", "c", "b")}, readings(kind, 8000), training)
			wantWeights(t, model, 0.15, 2, 1, 0)
			if kept := model.Scorer().Family().(blend.Blend).Members; len(kept) != 2 || !strings.Contains(log, "member 2 (gauge) does not help") {
				t.Errorf("kept %v, and said:\n%s", kept, log)
			}
		})
	}
}

func TestWithoutValidationWeightsAreEqual(t *testing.T) {
	model := fit(t, blend.Blend{Members: gauges("a", "b", "c")}, readings(emotion.SingleLabel, 100), emotion.Training{AllRows: true})
	wantWeights(t, model, 1e-6, 1./3, 1./3, 1./3)
}

func TestALoudMemberDoesNotDrownAQuietOne(t *testing.T) {
	b := blend.Blend{Members: []emotion.Family{gauge{Column: "a", Scale: 0.5}, gauge{Column: "b", Scale: 20}}}
	wantWeights(t, fit(t, b, readings(emotion.SingleLabel, 1000), emotion.Training{Holdout: 0.5}), 0.45, 2, 1, 0)
}

func TestShiftsCorrectTheBaseRates(t *testing.T) {
	examples := readings(emotion.SingleLabel, 2000)
	for i := range examples {
		examples[i].Label = []string{"yes", "no", "no", "no", "no"}[i%5]
	}
	model := fit(t, blend.Blend{Members: gauges("a")}, examples, emotion.Training{Holdout: 0.5})
	if p, err := model.Predict(t.Context(), emotion.Document{}); err != nil || math.Abs(p.Scores["yes"]-0.2) > 0.03 {
		t.Errorf("predicted %v, %v", p.Scores, err)
	}
}

func TestOneMemberStaysEvenIfAllMislead(t *testing.T) {
	b := blend.Blend{Members: []emotion.Family{gauge{Column: "a", Scale: -1}, gauge{Column: "b", Scale: -1}}}
	model, state := fit(t, b, readings(emotion.SingleLabel, 4000), emotion.Training{}), store.New()
	if err := model.Save(state); err != nil {
		t.Fatal(err)
	}
	if _, err := emotion.Restore(model.Scorer().Family(), state); err != nil {
		t.Error(err)
	}
}

func TestRefitLearnsHeldOutRowsButNotDev(t *testing.T) {
	var sizes []int
	b := blend.Blend{Refit: true, Members: []emotion.Family{gauge{Column: "a", Before: func(task *emotion.Task) error {
		sizes = append(sizes, len(task.Train.Docs), len(task.Validation.Docs))
		return nil
	}}}}
	examples := readings(emotion.SingleLabel, 200)
	fit(t, b, examples, emotion.Training{Holdout: 0.5})
	fit(t, b, examples[:150], emotion.Training{Dev: examples[150:]})
	if want := []int{100, 100, 200, 0, 150, 50}; !slices.Equal(sizes, want) {
		t.Errorf("trained and validated on %v rows, want %v", sizes, want)
	}
}

func TestRefitDoesNotFlatterTheCalibration(t *testing.T) {
	examples := readings(emotion.SingleLabel, 1200) // the text tells nothing, but can be learned by heart
	inner := blend.Blend{Refit: true, Members: []emotion.Family{linear.NGram{MinCount: 1, Cost: 100}}}
	for _, b := range []blend.Blend{inner, {Members: []emotion.Family{inner}}} {
		p, err := fit(t, b, examples, emotion.Training{Holdout: 0.5}).Predict(t.Context(), examples[0].Document)
		if err != nil || p.Scores[p.Label] > 0.8 {
			t.Errorf("predicted %v, %v", p.Scores, err)
		}
	}
}

func TestGoingOnKeepsMembersAndWeights(t *testing.T) {
	examples := readings(emotion.SingleLabel, 8000)
	first := fit(t, blend.Blend{Members: gauges("a", "b")}, examples, emotion.Training{Holdout: 0.9})
	starts := []string{}
	noteStart := func(task *emotion.Task) error {
		starts = append(starts, task.Start.(gauge).Column)
		return nil
	}
	b := blend.Blend{Members: []emotion.Family{gauge{Column: "a", Before: noteStart}, gauge{Column: "b", Before: noteStart}}}
	wantWeights(t, fit(t, b, examples[:10], emotion.Training{From: first}), 0.15, 2, 1, 0)
	if !slices.Equal(starts, []string{"a", "b"}) {
		t.Errorf("the members started from %v", starts)
	}
	b.Members[1] = linear.NGram{}
	if _, err := b.Fit(t.Context(), examples, emotion.Training{From: first}); err == nil {
		t.Error("an n-gram model went on from a gauge")
	}
}

func TestCancellationKeepsTheBestSoFar(t *testing.T) {
	examples := readings(emotion.SingleLabel, 100)
	interrupt := func(place int, training emotion.Training) emotion.Model {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		b := blend.Blend{Refit: true, Members: gauges("a", "b", "c")}
		b.Members[place] = gauge{Before: func(*emotion.Task) error { cancel(); return ctx.Err() }}
		model, err := b.Fit(ctx, examples, training)
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		return model
	}
	training := emotion.Training{AllRows: true}
	if model := interrupt(0, training); model != nil {
		t.Error("there is a model before any member is trained")
	}
	wantWeights(t, interrupt(2, training), 1e-6, 0.5, 0.5, 0)
	training.From = fit(t, blend.Blend{Members: gauges("a", "b", "c")}, examples, training)
	wantWeights(t, interrupt(1, training), 1e-6, 1./3, 1./3, 1./3)
}

func TestAFailingMemberIsNamed(t *testing.T) {
	broken := errors.New("broken")
	b := blend.Blend{Members: append(gauges("a"), gauge{Before: func(*emotion.Task) error { return broken }})}
	model, err := b.Fit(t.Context(), readings(emotion.SingleLabel, 100), emotion.Training{})
	if model != nil || !errors.Is(err, broken) || !strings.Contains(err.Error(), "member 2") {
		t.Errorf("got %v, %v", model, err)
	}
}

func TestRestoreChecksTheWeights(t *testing.T) {
	target := emotion.Target{Kind: emotion.SingleLabel, Labels: []string{"no", "yes"}}
	for _, weights := range [][]float32{{1}, {1, 1, 1}, {1, 0}, {-1, 1}, {1, 1e30}, {1, float32(math.NaN())}} {
		state := store.New()
		state.Put("weights", weights)
		state.Put("shifts", []float32{0, 0})
		if _, err := (blend.Blend{Members: gauges("a", "b")}).Restore(state, target); err == nil {
			t.Errorf("accepted the weights %v", weights)
		}
	}
}

func realMembers() []emotion.Family {
	return []emotion.Family{
		linear.NGram{Tokenizer: tokenize.Whitespace{}},
		emotion.Network{
			Tokenizer: tokenize.Unicode{}, Words: embeddings.Table{Dim: 8, Start: "random"}, Sentence: encoders.GRU{Units: 8},
			Sources: []emotion.SideSource{fusion.Votes{}}, Classifier: fusion.Softmax{},
		},
	}
}

func TestConformance(t *testing.T) {
	if err := emotiontest.TestFamily(blend.Blend{Members: realMembers(), Refit: true}); err != nil {
		t.Error(err)
	}
}

func TestRefitLeavesTheSpecAlone(t *testing.T) {
	model := fit(t, blend.Blend{Members: realMembers()[1:], Refit: true}, emotiontest.Examples(), emotion.Training{Epochs: 1})
	if network := model.Scorer().Family().(blend.Blend).Members[0].(emotion.Network); network.Optimizer.Rate != 0.002 {
		t.Errorf("the saved rate is %v", network.Optimizer.Rate)
	}
}

func TestEvidenceSumsMembersThatCutDifferently(t *testing.T) {
	examples, training := emotiontest.Examples(), emotion.Training{AllRows: true, Epochs: 20}
	doc := examples[1].Document
	doc.Text = "高兴 good! 房间很好"
	totals := func(model emotion.Model) (e emotion.Evidence, sums [3]float64) {
		e, err := model.(*emotion.Trained).Scorer().(emotion.EvidenceScorer).Evidence(doc, 1)
		if err != nil {
			t.Fatal(err)
		}
		for i, spans := range [][]emotion.Span{e.Tokens, e.Sentences} {
			for _, span := range spans {
				sums[i] += span.Weight
			}
		}
		for _, source := range e.Sources {
			if source.Source == "votes" {
				sums[2] += source.Weight
			}
		}
		return e, sums
	}
	evidence, got := totals(fit(t, blend.Blend{Members: realMembers()}, examples, training))
	for _, member := range realMembers() {
		model, err := member.Fit(t.Context(), examples, training)
		if err != nil {
			t.Fatal(err)
		}
		_, own := totals(model)
		for i := range own {
			got[i] -= own[i] / 2
		}
		training.Seed++
	}
	if len(evidence.Tokens) != 8 || max(slices.Max(got[:]), -slices.Min(got[:])) > 1e-6 {
		t.Errorf("%d tokens; tokens, sentences and votes differ from the members' mean by %v", len(evidence.Tokens), got)
	}
}

func TestMembersWithoutEvidenceOrVectors(t *testing.T) {
	examples := readings(emotion.SingleLabel, 10)
	model := fit(t, blend.Blend{Members: gauges("a")}, examples, emotion.Training{})
	doc := emotion.Document{Extra: map[string]string{"a": "3"}}
	if _, err := model.Explain(t.Context(), doc); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("Explain: %v", err)
	}
	if vectors, err := model.Vectors(t.Context(), []emotion.Document{doc}); err != nil || !slices.Equal(vectors[0], []float32{0, 3}) {
		t.Errorf("Vectors: %v, %v", vectors, err)
	}
}
