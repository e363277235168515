package auto

import (
	"bytes"
	"strings"
	"testing"

	"github.com/affect/affect/blend"
	"github.com/affect/affect/checkpoint/checkpointtest"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/registry"
)

func TestRowsAndBudgetChooseHowTheEncoderLearns(t *testing.T) {
	folder := checkpointtest.Write(t, checkpointtest.Spec{})
	for _, c := range []struct {
		rows, epochs int
		budget       float64
		how          string
	}{
		{5000, 0, 0, "fine-tuned"}, {5000, 0, 0.0001, "frozen"}, {60, 0, 0, "frozen"}, {5000, 1, 0.1, "fine-tuned"}, {5000, 1000, 0.1, "frozen"},
		{300, 0, 0.0004, "fine-tuned"}, // for fewer steps than usual
	} {
		said := ""
		task, err := emotion.NewTask(rows(c.rows, english, nil), emotion.Training{AllRows: true, Epochs: c.epochs, Notice: func(s string) { said += s + "\n" }})
		if err != nil {
			t.Fatal(err)
		}
		b, err := Learner{Encoder: folder, Budget: c.budget}.Plan(t.Context(), task)
		if err != nil {
			t.Fatal(err)
		}
		optimizer := b.Members[1].(emotion.Network).Optimizer
		frozen, shortened := len(optimizer.Groups) > 0, optimizer.Steps == 1
		if !b.Cascade || shortened != (c.rows == 300) || frozen != (c.how == "frozen") || !strings.Contains(said, c.how+", which takes about") {
			t.Errorf("%+v: planned\n%s", c, said)
		}
	}
}

func TestFewRowsCrossValidateEveryMemberUnlessRowsAreHeldOut(t *testing.T) {
	l := Learner{Encoder: checkpointtest.Write(t, checkpointtest.Spec{})}
	for _, holdout := range []float64{0, 0.3} {
		task, err := emotion.NewTask(emotiontest.Examples(), emotion.Training{Holdout: holdout})
		if err != nil {
			t.Fatal(err)
		}
		b, err := l.Plan(t.Context(), task)
		if err != nil {
			t.Fatal(err)
		}
		_, nested := b.Members[0].(blend.Blend)
		encoder := b.Members[len(b.Members)-1].(emotion.Network)
		if crossed := holdout == 0; crossed != (b.Folds > 0) || crossed == nested || encoder.Text == nil {
			t.Errorf("with a holdout of %v, the plan is %+v", holdout, b)
		}
	}
}

func TestABlendWithAnEncoderTrainsAndLoads(t *testing.T) {
	examples := emotiontest.Examples()
	folder := checkpointtest.Write(t, checkpointtest.Spec{})
	model, err := Learner{Encoder: folder}.Fit(t.Context(), examples, emotion.Training{AllRows: true})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := registry.Save(&file, model); err != nil || !bytes.Contains(file.Bytes(), []byte("type: transformer")) {
		t.Fatalf("the file has no transformer: %v", err)
	}
	if bytes.Contains(file.Bytes(), []byte(folder)) {
		t.Error("the file names the folder")
	}
	if model, err = registry.Load(&file); err != nil {
		t.Fatal(err)
	}
	if metrics, err := emotion.Evaluate(t.Context(), model, examples); err != nil || metrics.Accuracy < 0.9 {
		t.Errorf("accuracy %v, %v", metrics.Accuracy, err)
	}
}

func TestAMissingEncoderIsReportedBeforeTraining(t *testing.T) {
	training := emotion.Training{Progress: func(p emotion.Progress) { t.Errorf("%s began", p.Stage) }}
	if _, err := (Learner{Encoder: "nowhere"}).Fit(t.Context(), emotiontest.Examples(), training); err == nil || !strings.Contains(err.Error(), "nowhere") {
		t.Error(err)
	}
}

func TestAnEncoderDoesNotReadATextThatIsLeftOut(t *testing.T) {
	l := Learner{Encoder: checkpointtest.Write(t, checkpointtest.Spec{}), Fields: []string{"user"}}
	if _, err := l.Fit(t.Context(), emotiontest.Examples(), emotion.Training{}); err == nil || !strings.Contains(err.Error(), "fields leaves out") {
		t.Error(err)
	}
}
