package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/affect/affect/checkpoint/internal/files"
)

// Architecture is a config's model_type.
type Architecture string

// The architectures that can be read.
const (
	BERT       Architecture = "bert"
	DistilBERT Architecture = "distilbert"
	RoBERTa    Architecture = "roberta"
	XLMRoBERTa Architecture = "xlm-roberta"
)

// Architectures lists those that can be read.
func Architectures() []Architecture { return []Architecture{BERT, DistilBERT, RoBERTa, XLMRoBERTa} }

// Activation is a function applied to each element.
type Activation string

// The activations.
const (
	GELU     Activation = "gelu"      // x·Φ(x)
	GELUTanh Activation = "gelu_tanh" // GELU approximated with tanh
	ReLU     Activation = "relu"
	Tanh     Activation = "tanh" // only in a Head
)

// Config describes an encoder in the same terms for every architecture.
type Config struct {
	Architecture   Architecture `json:"architecture"`
	Layers         int          `json:"layers"`
	Width          int          `json:"width"`
	Heads          int          `json:"heads"`
	Inner          int          `json:"inner"`           // the width inside a feed-forward block
	Vocabulary     int          `json:"vocabulary"`      // rows of the word table
	Positions      int          `json:"positions"`       // rows of the position table
	PositionOffset int          `json:"position_offset"` // the row of a sequence's first token
	TokenTypes     int          `json:"token_types"`     // rows of the token type table; 0 if there is none
	Epsilon        float32      `json:"epsilon"`         // of every LayerNorm
	Activation     Activation   `json:"activation"`
	Head           *Head        `json:"head,omitzero"` // nil unless it is a sequence classifier
}

// Head is the top of a published sequence classifier. From the last hidden
// state x of the first token, its logits are
//
//	classifier(Activation(pooler.dense(x)))
type Head struct {
	Labels     []string   `json:"labels"`
	MultiLabel bool       `json:"multi_label"` // a sigmoid for each label, not a softmax
	Activation Activation `json:"activation"`  // Tanh or ReLU
}

const (
	maxLabels = 1 << 16
	minWindow = 8 // room for the special tokens of a pair, and some text
)

// Window is the most tokens in one sequence, special tokens included.
func (c Config) Window() int { return c.Positions - c.PositionOffset }

// Validate reports a config that is unsupported or makes no sense.
func (c Config) Validate() error {
	if !slices.Contains(Architectures(), c.Architecture) {
		return fmt.Errorf("the model type %.40q is not supported; these are: %q", c.Architecture, Architectures())
	}
	for _, size := range []struct {
		name               string
		value, least, most int
	}{
		{"number of layers", c.Layers, 1, 256},
		{"hidden size", c.Width, 1, 1 << 14},
		{"number of attention heads", c.Heads, 1, c.Width},
		{"intermediate size", c.Inner, 1, 1 << 16},
		{"vocabulary size", c.Vocabulary, 1, 1 << 21},
		{"number of positions", c.Positions, minWindow, 1 << 16},
		{"first position", c.PositionOffset, 0, c.Positions - minWindow},
		{"number of token types", c.TokenTypes, 0, 1 << 10},
	} {
		if size.value < size.least || size.value > size.most {
			return fmt.Errorf("the %s is %d; it must be from %d to %d", size.name, size.value, size.least, size.most)
		}
	}
	switch {
	case c.Width%c.Heads != 0:
		return fmt.Errorf("the hidden size %d is not a multiple of the %d attention heads", c.Width, c.Heads)
	case (c.TokenTypes == 0) != (c.Architecture == DistilBERT):
		return fmt.Errorf("%s cannot have %d token types", c.Architecture, c.TokenTypes)
	case !(c.Epsilon > 0 && c.Epsilon < 1):
		return fmt.Errorf("LayerNorm's epsilon is %g; it must be between 0 and 1", c.Epsilon)
	case c.Activation != GELU && c.Activation != GELUTanh && c.Activation != ReLU:
		return fmt.Errorf("the activation %.40q is not supported", c.Activation)
	case c.Head != nil:
		return c.Head.validate()
	}
	return nil
}

func (h *Head) validate() error {
	if h.Activation != Tanh && h.Activation != ReLU {
		return fmt.Errorf("the classifier's activation %.40q is not supported", h.Activation)
	}
	if len(h.Labels) == 0 || len(h.Labels) > maxLabels {
		return fmt.Errorf("a classifier must have from 1 to %d labels", maxLabels)
	}
	seen := map[string]bool{}
	for i, label := range h.Labels {
		if label == "" {
			return fmt.Errorf("label %d has no name", i)
		}
		if seen[label] {
			return fmt.Errorf("two labels have the name %.40q", label)
		}
		seen[label] = true
	}
	return nil
}

