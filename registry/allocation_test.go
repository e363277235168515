package registry_test

import (
	"math"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/emotiontest"
	"github.com/affect/affect/registry"
)

// fewestAllocations takes the best of many runs, since under the race detector pools drop some of what they are given.
func fewestAllocations(run func()) float64 {
	fewest := math.Inf(1)
	for range 30 {
		fewest = min(fewest, testing.AllocsPerRun(1, run))
	}
	return fewest
}

func TestAWarmNetworkAllocatesOnlyItsResult(t *testing.T) {
	examples := emotiontest.Examples()[:4]
	var scores map[string]float64
	result := fewestAllocations(func() { scores = map[string]float64{"anger": 0, "joy": 0, "sadness": 1} })
	networks := 0
	for _, preset := range registry.Presets() {
		family, err := registry.Preset(preset.Name, "words.dim=12", "words.start=random")
		if network, ok := family.(emotion.Network); err != nil || !ok || network.Text != nil || preset.Rival {
			continue
		}
		model, err := family.Fit(t.Context(), examples, emotion.Training{Epochs: 1})
		if err != nil {
			t.Fatal(err)
		}
		networks++
		for _, doc := range []emotion.Document{examples[3].Document, {}, {Text: "房间很好。Good room!"}} {
			got := fewestAllocations(func() {
				p, _ := model.Predict(t.Context(), doc)
				scores = p.Scores
			})
			if got > result || len(scores) != 3 {
				t.Errorf("%s on %q: %v allocations for %v, which takes %v", preset.Name, doc.Text, got, scores, result)
			}
		}
	}
	if networks < 15 {
		t.Errorf("only %d presets were tried", networks)
	}
}
