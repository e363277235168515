package registry_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

func segmentedReviews() (examples []emotion.Example) {
	things, r := strings.Fields("酒店 房间 早餐 服务员 位置 的 也"), rand.New(rand.NewPCG(1, 1))
	for i := range 120 {
		label, opinions := "good", strings.Fields("满意 干净 不错")
		if i%2 == 0 {
			label, opinions = "bad", strings.Fields("失望 糟糕 难吃")
		}
		var words []string
		for range 3 {
			words = append(words, things[r.IntN(len(things))], opinions[r.IntN(len(opinions))])
		}
		examples = append(examples, emotion.Example{Text: strings.Join(words, " ") + " 。", Label: label})
	}
	return examples
}

func TestModelsOfSegmentedChineseReadItWithoutSpaces(t *testing.T) {
	if testing.Short() {
		t.Skip("slow on the portable kernels")
	}
	const network = "type: network, tokenizer: words, words: {type: table, dim: 8, start: random}, sentence: pool, classifier: softmax"
	examples := segmentedReviews()
	for _, spec := range []string{
		"{type: topic, topics: 4}", "{type: word-emotion}", "{type: ngram}", "{type: ngram, tokenizer: whitespace}",
		"{type: ngram, tokenizer: {type: learned, min_count: 5}}", "{" + network + "}", "{" + network + ", sources: [lexicon, ngram, topics]}",
	} {
		fitted := check(check(registry.ParseSpec([]byte(spec))).Fit(t.Context(), examples, emotion.Training{Seed: 1}))
		model := check(registry.Load(bytes.NewReader(saved(t, fitted))))
		for _, e := range examples[:6] {
			want := check(model.Predict(t.Context(), e.Document))
			got := check(model.Predict(t.Context(), emotion.Document{Text: strings.ReplaceAll(e.Text, " ", "")}))
			if got.Label != e.Label || !maps.Equal(got.Scores, want.Scores) {
				t.Errorf("%s: %q is %s with %v, but without spaces %v", spec, e.Text, e.Label, want.Scores, got.Scores)
			}
		}
	}
}
