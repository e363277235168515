package dataset

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/araddon/dateparse"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"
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
		return fmt.Errorf("unknown --date-order %q; the orders are dmy, mdy and ymd", o)
	}
	return nil
}

var (
	errDateOrder = errors.New("give the order with --date-order dmy, mdy or ymd, or ignore the column with --time-column=-")

	numericDate = regexp.MustCompile(`^(\d{1,4}) ?([-/.年]) ?(\d{1,2})(?: ?[-/.月] ?(\d{1,4}) ?[日号]?| ?月)?(?:[T, ]*(\D*\d+[:时点].*))?$`)
	timeOfDay   = regexp.MustCompile(`^\s*\d\d?:\d\d`)
	chineseTime = regexp.MustCompile(`^(上午|下午)? ?(\d+)[:时点](\d*)[:分]?(\d*)秒?$`)

	// Go takes an abbreviation that it does not know for UTC. CST is left out, as it is also China's.
	zones = strings.NewReplacer(" EST", " -0500", " EDT", " -0400", " CDT", " -0500", " MST", " -0700",
		" MDT", " -0600", " PST", " -0800", " PDT", " -0700", " CET", " +0100", " CEST", " +0200")
)

// dateParser reads the times of one file. Those without a zone are UTC, so that
// a file reads the same on every machine.
type dateParser struct {
	order DateOrder
	given bool // by the user, not by another row

	lookAhead func() DateOrder // finds what later rows show; nil for a pipe
}

func (p *dateParser) parse(value string) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, value); err == nil {
		return t, nil
	}
	text := strings.TrimSpace(norm.NFKC.String(value))
	if missing(text) {
		return time.Time{}, nil
	}
	t, ok := time.Time{}, false
	if parts := numericDate.FindStringSubmatch(text); isDecimal(text) {
		t, ok = numberToTime(text)
	} else if parts != nil {
		day, err := p.isoDate(parts[1], parts[2], parts[3], parts[4])
		if err != nil {
			return t, fmt.Errorf("the date %s %w", quote(value), err)
		}
		t, ok = parseWords(strings.TrimSpace(day + " " + westernClock(parts[5])))
	} else if strings.ContainsAny(text, "ABCDEFGJMNOPSUabcdefgjmnopsu") { // a month's name
		t, ok = parseWords(text)
	}
	if !ok {
		return t, fmt.Errorf("%s is not a date; write it like 2012-03-01T10:30:00+08:00, or ignore the column with --time-column=-",
			quote(value))
	}
	return t, nil
}

// isoDate puts three numbers in order. The third is empty for a year and month.
func (p *dateParser) isoDate(a, mark, b, c string) (string, error) {
	year, month, day := a, b, c
	switch {
	case len(a) == 4 && c == "":
		day = "1"
	case c == "":
		return "", errors.New("has no year; add it, or ignore the column with --time-column=-")
	case len(a) == 4, mark == "年", p.order == YearFirst && len(c) <= 2:
	default:
		order, err := p.orderOf(a, mark, b, c)
		if err != nil {
			return "", err
		}
		if year, month, day = c, b, a; order == MonthFirst {
			month, day = a, b
		}
	}
	if len(year) == 2 {
		if t, err := time.Parse("06", year); err == nil {
			year = strconv.Itoa(t.Year())
		}
	}
	return fmt.Sprintf("%s-%02s-%02s", year, month, day), nil
}

// orderOf decides between day first and month first.
func (p *dateParser) orderOf(a, mark, b, year string) (DateOrder, error) {
	if p.given && p.order != YearFirst {
		return p.order, nil
	}
	first, _ := strconv.Atoi(a)
	second, _ := strconv.Atoi(b)
	shown := p.order
	switch {
	case len(year) != 4:
		shown = ""
	case first > 12, mark == "." && second <= 12 && p.order == "":
		shown = DayFirst
	case second > 12:
		shown = MonthFirst
	case first == second:
		return DayFirst, nil
	case p.order == "" && p.lookAhead != nil:
		shown = p.lookAhead()
	}
	if shown == "" || shown == YearFirst {
		return "", fmt.Errorf("is ambiguous; %w", errDateOrder)
	}
	if p.order != "" && shown != p.order {
		return "", fmt.Errorf("is in another order than those above; %w", errDateOrder)
	}
	p.order = shown
	return shown, nil
}

// westernClock turns 下午3点5分 into 3:05:00 PM.
func westernClock(clock string) string {
	parts := chineseTime.FindStringSubmatch(clock)
	if parts == nil {
		return clock
	}
	clock = fmt.Sprintf("%s:%02s:%02s", parts[2], parts[3], parts[4])
	switch parts[1] {
	case "上午":
		return clock + " AM"
	case "下午":
		return clock + " PM"
	}
	return clock
}

func parseWords(text string) (t time.Time, ok bool) {
	const longest = 80
	if len(text) > longest {
		return t, false
	}
	t, err := dateparse.ParseIn(zones.Replace(text), time.UTC)
	zone, offset := t.Zone()
	unknownZone := offset == 0 && zone != "" && zone != "UTC" && zone != "GMT" && !isDecimal(zone)
	return t, err == nil && t.Year() >= 1000 && !unknownZone
}

// numberToTime tells a year, an Excel date, 20120301 and Unix times apart by their lengths.
func numberToTime(number string) (time.Time, bool) {
	whole, fraction, _ := strings.Cut(number, ".")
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
		return excelTime(number, false)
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

func excelTime(serial string, from1904 bool) (time.Time, bool) {
	const year10000 = 2958466
	days, err := strconv.ParseFloat(serial, 64)
	if err != nil || !(days < year10000) {
		return time.Time{}, false
	}
	t, err := excelize.ExcelDateToTime(days, from1904)
	return t.Round(time.Second), err == nil
}
