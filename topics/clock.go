package topics

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/calendar"
)

// Slice is a unit of the calendar.
type Slice = calendar.Unit

// The slices. Weeks start on Monday.
const (
	NoSlice = calendar.None
	Day     = calendar.Day
	Week    = calendar.Week
	Month   = calendar.Month
	Year    = calendar.Year
)

// clock maps the times of the training data into (0, 1).
type clock calendar.Range

// margin keeps times off 0 and 1, where a Beta density is zero or infinite.
const margin = 0.01

// widened returns the clock with the documents' times in its range, all but
// strays such as a zero timestamp read as 1970. So many earlier documents made c.
func (c clock) widened(docs []emotion.Document, by Slice, earlier int) clock {
	var times []int64
	for i := range docs {
		if when := docs[i].Time; calendar.Given(when) {
			times = append(times, by.Start(when).Unix())
		}
	}
	return clock(calendar.Range(c).Widened(times, earlier))
}

// holds reports whether t is given and, rounded down to its slice, within the range.
func (c clock) holds(t time.Time, by Slice) bool {
	return !t.IsZero() && calendar.Range(c).Holds(by.Start(t).Unix())
}

// strays lists the times of the documents that the range leaves out.
func (c clock) strays(docs []emotion.Document, by Slice) (times []time.Time) {
	for i := range docs {
		if when := docs[i].Time; !when.IsZero() && !c.holds(when, by) {
			times = append(times, when)
		}
	}
	return times
}

// The years 0 to 9999, outside which a time has no JSON form.
const minSeconds, maxSeconds = -62167219200, 253402300799

func (c clock) check() error {
	if c.First < minSeconds || c.First > c.Last || c.Last > maxSeconds {
		return errors.New("the topic model's range of times is out of order")
	}
	return nil
}

// checkTimes refuses a time that a model could not save, such as milliseconds taken for seconds.
func checkTimes(docs []emotion.Document) error {
	for i := range docs {
		if when := docs[i].Time; !when.IsZero() && (when.Year() < 2 || when.Year() > 9998) {
			return &emotion.DocumentError{Index: i, Err: fmt.Errorf("the time %v is not within the years 2 to 9998", when)}
		}
	}
	return nil
}

func (c clock) span() float64 { return calendar.Range(c).Seconds() }

// position places a time outside the range at the nearer end.
func (c clock) position(t time.Time) float64 {
	if c.span() == 0 {
		return 0.5
	}
	return margin + (1-2*margin)*clamp((float64(t.Unix())-float64(c.First))/c.span(), 0, 1)
}

// time is the inverse of position, and zero if no time is known.
func (c clock) time(position float64) time.Time {
	if !c.Known {
		return time.Time{}
	}
	seconds := c.span() * clamp((position-margin)/(1-2*margin), 0, 1)
	return time.Unix(c.First+int64(math.Round(seconds)), 0).UTC()
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }
