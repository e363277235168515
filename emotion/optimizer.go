package emotion

import (
	"fmt"
	"strings"

	"github.com/affect/affect/internal/train"
	"github.com/affect/affect/nn"
)

// Optimizer says how a [Network] is trained.
type Optimizer struct {
	Method      string       `yaml:"method" default:"adam" oneof:"adam sgd" help:"the rule of descent"`
	Rate        float64      `yaml:"rate" default:"0.002" min:"1e-9" max:"1000" help:"the highest learning rate"`
	Schedule    string       `yaml:"schedule" default:"linear" oneof:"linear constant" help:"after the warm-up, the rate falls to a tenth at the last epoch, or stays"`
	Warmup      float64      `yaml:"warmup" min:"0" max:"1" help:"share of the steps over which the rate rises; 0 takes a tenth, up to 50 steps"`
	Batch       int          `yaml:"batch" default:"32" min:"1" max:"4096" help:"rows in a step"`
	Epochs      int          `yaml:"epochs" default:"10" min:"1" max:"10000" help:"most passes over the data, unless the run sets them; small data gets more"`
	Steps       int          `yaml:"steps" default:"400" min:"1" max:"1000000" help:"small data gets up to 100 epochs, to make up so many steps"`
	Patience    int          `yaml:"patience" default:"2" min:"1" max:"10000" help:"epochs without a better validation score before stopping"`
	Clip        float64      `yaml:"clip" default:"5" min:"1e-6" max:"1e9" help:"longest gradient"`
	Decay       float64      `yaml:"decay" min:"0" max:"10" help:"weight decay as in AdamW; never of biases and norms"`
	Groups      []ParamGroup `yaml:"groups" help:"parameters that learn at another rate, or not at all"`
	Average     bool         `yaml:"average" help:"keep a running mean of the weights in place of the last ones"`
	Adversarial float64      `yaml:"adversarial" min:"0" max:"10" help:"FGM: learn also from word vectors pushed this share of their length towards error; doubles the time"`
	Blank       *float64     `yaml:"blank" default:"0.1" min:"0" max:"0.9" help:"share of rows trained without their side sources, so that lacking one is learned"`
	Shards      int          `yaml:"shards" min:"0" max:"256" help:"parts of a batch that run side by side; 0 takes 2 to 8 by its size"`
	Precision   string       `yaml:"precision" default:"bfloat16" oneof:"float32 bfloat16" help:"of products in training, where the processor has it (without bfloat16, wide layers take int8); weights and sums stay float32"`
}

// ParamGroup is the parameters of a part, or of a part of it, by their name in
// the model file: "words", "text.layers.0" or "classifier". A later group overrides an earlier one.
type ParamGroup struct {
	Name   string  `yaml:"name" help:"a part, such as words, text or classifier, or a name inside one"`
	Rate   float64 `yaml:"rate" default:"1" min:"1e-6" max:"1e6" help:"factor on the learning rate"`
	Frozen bool    `yaml:"frozen" help:"training leaves them as they are"`
}

// applyGroups sets the rate of each parameter, on top of the one that its part gave it.
func (o Optimizer) applyGroups(params *nn.Params) error {
	chosen := map[*nn.Param]ParamGroup{}
	for _, group := range o.Groups {
		found := false
		for _, p := range params.List {
			if strings.HasPrefix(p.Name+".", group.Name+".") {
				chosen[p], found = group, true
			}
		}
		if !found {
			var names []string
			for _, p := range params.List {
				names = append(names, p.Name)
			}
			return fmt.Errorf("optimizer.groups: no parameter is in %q; there are %s", group.Name, quoteLabels(names))
		}
	}
	for p, group := range chosen {
		p.Rate, p.Frozen = p.Rate*float32(group.Rate), group.Frozen
	}
	return nil
}

// length returns how long a run on so many rows is; epochs is the run's own setting, or zero.
func (o Optimizer) length(rows, epochs int) train.Length {
	length := train.Length{Batch: o.Batch, Epochs: o.Epochs, Patience: o.Patience, FewestSteps: o.Steps}.For(rows)
	if epochs > 0 {
		length.Epochs = epochs
	}
	return length
}
