package main

import (
	"encoding/json/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
)

const (
	englishSample = "../../examples/data/en-reviews.csv"
	chineseSample = "../../examples/data/zh-reviews.csv"
	newsSample    = "../../examples/data/news-comments.jsonl"
)

// expect checks the exit status, and that the texts are among what was written.
func (r result) expect(t *testing.T, status int, texts ...string) result {
	t.Helper()
	if r.status != status {
		t.Fatalf("exit status %d, want %d\n%s%s", r.status, status, r.out, r.log)
	}
	for _, text := range texts {
		if !strings.Contains(r.out+r.log, text) {
			t.Errorf("no %q in:\n%s%s", text, r.out, r.log)
		}
	}
	return r
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func trainCounts(t *testing.T, data string, flags ...string) (model string, r result) {
	t.Helper()
	model = filepath.Join(t.TempDir(), "m.affect")
	args := append([]string{"train"}, flags...)
	for flag, value := range map[string]string{"--model": "test-counts", "--data": data, "--out": model} {
		if !slices.Contains(flags, flag) {
			args = append(args, flag, value)
		}
	}
	return model, affect(t, "", args...)
}

func countsModel(t *testing.T, data string) string {
	t.Helper()
	model, r := trainCounts(t, data)
	if r.expect(t, 0, "saved "+model); r.out != "" {
		t.Errorf("train wrote a result: %s", r.out)
	}
	return model
}

func TestHelpVersionAndUsage(t *testing.T) {
	affect(t, "").expect(t, 0, "train", "predict")
	affect(t, "", "train", "--help").expect(t, 0, "--holdout", "--text-column")
	affect(t, "", "help").expect(t, 0, "Commands:")
	affect(t, "", "help", "train").expect(t, 0, "--holdout")
	affect(t, "", "embed").expect(t, 0, "Train word vectors on any texts")
	affect(t, "", "--version").expect(t, 0, "affect ", "go1")
	affect(t, "", "trian").expect(t, exitUsage, `did you mean "train"`)
	affect(t, "", "train").expect(t, exitUsage, "--data")
}

func TestCompletion(t *testing.T) {
	t.Setenv("SHELL", "/bin/bash")
	affect(t, "", "completion").expect(t, 0, "complete -C")
	t.Setenv("COMP_LINE", "affect train --model test-c")
	affect(t, "").expect(t, 0, "test-counts")
}

func TestTrainingFlagsReachTheFamily(t *testing.T) {
	dev := tempFile(t, "dev.csv", "text,label\ngreat, Positive\nawful,NEGATIVE\n")
	for flags, want := range map[string]string{
		"--seed 7 --epochs 3 --balance --threads 1": "seed 7, epochs 3, balance true, rows 135+15",
		"--holdout 0":                    "rows 150+0",
		"--holdout 0.2":                  "rows 120+30",
		"--dev " + dev:                   "rows 150+2",
		"--dev " + dev + " --dev " + dev: "rows 150+4",
		"--unlabeled " + dev:             "no use for --unlabeled",
	} {
		_, r := trainCounts(t, chineseSample, strings.Fields(flags)...)
		r.expect(t, 0, want)
	}
}

func TestTrainRefusesBadInput(t *testing.T) {
	dev := tempFile(t, "dev.csv", "text,label\ngreat,positive\nhmm,puzzled\n")
	spec := tempFile(t, "spec.yaml", "type: test-counts\n")
	for _, c := range []struct {
		flags, want string
		status      int
	}{
		{"--model nonesuch", "test-counts", exitUsage},
		{"--model nonesuch.yaml", "nonesuch.yaml", exitFailure},
		{"--set stal=true", "stall", exitUsage},
		{"--vectors " + dev, "needs a model with word vectors", exitUsage},
		{"--holdout 1", "holdout", exitUsage},
		{"--epochs=-1", "epochs", exitUsage},
		{"--holdout 0.1 --dev " + dev, "--dev", exitUsage},
		{"--dev " + dev, `dev.csv:3: label "puzzled"`, exitFailure},
		{"--unlabeled missing.txt", "missing.txt", exitFailure},
		{"--out " + filepath.Join(t.TempDir(), "no", "m.affect"), "m.affect", exitFailure},
		{"--data " + dev + " --out " + dev, "would destroy", exitUsage},
		{"--model " + spec + " --out " + spec, "would destroy", exitUsage},
		{"--data " + tempFile(t, "one.csv", "text,label\na,joy\nb,joy\n"), "one.csv: a model needs at least two labels", exitFailure},
		{"--data " + tempFile(t, "mood.csv", "text,Mood\na,joy\n"), `"text", "Mood"; name the column of one label with --label-column`, exitFailure},
		{"--data " + tempFile(t, "bare.txt", "joy\ta\nfear\tb\n"), "--header label,text", exitFailure},
	} {
		model, r := trainCounts(t, englishSample, strings.Fields(c.flags)...)
		if r.expect(t, c.status, c.want); isFile(model) || strings.Contains(r.log, "seed 0") {
			t.Errorf("%s: training started", c.flags)
		}
	}
}

func TestTrainFrom(t *testing.T) {
	model := countsModel(t, englishSample)
	more := tempFile(t, "more.csv", "text,label\nzesty,Positive\nlimp,Negative\n")
	affect(t, "", "train", "--from", model, "--data", more, "--out", model).expect(t, 0)
	for _, text := range []string{"zesty", "delicious"} {
		affect(t, "", "predict", "--model", model, text).expect(t, 0, "positive")
	}
	odd := tempFile(t, "odd.csv", "text,label\nhmm,puzzled\n")
	affect(t, "", "train", "--from", model, "--data", odd, "--out", model).expect(t, exitFailure, "odd.csv:2", "puzzled")
}

func TestSamplesTrainRealModels(t *testing.T) {
	model := filepath.Join(t.TempDir(), "m.affect")
	for data, text := range map[string]string{englishSample: "The staff were rude", chineseSample: "服务太差了"} {
		affect(t, "", "train", "--model", "ngram", "--data", data, "--out", model).expect(t, 0, "150 rows")
		affect(t, "", "predict", "--model", model, text).expect(t, 0, "negative")
	}
	vectors := tempFile(t, "a #b.vec", "2 3\nhappy 1 0 0\nsad 0 1 0\n")
	affect(t, "", "train", "--model", "bi-hsnn", "--data", newsSample, "--out", model, "--epochs", "1", "--vectors", vectors).expect(t, 0, "of size 3")
	if err := os.Remove(vectors); err != nil {
		t.Fatal(err)
	}
	affect(t, "", "train", "--from", model, "--data", newsSample, "--out", model, "--epochs", "1").expect(t, 0)
}

func TestEval(t *testing.T) {
	model := countsModel(t, tempFile(t, "train.csv", "text,label\ngood,好评\nbad,差评\n"))
	data := tempFile(t, "test.csv", "text,label\ngood,好评\ngood,差评\nbad,差评\nbad,差评\n")
	affect(t, "", "eval", "--model", model, "--data", data).expect(t, 0, "accuracy           0.7500", `
right \ predicted  好评  差评
好评                  1     0
差评                  1     2
`)
	var metrics emotion.Metrics
	r := affect(t, "", "eval", "--model", model, "--data", data, "--json").expect(t, 0)
	if err := json.Unmarshal([]byte(r.out), &metrics); err != nil || metrics.Accuracy != 0.75 {
		t.Errorf("%v: %s", err, r.out)
	}
	affect(t, "text,label\ngood,好评\npoison,差评\n", "eval", "--model", model, "--data", "-", "--input-format", "csv").expect(t, exitFailure, "stdin:3: poisoned")
	affect(t, "", "eval", "--model", model, "--data", newsSample).expect(t, exitFailure, "none of the model's")
	affect(t, "", "eval", "--model", model, "--data", data, "--epochs", "2").expect(t, exitUsage, "--folds")
	affect(t, "", "eval", "--model", "test-counts", "--data", data).expect(t, exitUsage, "--folds")
}

func TestEvalFolds(t *testing.T) {
	for _, model := range []string{"test-counts", tempFile(t, "spec.yaml", "type: test-counts\n"), countsModel(t, englishSample)} {
		r := affect(t, "", "eval", "--model", model, "--data", newsSample, "--folds", "4", "--seed", "5").expect(t, 0, "96 rows", "4 folds", "± 0.")
		if n := strings.Count(r.log, "seed 5"); n != 4 {
			t.Errorf("%d models were trained with the seed", n)
		}
	}
	affect(t, "", "eval", "--model", "test-counts", "--data", newsSample, "--folds", "0").expect(t, exitUsage)
}

func TestModels(t *testing.T) {
	affect(t, "", "models").expect(t, 0, "Counts words", "unicode")
	affect(t, "", "models", "whitespace").expect(t, 0, "tokenizer whitespace")
	affect(t, "", "models", "nonesuch").expect(t, exitUsage, "test-counts")
	model := countsModel(t, englishSample)
	for name, want := range map[string]string{"test-counts": "Train until interrupted.", model: "Labels: negative, positive"} {
		spec := tempFile(t, "spec.yaml", affect(t, "", "models", name).expect(t, 0, want).out)
		_, r := trainCounts(t, englishSample, "--model", spec)
		r.expect(t, 0)
	}
	whole := contentOf(t, model)
	affect(t, "", "models", tempFile(t, "cut.affect", whole[:len(whole)-50])).expect(t, exitFailure, "cut.affect")
}

func TestUsersTextCannotSteerTheTerminal(t *testing.T) {
	data := tempFile(t, "d.jsonl", `{"text":"a\u001b[2J. b\u009b.","label":"x\u001b]0;title\u0007"}`+"\n"+`{"text":"c","label":"y\u202e"}`)
	model := countsModel(t, data)
	for _, args := range [][]string{
		{"models", model},
		{"eval", "--model", model, "--data", data},
		{"predict", "--model", model, "--input", data, "--explain"},
		{"eval", "--model", model, "--data", data, "--json"},
		{"predict", "--model", model, "--input", data, "--format", "jsonl", "--carry"},
		{"predict", "--model", "\x1b[2J"},
	} {
		if r := affect(t, "", args...); strings.ContainsAny(r.out+r.log, "\x1b\x07\u009b\u202e") || r.out+r.log == "" {
			t.Errorf("%s wrote %q", args[0], r.out+r.log)
		}
	}
}

func TestVerbsAgreeOnFlagsAndDefaults(t *testing.T) {
	model, out := countsModel(t, englishSample), filepath.Join(t.TempDir(), "out.csv")
	affect(t, "", "predict", "--model", model, "--data", englishSample, "--out", out).expect(t, 0)
	if lines := strings.Count(contentOf(t, out), "\n"); lines != 151 {
		t.Errorf("%d lines of predictions", lines)
	}
	affect(t, "", "eval", "--data", englishSample).expect(t, 0, "150 rows", "neutral")
	affect(t, "", "eval", "--data", englishSample, "--folds", "2").expect(t, 0, "2 folds", "auto sees")
}

func TestWrongNamesAreFoundEarlyAndListTheRightOnes(t *testing.T) {
	affect(t, "", "predict", "--model", "en-emotions", "hi").expect(t, exitUsage, "zh-polarity, en-polarity, emotion, zh-emotion, en-emotion")
	if _, r := trainCounts(t, englishSample, "--model", "lsmt"); strings.Contains(r.expect(t, exitUsage, "lstm").log, "import") {
		t.Errorf("a misspelt preset is blamed on an import: %s", r.log)
	}
	_, r := trainCounts(t, englishSample, "--model", "auto", "--vectors", "missing.vec")
	if strings.Contains(r.expect(t, exitFailure, "missing.vec").log, "member") {
		t.Errorf("training started: %s", r.log)
	}
}
