package transformer

// Encoder is the part that reads a network's text with a pretrained transformer.
type Encoder struct {
	Checkpoint string   `yaml:"encoder" help:"the checkpoint to start from: a folder or hf:ORG/NAME"`
	Pool       Pool     `yaml:"pool" default:"mean" oneof:"mean first head" help:"the text's vector: the mean of the last states, the first token's, or that through a published classifier's hidden layer"`
	Window     int      `yaml:"window" default:"512" min:"8" max:"8192" help:"most tokens read together, up to the checkpoint's limit; a longer text gets the mean of its windows"`
	Dropout    *float64 `yaml:"dropout" default:"0.1" min:"0" max:"0.9" help:"share of attention and of each sub-layer's output cleared in training"`
}

// Pool is how the last hidden states of a window become one vector.
type Pool string

// The ways of pooling.
const (
	PoolMean  Pool = "mean"  // their mean
	PoolFirst Pool = "first" // that of the first token, [CLS]
	PoolHead  Pool = "head"  // that, through the hidden layer of a published classifier
)
