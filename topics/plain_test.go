package topics_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/store"
	"github.com/affect/affect/topics"
	"github.com/affect/affect/topics/internal/planted"
	"github.com/affect/affect/topics/report"
)

func TestVotesEmptyNoTopic(t *testing.T) {
	small := func(l topics.Learner) (n int) {
		_, m := fit(t, l, planted.Articles(200, 1), emotion.Training{Epochs: 100})
		for _, topic := range m.Topics(1) {
			if topic.Share < 0.4/float32(l.Topics) {
				n++
			}
		}
		return n
	}
	if held, free := small(topics.Learner{Topics: 16}), small(topics.Learner{Topics: 16, MinShare: new(0.0)}); held > 0 || free == 0 {
		t.Errorf("%d topics are nearly empty, and %d with no least share", held, free)
	}
}

func TestConsensusFavoursTheVotesOfReadersWhoAgree(t *testing.T) {
	examples := []emotion.Example{
		{Text: strings.Repeat("flood ", 1000), Votes: map[string]float64{"sad": 1}},
		{Text: strings.Repeat("flood ", 1000), Votes: map[string]float64{"sad": 1, "wow": 1}},
	}
	sad := func(consensus bool) float32 {
		_, m := fit(t, topics.Learner{Topics: 1, Consensus: consensus}, examples, emotion.Training{Epochs: 5, AllRows: true})
		return m.Topics(1)[0].Votes[0]
	}
	if with, without := sad(true), sad(false); with < 0.96 || without > 0.75 {
		t.Errorf("sad has %v of the votes by consensus, and %v without", with, without)
	}
}

func TestTextsAloneGivePlainTopicsOverTime(t *testing.T) {
	examples := planted.Articles(200, 1)
	for i := range examples {
		examples[i].Votes = nil
	}
	learner := topics.Learner{Topics: 4}
	for _, name := range []string{"btmese", "etot"} {
		l := variants[name]
		first, _ := fit(t, l, examples[:150], emotion.Training{Seed: 1})
		model, _ := fit(t, l, examples[150:], emotion.Training{From: first, Epochs: 10})
		saved := store.New()
		if err := model.(*emotion.Trained).Save(saved); err != nil {
			t.Fatal(err)
		}
		loaded := must(emotion.Restore(model.(*emotion.Trained).Scorer().Family(), saved))(t)
		if _, err := loaded.Predict(t.Context(), examples[0].Document); !errors.Is(err, emotion.ErrNoLabels) {
			t.Errorf("%s: predicting gives %v", name, err)
		}
		if _, err := l.Fit(t.Context(), planted.Articles(20, 1), emotion.Training{From: loaded}); err == nil {
			t.Errorf("%s went on with votes", name)
		}
		m := must(topics.Of(loaded))(t)
		for _, story := range planted.Stories {
			if topic := topicOf(t, m, story); days(topic.Time, story.Peak) > 30 {
				t.Errorf("%s dates %s at %v", name, story.Name, topic.Time)
			}
		}
		var page strings.Builder
		if err := report.Write(&page, m, report.Options{}); err != nil || strings.Contains(page.String(), `id="emotions"`) {
			t.Errorf("%s: the report shows emotions, or %v", name, err)
		}
	}
	if _, m := fit(t, variants["etm"], examples, emotion.Training{Epochs: 10}); len(m.Topics(1)) == 0 {
		t.Error("etm has no topics")
	}
	if best, _, err := learner.ChooseTopics(t.Context(), examples, []int{1, 4}, emotion.Training{Epochs: 40}); best != 4 {
		t.Errorf("chose %d topics (%v)", best, err)
	}
}
