package registry_test

import (
	"context"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/store"
)

// A toy family with an option of every form, over two kinds of its own.
type (
	ToyPart  interface{ toy() }
	ToyOther interface{ toy() }

	toy struct {
		Size    int      `yaml:"size" default:"8" min:"1" max:"64" help:"how large"`
		Rate    float32  `yaml:"rate" default:"0.5" min:"0" max:"1"`
		Dropout *float64 `yaml:"dropout" default:"0.1" min:"0" max:"1"`
		File    string   `yaml:"file"`
		Words   []string `yaml:"words"`
		Main    ToyPart  `yaml:"main"`
		Other   ToyOther `yaml:"other"`
		Sides   []ToyPart
		Limits  struct {
			Wait time.Duration `yaml:"wait"`
			Deep bool          `yaml:"deep"`
		}
		Hook func() `yaml:"-"`
	}
	wide struct {
		Widths []int `default:"[3, 4]" min:"1" max:"9"`
		Units  int   `default:"2" min:"1" max:"9"`
		Inner  ToyPart
	}
	narrow struct {
		Units int `default:"1" min:"1" max:"9"`
	}
	plain    struct{}
	stranger struct{}
)

func (wide) toy()     {}
func (*narrow) toy()  {}
func (plain) toy()    {}
func (stranger) toy() {}

func init() {
	registry.Register[emotion.Family]("toy", toy{})
	registry.Register[ToyPart]("wide", wide{})
	registry.Register[ToyPart]("narrow", &narrow{})
	registry.Register[ToyPart]("plain", plain{})
	registry.Register[ToyOther]("broad", wide{})
	registry.RegisterPreset("toy", "# For tests\r\ntype: toy\r\nmain: {type: wide, units: 5}\r\nsides: [plain, wide]\r\n")
}

func (f toy) Fit(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Model, error) {
	return emotion.Fit(ctx, f, examples, t)
}

func (f toy) Train(_ context.Context, task *emotion.Task) (emotion.Scorer, error) {
	return toyScorer{f, task.Train.Answers[0]}, nil
}

func (f toy) Restore(from store.Store, target emotion.Target) (emotion.Scorer, error) {
	logits, err := from.Get[float32]("logits", len(target.Labels))
	return toyScorer{f, logits}, err
}

type toyScorer struct {
	family toy
	logits []float32
}

func (s toyScorer) Family() emotion.Family { return s.family }

func (s toyScorer) Save(into store.Store) error { into.Put("logits", s.logits); return nil }

func (s toyScorer) Score(docs []emotion.Document, logits []float32) error {
	for i := range docs {
		copy(logits[i*len(s.logits):], s.logits)
	}
	return nil
}
