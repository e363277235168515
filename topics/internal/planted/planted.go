// Package planted writes articles with known topics, for tests.
package planted

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/affect/affect/emotion"
)

// Story is a planted topic. Its words are Name followed by a letter.
type Story struct {
	Name, Phrase, Emotion string
	Peak                  time.Time
}

func date(month time.Month) time.Time { return time.Date(2020, month, 15, 0, 0, 0, 0, time.UTC) }

// Stories lists the planted topics.
var Stories = []Story{
	{"flood", "river bank", "sad", date(time.February)},
	{"fraud", "central bank", "angry", date(time.May)},
	{"panda", "baby boom", "love", date(time.August)},
	{"comet", "sonic boom", "wow", date(time.November)},
}

// Articles returns n articles; article i is mostly about story i mod 4, and
// most of its votes go to that story's emotion.
func Articles(n int, seed uint64) []emotion.Example {
	r := rand.New(rand.NewPCG(seed, 1))
	examples := make([]emotion.Example, n)
	for i := range examples {
		story, e := Stories[i%len(Stories)], &examples[i]
		var text []string
		for range 30 {
			from := story
			if r.IntN(10) == 0 {
				from = Stories[r.IntN(len(Stories))]
			}
			if r.IntN(8) == 0 {
				text = append(text, from.Phrase)
			} else {
				text = append(text, fmt.Sprintf("%s%c", from.Name, 'a'+r.IntN(20)))
			}
		}
		e.ID, e.Text, e.Votes = fmt.Sprint("a", i), "the "+strings.Join(text, " "), map[string]float64{}
		for _, other := range Stories {
			e.Votes[other.Emotion] = float64(r.IntN(10))
		}
		e.Votes[story.Emotion] += 50
		e.Time = story.Peak.AddDate(0, 0, int(15*r.NormFloat64()))
	}
	return examples
}
