// Package calendar cuts a timeline into periods, and keeps stray dates from stretching it.
package calendar

import (
	"slices"
	"time"
)

// Unit is the length of a period.
type Unit string

// The units. Weeks start on Monday.
const (
	None  Unit = "none"
	Day   Unit = "day"
	Week  Unit = "week"
	Month Unit = "month"
	Year  Unit = "year"
)

// SecondsPerDay converts Unix times.
const SecondsPerDay = 24 * 60 * 60

// Start returns the first day of the period that holds t in t's own zone, as midnight UTC.
func (u Unit) Start(t time.Time) time.Time {
	year, month, day := t.Date()
	switch u {
	case None:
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

// Given is false of the zero time, and of a zero timestamp in any zone, however many rows have it.
func Given(t time.Time) bool {
	const zones = 14 * 60 * 60
	return !t.IsZero() && (t.Unix() < -zones || zones < t.Unix())
}

// Range is a stretch of time. The zero value is empty.
type Range struct {
	Known       bool
	First, Last int64 // Unix seconds
}

// Seconds is the length of the range.
func (r Range) Seconds() float64 { return float64(r.Last) - float64(r.First) }

// Holds reports whether a Unix time is within the range.
func (r Range) Holds(seconds int64) bool { return r.Known && r.First <= seconds && seconds <= r.Last }

// Starts lists the starts of the periods that the range touches.
func (r Range) Starts(u Unit) (starts []time.Time) {
	for seconds := r.First; r.Holds(seconds); seconds += SecondsPerDay {
		if start := u.Start(time.Unix(seconds, 0).UTC()); len(starts) == 0 || start.After(starts[len(starts)-1]) {
			starts = append(starts, start)
		}
	}
	return starts
}

// The least range of times that a gap is measured against: for new data, and
// for data that adds to a range, which may well come some months later.
const (
	leastSpan      = 30 * SecondsPerDay
	leastLaterSpan = 365 * SecondsPerDay
)

// Widened returns the range with some Unix times in it, all but strays.
// It sorts them. So many earlier times made r.
//
// The range grows from r, or from the middle half of the times. It stops at a gap
// that is longer than itself, by a factor that grows with the share of the times
// beyond: twice for 1%, and 21 times for a fifth.
func (r Range) Widened(times []int64, earlier int) Range {
	if len(times) == 0 {
		return r
	}
	slices.Sort(times)
	least := float64(leastLaterSpan)
	if quarter := len(times) / 4; !r.Known {
		r, least, earlier = Range{true, times[quarter], times[len(times)-1-quarter]}, leastSpan, 0
	}
	near := func(gap int64, beyond int) bool {
		return float64(gap) <= max(r.Seconds(), least)*(1+100*float64(beyond)/float64(earlier+len(times)))
	}
	before, _ := slices.BinarySearch(times, r.First)
	after, _ := slices.BinarySearch(times, r.Last+1)
	for {
		switch {
		case before > 0 && near(r.First-times[before-1], before):
			before--
			r.First = times[before]
		case after < len(times) && near(times[after]-r.Last, len(times)-after):
			r.Last = times[after]
			after++
		default:
			return r
		}
	}
}

// Unit returns the shortest unit, from the longest of least on, that gives few enough
// periods, and enough rows in each unless the next would give too few periods.
func (r Range) Unit(rows int, least ...Unit) Unit {
	const fewest, most, rowsEach = 8, 150, 30
	all, days := []Unit{Day, Week, Month, Year}, []float64{1, 7, 30, 365}
	periods := func(i int) float64 { return r.Seconds() / SecondsPerDay / days[i] }
	i := 0
	for _, unit := range least {
		i = max(i, slices.Index(all, unit))
	}
	for all[i] != Year && (periods(i) > most || periods(i)*rowsEach > float64(rows) && periods(i+1) >= fewest) {
		i++
	}
	return all[i]
}
