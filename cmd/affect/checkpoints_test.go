package main

import (
	"encoding/json/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/affect/affect/checkpoint/checkpointtest"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/transformer"
)

const goodAndBad = "text,label\ngood,glad\nso good,glad\nbad,cross\nso bad,cross\n"

func TestAPublishedClassifierPredictsAndTrainsOn(t *testing.T) {
	folder := checkpointtest.Write(t, checkpointtest.Spec{Labels: []string{"glad", "cross"}})
	data, out := tempFile(t, "rows.csv", goodAndBad), filepath.Join(t.TempDir(), "m.affect")
	affect(t, "", "predict", "--model", folder, "--explain", "--format", "jsonl", "so good").expect(t, 0, `"glad":`, `"cross":`, `"tokens":`)
	affect(t, "", "eval", "--model", folder, "--exact", "--data", data).expect(t, 0, "glad", "accuracy")
	affect(t, "", "train", "--from", folder, "--data", data, "--out", out, "--holdout", "0", "--epochs", "1").expect(t, 0, "saved")
	affect(t, "", "predict", "--model", out, "--exact", "good").expect(t, exitUsage, "--exact is for a checkpoint")
}

func TestFineTuning(t *testing.T) {
	folder := checkpointtest.Write(t, checkpointtest.Spec{})
	data, out := tempFile(t, "rows.csv", goodAndBad), filepath.Join(t.TempDir(), "m.affect")
	train := func(flags ...string) result {
		return affect(t, "", append([]string{"train", "--data", data, "--holdout", "0", "--out", out}, flags...)...)
	}
	train("--model", "transformer", "--encoder", folder, "--set", "text.rate=0.003", "--epochs", "60").expect(t, 0, "left out: article, context,", "saved")
	affect(t, "", "eval", "--model", out, "--data", data, "--json").expect(t, 0, `"accuracy":1,`)
	affect(t, "", "embed", "texts", "--model", out, "good").expect(t, 0, `{"vector":[`)

	train("--model", "transformer").expect(t, exitUsage, "--encoder hf:")
	train("--model", folder).expect(t, exitUsage, "--model transformer --encoder")
	train("--model", "textcnn", "--encoder", folder).expect(t, exitUsage, "does not fit textcnn")
	train("--from", out, "--encoder", folder).expect(t, exitUsage, "does not go with it")
	affect(t, "", "predict", "--model", folder, "good").expect(t, exitFailure, "no classifier", "--encoder")
	out = filepath.Join(folder, "model.safetensors")
	train("--model", "transformer", "--encoder", folder).expect(t, exitUsage, "would destroy")
}

func TestEmbedTexts(t *testing.T) {
	folder, docs := checkpointtest.Write(t, checkpointtest.Spec{}), []emotion.Document{{Text: "good"}, {Text: "很好"}}
	embedder, err := transformer.OpenEmbedder(t.Context(), folder, transformer.Options{Exact: true})
	if err != nil {
		t.Fatal(err)
	}
	vectors, _ := embedder.Vectors(t.Context(), docs)
	out := affect(t, "good\n很好\n", "embed", "texts", "--model", folder, "--exact", "--tokens").expect(t, 0).out
	lines := slices.Collect(strings.Lines(out))
	for i, doc := range docs {
		var got struct {
			Vector []float32 `json:"vector"`
			Tokens []int32   `json:"tokens"`
		}
		if err := json.Unmarshal([]byte(lines[i]), &got); err != nil || !slices.Equal(got.Vector, vectors[i]) || !slices.Equal(got.Tokens, embedder.Tokens(doc)) {
			t.Errorf("row %d: %v, %s", i, err, lines[i])
		}
	}
}

func TestAMissingCheckpointIsNamed(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	affect(t, "", "predict", "--model", "hf:some/model", "good").expect(t, exitFailure, "hf:some/model", "not in the cache")
}

func TestTimeLeftCountsOnlyTheStepsThatWereTimed(t *testing.T) {
	m := meter{first: 50, began: time.Now()}
	for later, want := range map[int]string{0: ", about 4m0s left", 100: ", 4m0s left, up to 14m0s in all"} {
		if got := m.timeLeft(emotion.Progress{Done: 60, Total: 100, Later: later}, m.began.Add(time.Minute)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
