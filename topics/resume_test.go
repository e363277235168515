package topics_test

import (
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/topics"
	"github.com/affect/affect/topics/internal/planted"
)

func TestOneSidedBatchDoesNotUndoAModel(t *testing.T) {
	earlier, _ := fit(t, variants["btmese"], planted.Articles(400, 1), emotion.Training{})
	batch, week := planted.Articles(600, 2), time.Date(2021, time.February, 1, 0, 0, 0, 0, time.UTC)
	for i := range batch {
		batch[i].Votes, batch[i].Time = map[string]float64{"sad": 10}, week
	}
	model, m := fit(t, variants["btmese"], batch, emotion.Training{From: earlier})
	if got := must(emotion.Evaluate(t.Context(), model, planted.Articles(100, 3)))(t).Accuracy; got < 0.99 {
		t.Errorf("accuracy fell to %v", got)
	}
	survey, articles := m.Survey(), 0
	for _, p := range survey.Periods {
		articles += p.Articles
	}
	last := survey.Periods[len(survey.Periods)-1]
	if sad := last.Votes[slices.Index(m.Labels(), "sad")]; articles != 1000 || survey.Articles != 1000 || last.Articles != 600 || sad < 0.999 {
		t.Errorf("the timeline has %d of %d articles, and ends with %+v", articles, survey.Articles, last)
	}
}

func TestTextWithoutItsTimeIsJudgedAsByTextAlone(t *testing.T) {
	l, undated := variants["btmese"], planted.Articles(400, 1)
	for i := range undated {
		undated[i].Time = time.Time{}
	}
	alone, _ := fit(t, l, undated, emotion.Training{})
	l.UseTime = true
	timed, m := fit(t, l, planted.Articles(400, 1), emotion.Training{})
	if got := m.Fields(); !slices.Equal(got, []string{"text", "time"}) {
		t.Errorf("it reads %q", got)
	}
	for _, when := range []time.Time{{}, time.Unix(0, 0)} {
		for _, e := range planted.Articles(20, 2) {
			doc := emotion.Document{Text: e.Text, Time: when}
			got, want := must(timed.Predict(t.Context(), doc))(t), must(alone.Predict(t.Context(), doc))(t)
			if got.Label != want.Label || math.Abs(got.Scores[got.Label]-want.Scores[want.Label]) > 0.05 {
				t.Errorf("at %v: got %v, want %v", when, got.Scores, want.Scores)
			}
		}
	}
}

func TestManyZeroTimestampsAreNoTimes(t *testing.T) {
	examples := planted.Articles(300, 1)
	for i := range 200 {
		examples[i].Time = time.Unix(0, 0)
	}
	_, m := fit(t, variants["etot"], examples, emotion.Training{})
	if first, _ := m.TimeRange(); first.Year() < 2019 || m.Survey().Strays != 200 || m.Survey().Slice == topics.Year {
		t.Errorf("times start at %v, by %s, with %d strays", first, m.Survey().Slice, m.Survey().Strays)
	}
}

func TestStopWordsFromAFile(t *testing.T) {
	l := variants["etot"]
	l.StopFile = filepath.Join(t.TempDir(), "stop.txt")
	if err := os.WriteFile(l.StopFile, []byte("\uFEFF# not panda\r\nRiver | nor baby\r\n\"\r\nbank,boom\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, m := fit(t, l, planted.Articles(100, 1), emotion.Training{})
	words := must(saved(t, m).GetStrings("vocabulary"))(t)
	if slices.Contains(words, "river") || slices.Contains(words, "boom") || !slices.Contains(words, "baby") {
		t.Errorf("the words are %q", words)
	}
	if kept := m.Family().(topics.Learner); kept.StopFile != "" || !slices.Equal(kept.StopWords, []string{"River", "bank", "boom"}) {
		t.Errorf("the spec has %q and %q", kept.StopFile, kept.StopWords)
	}
}

func TestTopicsThatCannotFitAreRefused(t *testing.T) {
	examples := planted.Articles(10_000, 1)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100e6))
	if _, err := (topics.Learner{Topics: 1000}).Fit(t.Context(), examples, emotion.Training{}); err == nil || !strings.Contains(err.Error(), "GB of memory") {
		t.Errorf("got %v", err)
	}
}
