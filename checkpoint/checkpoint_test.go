package checkpoint_test

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/checkpoint/checkpointtest"
)

// checkWeights fails unless c holds the spec's config and weights.
func checkWeights(t *testing.T, c *checkpoint.Checkpoint, spec checkpointtest.Spec) {
	t.Helper()
	if !reflect.DeepEqual(c.Config, spec.Config()) {
		t.Errorf("config %+v, want %+v", c.Config, spec.Config())
	}
	want := spec.Tensors()
	for name, shape := range c.Config.Tensors() {
		if got, err := c.Tensor(name, shape...); err != nil || !slices.Equal(got, want[0].Values) {
			t.Errorf("%s differs; error %v", name, err)
		}
		want = want[1:]
	}
}

func TestOpenEachArchitecture(t *testing.T) {
	for _, architecture := range checkpoint.Architectures() {
		for _, spec := range []checkpointtest.Spec{{}, {Labels: []string{"no", "yes"}}, {Labels: []string{"a", "b", "c"}, MultiLabel: true}} {
			spec.Architecture = architecture
			checkWeights(t, checkpointtest.Open(t, spec), spec)
		}
	}
}

func openFiles(files map[string][]byte) (*checkpoint.Checkpoint, error) {
	folder := fstest.MapFS{}
	for name, data := range files {
		folder[name] = &fstest.MapFile{Data: data}
	}
	return checkpoint.OpenFS(folder, "test")
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want %q", err, want)
	}
}

// withConfig returns the spec's files, with the members of a JSON object laid over the config.
func withConfig(t *testing.T, spec checkpointtest.Spec, changes string) map[string][]byte {
	t.Helper()
	files := spec.Files()
	var config, over map[string]any
	err := errors.Join(json.Unmarshal(files["config.json"], &config), json.Unmarshal([]byte("{"+changes+"}"), &over))
	if err != nil {
		t.Fatal(err)
	}
	maps.Copy(config, over)
	if files["config.json"], err = json.Marshal(config); err != nil {
		t.Fatal(err)
	}
	return files
}

func TestNamesAreEachArchitecturesOwn(t *testing.T) {
	for _, c := range []struct {
		architecture checkpoint.Architecture
		name, want   string
	}{
		{checkpoint.BERT, "pooler.dense.bias", "pooler.dense.bias"},
		{checkpoint.DistilBERT, "encoder.layer.1.attention.output.dense.weight", "transformer.layer.1.attention.out_lin.weight"},
		{checkpoint.DistilBERT, "encoder.layer.1.output.dense.weight", "transformer.layer.1.ffn.lin2.weight"},
		{checkpoint.DistilBERT, "pooler.dense.bias", "pre_classifier.bias"},
		{checkpoint.RoBERTa, "pooler.dense.weight", "classifier.dense.weight"},
		{checkpoint.XLMRoBERTa, "classifier.bias", "classifier.out_proj.bias"},
	} {
		config := checkpointtest.Spec{Architecture: c.architecture, Labels: []string{"a", "b"}}.Config()
		if got := config.OwnName(c.name); got != c.want {
			t.Errorf("%s calls %s %s, want %s", c.architecture, c.name, got, c.want)
		}
	}
}

func TestBadConfigsAreRefused(t *testing.T) {
	for changes, want := range map[string]string{
		`"model_type": "mpnet"`:                     `model type "mpnet" is not supported`,
		`"model_type": null`:                        "no model_type",
		`"is_decoder": true`:                        "decoder is not supported",
		`"position_embedding_type": "relative_key"`: `"relative_key" is not supported`,
		`"hidden_act": "swish"`:                     `"swish" is not supported`,
		`"tokenizer_class": "BertweetTokenizer"`:    `"BertweetTokenizer" is not supported`,
		`"num_hidden_layers": 1000000000`:           "number of layers is 1000000000",
		`"hidden_size": -32`:                        "hidden size is -32",
		`"hidden_size": "32"`:                       "/hidden_size",
		`"num_attention_heads": 0`:                  "attention heads is 0",
		`"num_attention_heads": 5`:                  "not a multiple",
		`"layer_norm_eps": 0`:                       "epsilon is 0",
		`"vocab_size": 10`:                          "but config.json has vocab_size 10",
		`"vocab_size": 2000000`:                     "not [2000000 32]",
		`"num_hidden_layers": 1`:                    "more layers than the 1",
		`"num_hidden_layers": 3`:                    "lacks the tensor encoder.layer.2.attention.self.query.weight",
		`"id2label": {"0": "a", "5": "b"}`:          "label 1 has no name",
		`"id2label": {"0": "a", "1": "a"}`:          `two labels have the name "a"`,
		`"id2label": {"0":"a", "1":"b", "2":"c"}`:   "classifier.weight has shape [2 32], not [3 32]",
		`"id2label": {}, "num_labels": 1000000000`:  "from 1 to 65536 labels",
	} {
		_, err := openFiles(withConfig(t, checkpointtest.Spec{Labels: []string{"no", "yes"}}, changes))
		wantError(t, err, want)
	}
}

