package topics

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/affect/affect/emotion"
)

// Slice is a unit of the calendar.
type Slice string

// The slices. Weeks start on Monday.
const (
	NoSlice Slice = "none"
	Day     Slice = "day"
	Week    Slice = "week"
	Month   Slice = "month"
	Year    Slice = "year"
)

// start returns the first day of the slice that holds t in t's own zone, as midnight UTC.
func (s Slice) start(t time.Time) time.Time {
	year, month, day := t.Date()
	switch s {
	case NoSlice:
		return t
	case Week:
		day -= (int(t.Weekday()) + 6) % 7
	case Month:
		day = 1
	case Year:
		month, day = time.January, 1
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// clock maps the times of the training data into (0, 1).
type clock struct {
	Known       bool
	First, Last int64 // Unix seconds
}

const secondsPerDay = 24 * 60 * 60

// margin keeps times off 0 and 1, where a Beta density is zero or infinite.
const margin = 0.01

// The least range of times that a gap is measured against: for new data, and
// for data that adds to a model, which may well come some months later.
const (
	leastSpan      = 30 * secondsPerDay
	leastLaterSpan = 365 * secondsPerDay
)

// widened returns the clock with the documents' times in its range, all but
// strays such as a zero timestamp read as 1970. So many earlier documents made c.
//
// The range grows from c, or from the middle half of the times. It stops at a gap
// that is longer than itself, by a factor that grows with the share of the times
// beyond: twice for 1%, and 21 times for a fifth.
func (c clock) widened(docs []emotion.Document, by Slice, earlier int) clock {
	var times []int64
	for i := range docs {
		if when := docs[i].Time; !when.IsZero() && !isEpoch(when) {
			times = append(times, by.start(docs[i].Time).Unix())
		}
	}
	if len(times) == 0 {
		return c
	}
	slices.Sort(times)
	least := float64(leastLaterSpan)
	if quarter := len(times) / 4; !c.Known {
		c, least, earlier = clock{true, times[quarter], times[len(times)-1-quarter]}, leastSpan, 0
	}
	near := func(gap int64, beyond int) bool {
		return float64(gap) <= max(c.span(), least)*(1+100*float64(beyond)/float64(earlier+len(times)))
	}
	before, _ := slices.BinarySearch(times, c.First)
	after, _ := slices.BinarySearch(times, c.Last+1)
	for {
		switch {
		case before > 0 && near(c.First-times[before-1], before):
			before--
			c.First = times[before]
		case after < len(times) && near(times[after]-c.Last, len(times)-after):
			c.Last = times[after]
			after++
		default:
			return c
		}
	}
}

// isEpoch finds a zero timestamp in any zone. It stands for no time, however many rows have it.
func isEpoch(t time.Time) bool {
	const zones = 14 * 60 * 60
	return -zones <= t.Unix() && t.Unix() <= zones
}

// holds reports whether t is given and, rounded down to its slice, within the range.
func (c clock) holds(t time.Time, by Slice) bool {
	seconds := by.start(t).Unix()
	return c.Known && !t.IsZero() && c.First <= seconds && seconds <= c.Last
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

func (c clock) span() float64 { return float64(c.Last) - float64(c.First) }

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
