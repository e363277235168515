package emotion_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/fusion"
	"github.com/affect/affect/nn"
	"github.com/affect/affect/registry"
	"github.com/affect/affect/tokenize"
)

// initials is a text encoder as a plugin would write one: the mean vector of each word's first byte.
type initials struct{}

func init() { registry.Register[emotion.TextEncoder]("initials", initials{}) }

func (initials) Build(b *emotion.Builder, _ int) (emotion.Text, error) {
	const width, marker = 6, 0
	tokenizer, vectors := tokenize.Unicode{}, b.Param("vectors", 256, width, nn.Uniform(0.1))
	return emotion.Text{Width: width, Tokenizer: tokenizer, Encode: func(batch *emotion.Batch, _ *nn.Value) (*nn.Value, error) {
		var ids, places []int32
		spans := nn.Spans{0}
		for _, doc := range batch.Docs {
			var tokens emotion.Tokens
			if err := tokenizer.Tokenize(doc.Text, &tokens); err != nil {
				return nil, err
			}
			ids, places = append(ids, marker), append(places, nn.None)
			for i := range tokens.Len() {
				ids, places = append(ids, int32(tokens.Word(i)[0])), append(places, int32(i))
			}
			spans = append(spans, int32(len(ids)))
		}
		return batch.Mean(batch.Watch(batch.Graph, batch.Lookup(vectors, ids), places), spans), nil
	}}, nil
}

func TestAPluginsTextEncoderConforms(t *testing.T) {
	if err := emotiontest.TestTextEncoder(initials{}); err != nil {
		t.Fatal(err)
	}
}

func TestATextEncoderSharesSourcesAndExplanations(t *testing.T) {
	net := smallNetwork(fusion.Votes{}, fusion.Article{})
	net.Text, net.Sentence, net.Document = initials{}, nil, nil
	model := fitNetwork(t, net, reviews(300, 1), emotion.Training{}).(*emotion.Trained)
	e, err := model.Explain(t.Context(), emotion.Document{Text: "it was good there"})
	if err != nil || e.Label != "good" || len(e.Tokens) != 4 || len(e.Sources) != 2 {
		t.Fatalf("%+v, %v", e, err)
	}
	if top := slices.MaxFunc(e.Tokens, func(a, b emotion.Span) int { return int(1e6 * (a.Weight - b.Weight)) }); top.Start != len("it was ") {
		t.Errorf("the weights are %+v", e.Tokens)
	}
	if missing := model.Missing([]emotion.Document{{Text: "a"}, {Text: "b", Article: "c"}}); !slices.Equal(missing, []string{"votes"}) {
		t.Errorf("of %v, %v are missing", model.Fields(), missing)
	}
}

func TestAFieldThatNoTrainingRowHadIsNotMissed(t *testing.T) {
	examples := reviews(60, 1)
	for i := range examples {
		examples[i].Context = nil
	}
	model := fitNetwork(t, smallNetwork(fusion.Context{}), examples, emotion.Training{Epochs: 1}).(*emotion.Trained)
	if missing := model.Missing([]emotion.Document{{Text: "a"}}); len(missing) > 0 {
		t.Errorf("%v are missing", missing)
	}
}

func TestATextEncoderTakesThePlaceOfTheOthers(t *testing.T) {
	net := smallNetwork()
	net.Text = initials{}
	if _, err := net.Fit(t.Context(), reviews(20, 1), emotion.Training{}); err == nil || !strings.Contains(err.Error(), "takes the place") {
		t.Error(err)
	}
}
