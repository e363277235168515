package transformer_test

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/checkpoint/checkpointtest"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/store"
	"github.com/affect/affect/transformer"
)

// The package emotiontest checks the mean of one window, which is the default.
func TestGradientsOfTheFirstTokenAndOfWindows(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	folder := checkpointtest.Write(t, checkpointtest.Spec{Architecture: checkpoint.RoBERTa, Width: 16, Inner: 16, Labels: unsorted})
	if err := emotiontest.TestTextEncoder(transformer.Encoder{Checkpoint: folder, Rate: 0.003, Pool: transformer.PoolHead, Window: 14}); err != nil {
		t.Error(err)
	}
}

// fineTune trains the preset from random weights, which need a high rate.
func fineTune(t *testing.T, folder string, examples []emotion.Example, training emotion.Training, overrides ...string) *emotion.Trained {
	family := must(registry.Preset("transformer", append(overrides, "text.encoder="+folder, "text.rate=0.003", "text.dropout=0")...))
	training.AllRows = true
	return must(family.Fit(t.Context(), examples, training)).(*emotion.Trained)
}

func checkLearned(t *testing.T, model emotion.Model, examples []emotion.Example) {
	t.Helper()
	for _, example := range examples {
		if p := must(model.Predict(t.Context(), example.Document)); p.Label != example.Label {
			t.Errorf("%+v is judged %v", example, p)
		}
	}
}

var aspects = []emotion.Example{
	{Text: "a b", Aspect: "x", Label: "yes"}, {Text: "a b", Aspect: "y", Label: "no"},
	{Text: "c d", Aspect: "x", Label: "no"}, {Text: "c d", Aspect: "y", Label: "yes"},
}

func TestFineTuningLearnsAspectsAndTheFileStandsAlone(t *testing.T) {
	for precision, element := range map[string]any{"int8": []uint8{}, "float32": []uint16{}} {
		folder := checkpointtest.Write(t, checkpointtest.Spec{})
		model := fineTune(t, folder, aspects, emotion.Training{Epochs: 200}, "precision="+precision)
		var file bytes.Buffer
		if err := errors.Join(registry.Save(&file, model), os.RemoveAll(folder)); err != nil {
			t.Fatal(err)
		}
		if bytes.Contains(file.Bytes(), []byte(folder)) {
			t.Error("the file names the folder")
		}
		loaded := must(registry.Load(&file))
		checkLearned(t, loaded, aspects)
		for name, tensor := range tensors(loaded) {
			if strings.HasSuffix(name, "qkv.weight") && reflect.TypeOf(tensor.Data) != reflect.TypeOf(element) {
				t.Errorf("at %s, %s is a %T", precision, name, tensor.Data)
			}
		}

		more := append([]emotion.Example{{Text: "e f", Label: "yes"}, {Text: "g h", Label: "no"}}, aspects...)
		further := fineTune(t, "gone", more, emotion.Training{Epochs: 100, From: loaded})
		checkLearned(t, loaded, aspects)
		if reflect.DeepEqual(tensors(further)[firstWeights], tensors(loaded)[firstWeights]) {
			t.Errorf("at %s, going on from the file changes nothing", precision)
		}
	}
}

func TestAnAspectCountsOnlyOnceTheModelHasLearnedSome(t *testing.T) {
	plain := []emotion.Example{{Text: "a b", Label: "yes"}, {Text: "c d", Label: "no"}}
	model := fineTune(t, checkpointtest.Write(t, checkpointtest.Spec{Architecture: checkpoint.RoBERTa}), plain, emotion.Training{Epochs: 2})
	counts := func(aspect string) bool {
		docs := []emotion.Document{{Text: "a b"}, {Text: "a b", Aspect: aspect}}
		both := must(model.PredictBatch(t.Context(), docs))
		if alone := must(model.Predict(t.Context(), docs[1])); !reflect.DeepEqual(alone, both[1]) {
			t.Errorf("with the aspect %q: %v alone, and %v in a batch", aspect, alone, both[1])
		}
		return !reflect.DeepEqual(both[0], both[1])
	}
	if counts("x") {
		t.Error("a model that learned no aspect reads one")
	}
	if model = fineTune(t, "", aspects, emotion.Training{Epochs: 2, From: model}); !counts("x") || counts(" ") {
		t.Errorf("an aspect counts: %v; a blank one: %v", counts("x"), counts(" "))
	}
}

const firstWeights = "scorer.text.encoder.layer.0.attention.qkv.weight"

func tensors(model emotion.Model) map[string]store.Tensor {
	entries := map[string]store.Tensor{}
	must(0, model.(*emotion.Trained).Save(store.Of(entries)))
	return entries
}

func TestFineTuningReadsTheLastWindowAndTheSideSources(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	filler := strings.Repeat("a ", 30)
	examples := []emotion.Example{
		{Text: filler + "x", Label: "yes"}, {Text: filler + "y", Label: "no"},
		{Text: "b", Votes: map[string]float64{"joy": 3}, Label: "yes"}, {Text: "b", Votes: map[string]float64{"anger": 2}, Label: "no"},
	}
	model := fineTune(t, checkpointtest.Write(t, checkpointtest.Spec{Window: 12}), examples, emotion.Training{Epochs: 150}, "optimizer.rate=0.01")
	checkLearned(t, model, examples)
}

func TestAFrozenEncoderStaysAsPublished(t *testing.T) {
	folder := checkpointtest.Write(t, checkpointtest.Spec{Labels: unsorted})
	examples := []emotion.Example{{Text: "a a a", Label: "yes"}, {Text: "b b b", Label: "no"}}
	model := fineTune(t, folder, examples, emotion.Training{Epochs: 100}, "optimizer.rate=0.01", "optimizer.groups=[{name: text, frozen: true}]")
	checkLearned(t, model, examples)
	published := tensors(must(transformer.OpenClassifier(t.Context(), folder, transformer.Options{})))[firstWeights]
	if published.Data == nil || !reflect.DeepEqual(tensors(model)[firstWeights], published) {
		t.Error("its weights have changed")
	}
}

func TestEncoderErrors(t *testing.T) {
	if _, err := must(registry.Preset("transformer")).Fit(t.Context(), aspects, emotion.Training{}); !errors.Is(err, transformer.ErrNoCheckpoint) {
		t.Errorf("with no checkpoint: %v", err)
	}
	family := must(registry.Preset("transformer", "text.pool=head", "text.encoder="+checkpointtest.Write(t, checkpointtest.Spec{})))
	if _, err := family.Fit(t.Context(), aspects, emotion.Training{}); err == nil || !strings.Contains(err.Error(), "no head") {
		t.Errorf("with no head: %v", err)
	}
}

func TestFrozenLowerLayersChangeNothingAboveThem(t *testing.T) {
	folder := checkpointtest.Write(t, checkpointtest.Spec{})
	// The second run's lower layers pass gradients down, but learn too slowly to move.
	var scores [2]float64
	for i, how := range []string{"frozen: true", "rate: 0.000001"} {
		groups := "optimizer.groups=[{name: text.embeddings, " + how + "}, {name: text.encoder.layer.0, " + how + "}]"
		model := fineTune(t, folder, aspects[:2], emotion.Training{Epochs: 30}, groups, "optimizer.clip=1000", "optimizer.precision=float32", "precision=float32")
		scores[i] = must(model.Predict(t.Context(), aspects[0].Document)).Scores["yes"]
	}
	if difference := scores[0] - scores[1]; max(difference, -difference) > 0.01 || scores[0] < 0.6 {
		t.Errorf("the scores are %v", scores)
	}
}
