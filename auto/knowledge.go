package auto

import (
	"context"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/pretrained"
)

const (
	knowledgeRows = 5000 // on more, a network learns as much from the rows themselves
	gentle        = 0.2  // factor on the learning rate of what a ready model knows
)

// addKnowledge adds networks that start from how the ready models read text.
func (p *planner) addKnowledge(ctx context.Context) error {
	if p.Rows >= knowledgeRows || p.Tokenizer != nil {
		return nil
	}
	language := "en-"
	if p.chinese() {
		language = "zh-"
	}
	for _, name := range []string{language + "polarity", language + "emotion"} {
		ready, _ := pretrained.Find(name)
		model, err := ready.Load()
		if err != nil {
			return err
		}
		network, err := emotion.Transfer(model)
		if err != nil {
			return err
		}
		network.Sources = design{}.sources(p.survey)
		network.Classifier = fusion.Softmax{Dropout: 0.2}
		network.Optimizer = emotion.Optimizer{Rate: 0.01, Batch: 16, Epochs: 3, Steps: 80, Average: true, Groups: []emotion.ParamGroup{
			{Name: "words", Frozen: true}, {Name: "sentence", Rate: gentle}, {Name: "document", Rate: gentle},
		}}
		seconds, err := cost(ctx, network, p.Workload)
		if err != nil {
			return err
		}
		if seconds *= p.fits(); seconds <= p.left {
			p.add(network, "a network that starts from the ready model "+name, seconds)
		}
	}
	return nil
}