// configFile is config.json.
type configFile struct {
	ModelType     Architecture `json:"model_type"`
	Architectures []string     `json:"architectures"`
	Vocabulary    int          `json:"vocab_size"`
	Positions     int          `json:"max_position_embeddings"`
	PositionType  string       `json:"position_embedding_type"`
	Decoder       bool         `json:"is_decoder"`

	Layers     int        `json:"num_hidden_layers"`
	Width      int        `json:"hidden_size"`
	Heads      int        `json:"num_attention_heads"`
	Inner      int        `json:"intermediate_size"`
	Activation Activation `json:"hidden_act"`
	TokenTypes int        `json:"type_vocab_size"`
	Epsilon    float32    `json:"layer_norm_eps"`
	Padding    int        `json:"pad_token_id"`

	DistilLayers     int        `json:"n_layers"`
	DistilWidth      int        `json:"dim"`
	DistilHeads      int        `json:"n_heads"`
	DistilInner      int        `json:"hidden_dim"`
	DistilActivation Activation `json:"activation"`

	Labels     map[int]string `json:"id2label"`
	LabelCount int            `json:"num_labels"`
	Problem    string         `json:"problem_type"`
}

func readConfig(folder fs.FS) (Config, error) {
	// What a file leaves out has the value that Transformers gives it.
	file := configFile{
		Vocabulary: 30522, Positions: 512, TokenTypes: 2, Epsilon: 1e-12, Padding: 1, LabelCount: 2,
		Layers: 12, Width: 768, Heads: 12, Inner: 3072, Activation: GELU,
		DistilLayers: 6, DistilWidth: 768, DistilHeads: 12, DistilInner: 3072, DistilActivation: GELU,
	}
	if err := files.ReadJSON(folder, "config.json", files.MaxSettings, &file); err != nil {
		return Config{}, err
	}
	c := file.uniform()
	err := c.Validate()
	switch {
	case file.ModelType == "":
		err = fmt.Errorf("it has no model_type, which must be one of %q", Architectures())
	case err != nil:
	case file.Decoder:
		err = errors.New("a decoder is not supported")
	case file.PositionType != "" && file.PositionType != "absolute":
		err = fmt.Errorf("the position_embedding_type %.40q is not supported", file.PositionType)
	}
	if err != nil {
		return Config{}, fmt.Errorf("config.json: %w", err)
	}
	return c, nil
}

func (f configFile) uniform() Config {
	c := Config{
		Architecture: f.ModelType, Layers: f.Layers, Width: f.Width, Heads: f.Heads, Inner: f.Inner,
		Vocabulary: f.Vocabulary, Positions: f.Positions, TokenTypes: f.TokenTypes,
		Epsilon: f.Epsilon, Activation: f.Activation, Head: f.head(),
	}
	switch f.ModelType {
	case DistilBERT:
		c.Layers, c.Width, c.Heads, c.Inner = f.DistilLayers, f.DistilWidth, f.DistilHeads, f.DistilInner
		c.TokenTypes, c.Epsilon, c.Activation = 0, 1e-12, f.DistilActivation
	case RoBERTa, XLMRoBERTa:
		c.PositionOffset = f.Padding + 1
	}
	switch c.Activation {
	case "gelu_new", "gelu_fast", "gelu_pytorch_tanh":
		c.Activation = GELUTanh
	case "gelu_python":
		c.Activation = GELU
	}
	return c
}

func (f configFile) head() *Head {
	classifies := slices.ContainsFunc(f.Architectures, func(class string) bool {
		return strings.HasSuffix(class, "ForSequenceClassification")
	})
	if !classifies || f.Problem == "regression" {
		return nil
	}
	h := &Head{Activation: Tanh}
	if f.ModelType == DistilBERT {
		h.Activation = ReLU
	}
	for i := range len(f.Labels) {
		h.Labels = append(h.Labels, f.Labels[i])
	}
	if len(f.Labels) == 0 {
		for i := range min(f.LabelCount, maxLabels+1) {
			h.Labels = append(h.Labels, "LABEL_"+strconv.Itoa(i))
		}
	}
	if len(h.Labels) == 1 { // a score, which Transformers also takes for regression
		return nil
	}
	h.MultiLabel = f.Problem == "multi_label_classification"
	return h
}
