package dataset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/affect/affect/dataset/table"
	"github.com/affect/affect/dataset/textfile"
)

// DateOrder says how to read a date such as 01/02/2024.
type DateOrder string

// The orders of a date's parts. Without one, an ambiguous date is an error unless
// another in the file shows the order; in a pipe, that one has to come first.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
	YearFirst  DateOrder = "ymd"
)

func (o DateOrder) validate() error {
	if o != "" && o != DayFirst && o != MonthFirst && o != YearFirst {
		return fmt.Errorf("unknown date order %q; the orders are dmy, mdy and ymd", o)
	}
	return nil
}

var (
	errDateOrder = textfile.Needs(errors.New("the order of day, month and year is ambiguous"), "DateOrder", roleTime.option())
	errNotDate   = textfile.Needs(errors.New("not a date; write it like 2012-03-01T10:30:00+08:00"), roleTime.option())
)

// dateParser reads the times of one file. Those without a zone are UTC, so that
// a file reads the same on every machine.
type dateParser struct {
	order  DateOrder
	given  bool // by the user, not by another row
	layout int  // of the usual ones, the last that fitted

	lookAhead func() DateOrder // finds what later rows show; nil for a pipe
	places    map[string]*time.Location
}

// usualLayouts are those that programs write, Twitter's last. They spare most files the slower search for a date's parts.
var usualLayouts = [...]string{time.RFC3339, time.DateTime, time.DateOnly, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05", "2006/1/2 15:04", time.RubyDate}

// parse reads all of a value or refuses it.
func (p *dateParser) parse(value string) (time.Time, error) {
	for i := range usualLayouts {
		i = (i + p.layout) % len(usualLayouts)
		if t, err := time.Parse(usualLayouts[i], value); err == nil {
			p.layout = i
			return t, nil
		}
	}
	const longest = 100
	text := strings.TrimSpace(norm.NFKC.String(value))
	t, err := time.Time{}, errNotDate
	switch {
	case missing(text):
		return t, nil
	case isDecimal(text):
		if t, ok := numberToTime(text); ok {
			return t, nil
		}
	case len(text) <= longest:
		t, err = p.parseWritten(text)
	}
	if err != nil {
		return time.Time{}, fmt.Errorf("%s: %w", textfile.Quote(value), err)
	}
	return t, nil
}

// parseWritten takes the clock and the zone out of text. What is left must be a date.
func (p *dateParser) parseWritten(text string) (time.Time, error) {
	before, clock, after, ok := cutClock(text)
	if !ok {
		return time.Time{}, errNotDate
	}
	rest, zone := p.cutZone(before, after)
	year, month, day, err := p.date(rest)
	if err != nil {
		return time.Time{}, err
	}
	if _, m, d := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Date(); int(m) != month || d != day || year < 1000 {
		return time.Time{}, errNotDate
	}
	return time.Date(year, time.Month(month), day, 0, 0, int(clock/time.Second), int(clock%time.Second), zone), nil
}

var (
	// filler is what a date may hold that says nothing more.
	filler    = regexp.MustCompile(`(?i)\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|at|of|on)\b|(?:星期|周|週)[一二三四五六日天]|(\d)(?:st|nd|rd|th)\b`)
	monthName = regexp.MustCompile(`(?i)jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?`)
)

func splitsDate(r rune) bool { return strings.ContainsRune(" -/.,:'()年月日号號", r) }

// hasWords spares most dates the search for names.
func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) && !splitsDate(r) })
}

