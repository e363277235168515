package distill_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/checkpoint/checkpointtest"
	"github.com/affect/affect/distill"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/pretrained"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/transformer"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var cues = map[string][]string{
	"yes": strings.Fields("fine lovely superb neat grand splendid"),
	"no":  strings.Fields("dire awful lousy poor grim dismal"),
}

// rows puts the cues from first to last into texts.
func rows(first, last int) (examples []emotion.Example) {
	for _, label := range []string{"no", "yes"} {
		for _, cue := range cues[label][first:last] {
			for _, frame := range []string{"%", "a % room", "the film was %", "% food", "so %", "it is % here"} {
				examples = append(examples, emotion.Example{Text: strings.Replace(frame, "%", cue, 1), Label: label})
			}
		}
	}
	return examples
}

func texts(examples []emotion.Example) func(yield func(string, error) bool) {
	return func(yield func(string, error) bool) {
		for _, e := range examples {
			if !yield(e.Text, nil) {
				return
			}
		}
	}
}

func teacherOf(t *testing.T, preset string, examples []emotion.Example, overrides ...string) emotion.Model {
	return must(must(registry.Preset(preset, overrides...)).Fit(t.Context(), examples, emotion.Training{AllRows: true}))
}

func TestAStudentKnowsWordsThatItsTextsLack(t *testing.T) {
	folder := checkpointtest.Write(t, checkpointtest.Spec{Words: slices.Concat(cues["yes"], cues["no"])})
	for name, teacher := range map[string]emotion.Model{
		"a word network": teacherOf(t, "student", rows(0, 6), "words.start=random"),
		"a transformer":  teacherOf(t, "transformer", rows(0, 6), "text.encoder="+folder, "text.rate=0.003", "text.dropout=0"),
	} {
		student := must(distill.Fit(t.Context(), teacher, nil, emotion.Training{Unlabeled: texts(rows(0, 3)), AllRows: true, Epochs: 60}))
		var file bytes.Buffer
		if err := registry.Save(&file, student); err != nil {
			t.Fatal(err)
		}
		if m := must(emotion.Evaluate(t.Context(), must(registry.Load(&file)), rows(3, 6))); m.Accuracy < 0.95 {
			t.Errorf("taught by %s, it scores %.2f on unseen words", name, m.Accuracy)
		}
	}
}

// fixed is a teacher that finds every text "yes" by 0.8.
type fixed struct{ emotion.Model }

func (fixed) Labels() []string { return []string{"never", "no", "yes"} }

func (fixed) PredictBatch(_ context.Context, docs []emotion.Document) (all []emotion.Prediction, _ error) {
	for range docs {
		all = append(all, emotion.Prediction{Label: "yes", Scores: map[string]float64{"never": 0, "no": 0.2, "yes": 0.8}})
	}
	return all, nil
}

func TestALabelCountsAsMuchAsTheTeacher(t *testing.T) {
	examples := []emotion.Example{{Text: "labelled", Label: "no"}, {Text: "blank"}}
	student := must(distill.Fit(t.Context(), fixed{}, examples, emotion.Training{AllRows: true, Epochs: 400}))
	if !slices.Equal(student.Labels(), fixed{}.Labels()) || examples[1].Label != "" {
		t.Errorf("the student's labels are %q, and the examples are now %v", student.Labels(), examples)
	}
	for text, want := range map[string]float64{"labelled": 0.4, "blank": 0.8} {
		if got := must(student.Predict(t.Context(), emotion.Document{Text: text})).Scores["yes"]; math.Abs(got-want) > 0.05 {
			t.Errorf("%q is yes by %.2f, want %.1f", text, got, want)
		}
	}
}

func TestTheStudentGivesTheTeachersKindOfAnswer(t *testing.T) {
	for kind, edit := range map[emotion.Kind]func(*emotion.Example){
		emotion.MultiLabel: func(e *emotion.Example) { e.Label, e.Labels = "", []string{e.Label} },
		emotion.VoteShares: func(e *emotion.Example) { e.Label = "" },
	} {
		examples := emotiontest.Examples()
		for i := range examples {
			edit(&examples[i])
		}
		teacher := teacherOf(t, "ngram", examples).(*emotion.Trained)
		learner := distill.Learner{Teacher: teacher, Student: must(registry.Preset("ngram"))}
		student := must(learner.Fit(t.Context(), examples[:30], emotion.Training{Unlabeled: texts(examples)})).(*emotion.Trained)
		if got := student.Target(); got.Kind != kind || !slices.Equal(got.Labels, teacher.Labels()) {
			t.Errorf("a %s teacher has the student %v", kind, got)
		}
	}
}

func TestAPublishedClassifierTeaches(t *testing.T) {
	teacher := must(transformer.OpenClassifier(t.Context(), checkpointtest.Write(t, checkpointtest.Spec{Labels: []string{"b", "a"}}), transformer.Options{}))
	student := must(distill.Fit(t.Context(), teacher, nil, emotion.Training{Unlabeled: texts(rows(0, 6)), AllRows: true, Epochs: 100}))
	for _, e := range rows(0, 6) {
		want, got := must(teacher.Predict(t.Context(), e.Document)), must(student.Predict(t.Context(), e.Document))
		if math.Abs(want.Scores["a"]-got.Scores["a"]) > 0.1 {
			t.Errorf("%q: the teacher says %v and the student %v", e.Text, want.Scores, got.Scores)
		}
	}
}

func TestAReadyPairTeachesItsWordsAndNoOtherLanguage(t *testing.T) {
	student := must(distill.Fit(t.Context(), pretrained.Polarity{}, nil, emotion.Training{Unlabeled: texts(rows(0, 6)), AllRows: true}))
	if p := must(student.Predict(t.Context(), emotion.Document{Text: "the film was wonderful"})); p.Label != "positive" {
		t.Errorf("an unseen word is judged %v", p)
	}
	if _, err := distill.Fit(t.Context(), pretrained.Polarity{}, []emotion.Example{{Text: "отель ужасный"}}, emotion.Training{}); err == nil || !strings.Contains(err.Error(), "language") {
		t.Errorf("in Russian, the error is %v", err)
	}
}

// picky is a student that refuses the last row that it is given.
type picky struct{ linear.NGram }

func (picky) Fit(_ context.Context, examples []emotion.Example, _ emotion.Training) (emotion.Model, error) {
	return nil, &emotion.DocumentError{Index: len(examples) - 1, Err: errors.New("not this one")}
}

func TestAnErrorCountsTheRowsThatWereLeftOut(t *testing.T) {
	l := distill.Learner{Teacher: pretrained.Polarity{}, Student: picky{}}
	_, err := l.Fit(t.Context(), []emotion.Example{{Text: "отель ужасный"}, {Text: "a fine hotel"}}, emotion.Training{})
	if bad, ok := errors.AsType[*emotion.DocumentError](err); !ok || bad.Index != 1 {
		t.Errorf("the error is %v", err)
	}
}

func TestErrors(t *testing.T) {
	for want, examples := range map[string][]emotion.Example{
		"no texts": nil,
		`document 1: label "maybe" is not one of the teacher's`: {{Text: "a"}, {Text: "b", Label: "maybe"}},
		"document 0: it has several labels":                     {{Text: "a", Labels: []string{"yes", "no"}}},
	} {
		if _, err := distill.Fit(t.Context(), fixed{}, examples, emotion.Training{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := distill.Fit(ctx, teacherOf(t, "ngram", rows(0, 6)), rows(0, 6), emotion.Training{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled, it returns %v", err)
	}
}
