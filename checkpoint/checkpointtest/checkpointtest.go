// Package checkpointtest writes tiny checkpoints with random weights, for tests.
// Transformers can open them too.
package checkpointtest

import (
	"cmp"
	"encoding/json/v2"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/affect/affect/checkpoint"
)

// Spec describes a checkpoint. The zero value is a BERT with no classifier.
type Spec struct {
	Architecture checkpoint.Architecture
	Layers       int // 2 by default
	Width        int // 32
	Heads        int // 4
	Inner        int // 64
	Window       int // 64 tokens

	Labels     []string // make it a sequence classifier
	MultiLabel bool

	// Words become one token each, beside the ASCII characters and a few English
	// and Chinese words. Give them in lower case; for BERT and DistilBERT give
	// Chinese one character at a time.
	Words []string
	Seed  uint64
}

// Write writes a checkpoint in a new temporary folder, and returns the folder.
func Write(tb testing.TB, spec Spec) string {
	tb.Helper()
	folder := tb.TempDir()
	for name, data := range spec.Files() {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	return folder
}

// Open writes a checkpoint and opens it until the test ends.
func Open(tb testing.TB, spec Spec) *checkpoint.Checkpoint {
	tb.Helper()
	c, err := checkpoint.Open(tb.Context(), Write(tb, spec))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { c.Close() })
	return c
}

// Files returns the files of the checkpoint, by name.
func (s Spec) Files() map[string][]byte {
	files, _ := s.tokenizer()
	files["config.json"] = configFile(s.Config())
	files["model.safetensors"] = Safetensors(s.Tensors())
	return files
}

// Config returns the config that the checkpoint has once it is opened.
func (s Spec) Config() checkpoint.Config {
	c := checkpoint.Config{
		Architecture: cmp.Or(s.Architecture, checkpoint.BERT),
		Layers:       cmp.Or(s.Layers, 2), Width: cmp.Or(s.Width, 32), Heads: cmp.Or(s.Heads, 4), Inner: cmp.Or(s.Inner, 64),
		TokenTypes: 2, Epsilon: 1e-12, Activation: checkpoint.GELU,
	}
	_, c.Vocabulary = s.tokenizer()
	head := checkpoint.Head{Labels: s.Labels, MultiLabel: s.MultiLabel, Activation: checkpoint.Tanh}
	switch c.Architecture {
	case checkpoint.DistilBERT:
		c.TokenTypes, head.Activation = 0, checkpoint.ReLU
	case checkpoint.RoBERTa, checkpoint.XLMRoBERTa:
		c.TokenTypes, c.PositionOffset, c.Epsilon = 1, 2, 1e-5
	}
	c.Positions = cmp.Or(s.Window, 64) + c.PositionOffset
	if len(s.Labels) > 0 {
		c.Head = &head
	}
	return c
}

// Tensors returns the weights, under the names that they have in the file.
func (s Spec) Tensors() []Tensor {
	c, random := s.Config(), rand.New(rand.NewPCG(s.Seed, 1))
	var tensors []Tensor
	for name, shape := range c.Tensors() {
		t, count := Tensor{Name: c.OwnName(name), Shape: shape}, 1
		if c.Head != nil && !strings.Contains(t.Name, "classifier") {
			t.Name = strings.TrimPrefix(string(c.Architecture), "xlm-") + "." + t.Name
		}
		for _, size := range shape {
			count *= size
		}
		var mean float64
		if strings.HasSuffix(name, "LayerNorm.weight") {
			mean = 1
		}
		for range count {
			t.Values = append(t.Values, float32(mean+0.1*random.NormFloat64()))
		}
		tensors = append(tensors, t)
	}
	return tensors
}

// object is a JSON object in a file.
type object = map[string]any

func marshal(value any) []byte {
	data, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return data
}

func configFile(c checkpoint.Config) []byte {
	file := object{
		"num_hidden_layers": c.Layers, "hidden_size": c.Width, "num_attention_heads": c.Heads, "intermediate_size": c.Inner,
		"type_vocab_size": c.TokenTypes, "layer_norm_eps": c.Epsilon, "hidden_act": c.Activation,
	}
	if c.Architecture == checkpoint.DistilBERT {
		file = object{"n_layers": c.Layers, "dim": c.Width, "n_heads": c.Heads, "hidden_dim": c.Inner, "activation": c.Activation}
	}
	file["model_type"], file["vocab_size"] = c.Architecture, c.Vocabulary
	file["max_position_embeddings"], file["pad_token_id"] = c.Positions, max(c.PositionOffset-1, 0)
	class := map[checkpoint.Architecture]string{
		checkpoint.BERT: "Bert", checkpoint.DistilBERT: "DistilBert", checkpoint.RoBERTa: "Roberta", checkpoint.XLMRoBERTa: "XLMRoberta",
	}[c.Architecture]
	file["architectures"] = []string{class + "Model"}
	if c.Head != nil {
		labels := map[int]string{}
		for i, label := range c.Head.Labels {
			labels[i] = label
		}
		file["architectures"], file["id2label"] = []string{class + "ForSequenceClassification"}, labels
		if c.Head.MultiLabel {
			file["problem_type"] = "multi_label_classification"
		}
	}
	return marshal(file)
}