func (p *dateParser) date(text string) (year, month, day int, err error) {
	if hasWords(text) {
		text = filler.ReplaceAllString(text, "$1 ")
		if name := monthName.FindString(text); name != "" {
			t, _ := time.Parse("Jan", name[:3])
			month, text = int(t.Month()), strings.Replace(text, name, " ", 1)
		}
	}
	parts := strings.FieldsFunc(text, splitsDate)
	if len(parts) == 1 && len(parts[0]) == len("20060102") && isDigits(parts[0]) {
		parts = []string{parts[0][:4], parts[0][4:6], parts[0][6:]}
	}
	if len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool { return !isDigits(part) || len(part) > 4 }) {
		return 0, 0, 0, errNotDate
	}
	if month > 0 { // the day comes before the year, unless that is in full
		parts = slices.Insert(parts, 1, strconv.Itoa(month))
		if len(parts) == 3 && len(parts[0]) < 4 && (p.order != YearFirst || len(parts[2]) == 4) {
			slices.Reverse(parts)
		}
	} else if parts, err = p.yearFirst(parts, text); err != nil {
		return 0, 0, 0, err
	}
	if len(parts) == 2 && len(parts[0]) == 4 || len(parts) == 1 && strings.Contains(text, "年") {
		parts = append(parts, "1", "1")[:3]
	}
	if len(parts) != 3 {
		return 0, 0, 0, errNotDate
	}
	if year = number(parts[0]); len(parts[0]) == 2 {
		t, _ := time.Parse("06", parts[0])
		year = t.Year()
	}
	return year, number(parts[1]), number(parts[2]), nil
}

// number reads digits, and is zero for none.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// yearFirst puts the numbers of the date in text in order.
func (p *dateParser) yearFirst(parts []string, text string) ([]string, error) {
	if len(parts) != 3 || len(parts[0]) == 4 || strings.Contains(text, "年") || p.order == YearFirst && len(parts[2]) <= 2 {
		return parts, nil
	}
	order, err := p.orderOf(number(parts[0]), number(parts[1]), parts[2], strings.Contains(text, "."))
	if order == MonthFirst {
		return []string{parts[2], parts[0], parts[1]}, err
	}
	return []string{parts[2], parts[1], parts[0]}, err
}

// orderOf decides between day first and month first.
func (p *dateParser) orderOf(first, second int, year string, dotted bool) (DateOrder, error) {
	if p.given && p.order != YearFirst {
		return p.order, nil
	}
	shown := p.order
	switch {
	case len(year) != 4:
		shown = ""
	case first > 12, dotted && second <= 12 && p.order == "":
		shown = DayFirst
	case second > 12:
		shown = MonthFirst
	case first == second:
		return DayFirst, nil
	case p.order == "" && p.lookAhead != nil:
		shown = p.lookAhead()
	}
	if shown == "" || shown == YearFirst {
		return "", errDateOrder
	}
	if p.order != "" && shown != p.order {
		return "", fmt.Errorf("the dates above are in another order, so %w", errDateOrder)
	}
	p.order = shown
	return shown, nil
}

// numberToTime tells a year, an Excel date, 20120301 and Unix times apart by their lengths.
func numberToTime(decimal string) (time.Time, bool) {
	whole, fraction, _ := strings.Cut(decimal, ".")
	if !isDigits(whole) {
		return time.Time{}, false
	}
	const compact = "20060102150405"
	switch n := len(whole); n {
	case 4, 6, 8, 12, 14:
		if t, err := time.Parse(compact[:n], whole); err == nil && t.Year() < 2200 && (n <= 8 || t.Year() >= 1900) {
			return t, strings.Trim(fraction, "0") == ""
		}
	case 5:
		days, err := strconv.ParseFloat(decimal, 64)
		return table.SerialTime(days), err == nil
	}
	// Seconds since 1970 have 9 or 10 digits; each finer unit adds three.
	if n := len(whole); n >= 9 && n <= 19 && n%3 != 2 {
		digits := 9 + n%3
		seconds, _ := strconv.ParseInt(whole[:digits], 10, 64)
		nanoseconds, _ := strconv.ParseInt((whole[digits:] + fraction + "000000000")[:9], 10, 64)
		return time.Unix(seconds, nanoseconds).UTC(), true
	}
	return time.Time{}, false
}