func TestPartOfAModelIsRefused(t *testing.T) {
	spec := checkpointtest.Spec{Labels: []string{"no", "yes"}}
	for name, want := range map[string]string{
		"bert.encoder.layer.0.attention.self.query.lora_A.weight": "which a plain bert lacks",
		"classifier.hidden.weight":                                "which a plain bert lacks",
		"bert.embeddings.position_ids":                            "",
		"cls.predictions.bias":                                    "",
	} {
		files := spec.Files()
		files["model.safetensors"] = checkpointtest.Safetensors(append(spec.Tensors(), checkpointtest.Tensor{Name: name, Shape: []int{1}, Values: []float32{1}}))
		if _, err := openFiles(files); want != "" {
			wantError(t, err, want)
		} else if err != nil {
			t.Errorf("with %s: %v", name, err)
		}
	}

	files := spec.Files()
	delete(files, "tokenizer.json")
	files["vocab.txt"] = []byte("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\n")
	_, err := openFiles(files)
	wantError(t, err, "may be cut short")

	pieces := map[string]int{}
	for id := range 2000 {
		pieces[strconv.Itoa(id)] = id
	}
	delete(files, "vocab.txt")
	files["vocab.json"], _ = json.Marshal(pieces)
	files["merges.txt"] = []byte("1 0\n")
	_, err = openFiles(files)
	wantError(t, err, "only 1 merges")
}

func TestHeads(t *testing.T) {
	for changes, want := range map[string]*checkpoint.Head{
		`"id2label": {}`:                       {Labels: []string{"LABEL_0", "LABEL_1"}, Activation: checkpoint.Tanh},
		`"id2label": {"1": "b", "0": "a"}`:     {Labels: []string{"a", "b"}, Activation: checkpoint.Tanh},
		`"id2label": {"0": "score"}`:           nil,
		`"problem_type": "regression"`:         nil,
		`"architectures": ["BertForMaskedLM"]`: nil,
	} {
		c, err := openFiles(withConfig(t, checkpointtest.Spec{Labels: []string{"no", "yes"}}, changes))
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(c.Config.Head, want) {
			t.Errorf("%s: head %+v, want %+v", changes, c.Config.Head, want)
		}
	}
}

func TestMissingAndFalseFilesAreNamed(t *testing.T) {
	pointer := []byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n")
	page := []byte("<!DOCTYPE html><html><body>Sign in first</body></html>")
	for _, c := range []struct {
		name string
		data []byte // nil to remove the file
		want string
	}{
		{"config.json", nil, "config.json"},
		{"config.json", page, "config.json: "},
		{"config.json", bytes.Repeat([]byte(" "), 5<<20), "config.json is larger than 4 MiB"},
		{"vocab.txt", nil, "no tokenizer.json, vocab.txt"},
		{"vocab.txt", pointer, "vocab.txt: it is a Git LFS pointer"},
		{"model.safetensors", nil, "neither model.safetensors nor pytorch_model.bin"},
		{"model.safetensors", pointer, "model.safetensors: it is a Git LFS pointer"},
		{"model.safetensors", page, "not a safetensors file"},
	} {
		files := checkpointtest.Spec{}.Files()
		if files[c.name] = c.data; c.data == nil {
			delete(files, c.name)
		}
		_, err := openFiles(files)
		wantError(t, err, c.want)
	}
}

func TestOpenSaysWhatACheckpointIs(t *testing.T) {
	folder := checkpointtest.Write(t, checkpointtest.Spec{})
	file, absent := filepath.Join(folder, "config.json"), filepath.Join(folder, "absent")
	if !checkpoint.Is(folder) || !checkpoint.Is("hf:a/b") || checkpoint.Is(file) || checkpoint.Is(absent) {
		t.Error("Is must hold for folders and hf: names only")
	}
	_, err := checkpoint.Open(t.Context(), file)
	wantError(t, err, "the folder that holds config.json")
	_, err = checkpoint.Open(t.Context(), "hf:a/b")
	wantError(t, err, "import _")
	if _, err = checkpoint.Open(t.Context(), absent); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("error %v, want ErrNotExist", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err = checkpoint.Open(ctx, folder); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want Canceled", err)
	}
}

func FuzzConfig(f *testing.F) {
	for _, architecture := range checkpoint.Architectures() {
		f.Add(checkpointtest.Spec{Architecture: architecture, Labels: []string{"a", "b"}}.Files()["config.json"])
	}
	files := saved(f, "zip.bin")
	f.Add(files["config.json"])
	f.Fuzz(func(t *testing.T, config []byte) {
		files["config.json"] = config
		_ = readAll(t, files)
	})
}
