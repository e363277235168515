package linear_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/linear"
	"github.com/affect/affect/nn"
)

func TestSourceKeepsTheContract(t *testing.T) {
	if err := emotiontest.TestSideSource(linear.Source{}); err != nil {
		t.Error(err)
	}
}

// spy counts the training rows on which a source's logits are right.
type spy struct {
	linear.Source
	right, rows *int
}

func (s spy) Build(b *emotion.Builder) (emotion.Source, error) {
	source, err := s.Source.Build(b)
	encode := source.Encode
	source.Encode = func(batch *emotion.Batch) (*nn.Value, error) {
		logits, err := encode(batch)
		for i := 0; err == nil && batch.Training() && i < len(batch.Docs); i++ {
			if *s.rows++; (logits.Row(i)[0] > 0) == (batch.Docs[i].ID == "0") {
				*s.right++
			}
		}
		return logits, err
	}
	return source, err
}

func TestSourceGivesTheNetworkNoScoresItHasSeenTheAnswerTo(t *testing.T) {
	for _, learnable := range []bool{true, false} {
		examples := generate(400, func(r *rand.Rand, _ string) emotion.Example {
			e := labelled(sentence(r), fmt.Sprint(r.IntN(2)))
			if e.ID = e.Label; learnable {
				e.Text += " class" + e.Label
			}
			return e
		})
		s := spy{right: new(0), rows: new(0)}
		fit(t, emotion.Network{Sources: []emotion.SideSource{s}, Classifier: fusion.Softmax{}}, examples, emotion.Training{Epochs: 1, Threads: 1, AllRows: true})
		if share := float64(*s.right) / float64(*s.rows); learnable && share < 0.95 || !learnable && share > 0.6 || *s.rows == 0 {
			t.Errorf("learnable %v: right on %d of %d rows", learnable, *s.right, *s.rows)
		}
	}
}
