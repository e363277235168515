package topics_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/topics"
	"github.com/affect/affect/topics/internal/planted"
)

func TestStrayTimesCountAsNone(t *testing.T) {
	epoch, typo := time.Unix(0, 0), time.Date(2202, time.May, 1, 0, 0, 0, 0, time.UTC)
	for name, strays := range map[string][]time.Time{
		"one":        {epoch},
		"both sides": {epoch, typo, epoch.AddDate(20, 0, 0)},
		"a tenth":    slices.Repeat([]time.Time{epoch}, 20),
	} {
		undated, misdated := planted.Articles(200, 1), planted.Articles(200, 1)
		for i, when := range strays {
			undated[i].Time, misdated[i].Time = time.Time{}, when
		}
		var notices string
		_, want := fit(t, variants["btmese"], undated, emotion.Training{Epochs: 20})
		model, got := fit(t, variants["btmese"], misdated, emotion.Training{Epochs: 20, Notice: func(s string) { notices += s }})
		if a, b := got.Topics(0)[0].Dates, want.Topics(0)[0].Dates; a != b || !strings.Contains(notices, "undated") {
			t.Errorf("%s: a topic is dated %v, want %v; the notices are %q", name, a, b, notices)
		}
		for _, s := range []*topics.Survey{got.Survey(), must(got.SurveyOf(t.Context(), misdated))(t)} {
			if s.Slice != want.Survey().Slice || len(s.Periods) != len(want.Survey().Periods) || s.Strays != len(strays) {
				t.Errorf("%s: %d periods of a %s, and %d strays", name, len(s.Periods), s.Slice, s.Strays)
			}
		}
		if off := *must(topics.Evaluate(t.Context(), model, misdated))(t).DaysOff; off > 30 {
			t.Errorf("%s: %v days off", name, off)
		}
	}
}

func TestQuietMonthsAndLaterBatchesStayOnTheTimeAxis(t *testing.T) {
	examples := planted.Articles(100, 1)
	start := time.Date(2020, time.March, 1, 0, 0, 0, 0, time.UTC)
	for i := range examples {
		if examples[i].Time = start.AddDate(0, 0, i%5); i >= 90 {
			examples[i].Time = start.AddDate(0, 6, 0)
		}
	}
	earlier, m := fit(t, variants["etot"], examples, emotion.Training{Epochs: 5})
	if first, last := m.TimeRange(); !first.Equal(start) || !last.Equal(start.AddDate(0, 6, 0)) {
		t.Errorf("the range is %v to %v", first, last)
	}
	examples[0].Time, examples[1].Time = time.Unix(0, 0), start.AddDate(1, 6, 0)
	_, m = fit(t, variants["etot"], examples[:2], emotion.Training{Epochs: 5, From: earlier})
	if first, last := m.TimeRange(); !first.Equal(start) || !last.Equal(examples[1].Time) {
		t.Errorf("after going on, the range is %v to %v", first, last)
	}
}
