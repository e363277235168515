package dataset

import (
	"regexp"
	"strings"
	"time"
)

var (
	timeOfDay = regexp.MustCompile(`^\s*(` + dayParts + `)?\s*\d\d?[:：时点]`)

	compactClock = regexp.MustCompile(`^(\d{8})[T ](\d\d)(\d\d)(\d\d)`)
	clockPattern = regexp.MustCompile(`(?i)(?:(` + dayParts + `) ?|^|(\d)T|([^\d+]))(\d\d?)` +
		`(?::(\d\d?)(?::(\d\d?)(?:[.,](\d+))?)?(?: ?([ap])\.?m\b\.?)?` + // 8:05:30.5 pm
		`| ?([ap])\.?m\b\.?` + // 8 pm
		`|[时時点點](?:(半)|整|钟|(\d\d?)分?(?:(\d\d?)秒)?)?)`) // 8点05分30秒
	clockRange = regexp.MustCompile(` \d\d?:\d\d-\d\d?:\d\d$`)
)

const dayParts = `凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|晚间`

// cutClock finds the time since midnight in text, and reports whether that is a real one.
// Without any, all of text comes before it.
func cutClock(text string) (before string, clock time.Duration, after string, ok bool) {
	if day, plain, _ := strings.CutLast(text, " "); !hasWords(day) && !strings.Contains(day, ":") { // as most are, and quickly
		for _, layout := range []string{"15:04", time.TimeOnly} {
			if t, err := time.Parse(layout, plain); err == nil {
				return day, t.Sub(t.Truncate(24 * time.Hour)), "", true
			}
		}
		if plain == "" {
			return day, 0, "", true
		}
	}
	text = compactClock.ReplaceAllString(text, "$1 $2:$3:$4")
	spans := clockPattern.FindStringSubmatchIndex(text)
	if spans == nil {
		return text, 0, "", true
	}
	group := func(i int) string { return text[max(spans[2*i], 0):max(spans[2*i+1], 0)] }
	hour, ok := hourOf(number(group(4)), strings.ToLower(group(1)+group(8)+group(9)))
	minute, second := number(group(5)+group(11)), number(group(6)+group(12))
	if group(10) != "" {
		minute = 30
	}
	clock = time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(number((group(7) + "000000000")[:9]))
	return text[:spans[0]] + group(2) + group(3), clock, text[spans[1]:], ok && minute < 60 && second < 60 && !clockRange.MatchString(text)
}

// hourOf puts an hour in a part of the day on the 24-hour clock.
func hourOf(hour int, part string) (_ int, ok bool) {
	switch part {
	case "":
		return hour, hour < 24
	case "a", "凌晨", "清晨", "早上", "早晨", "上午":
		return hour % 12, hour <= 12
	case "p", "下午", "傍晚":
		return hour%12 + 12, hour < 24
	case "中午":
		return (hour+2)%12 + 10, hour <= 14 && (hour >= 10 || hour == 1 || hour == 2)
	case "晚上", "晚间": // whose 12 o'clock ends the day
		return (hour-1)%12 + 13, hour >= 5 && hour < 24 && (hour <= 12 || hour >= 17)
	}
	return 0, false
}

var (
	// A name after an offset only repeats it.
	offsetPattern = regexp.MustCompile(`(?:\b(?:UTC|GMT|[A-Z]{3}) ?|^| )([+-])(\d\d?)(?::?([0-5]\d))?\b(?: ?\([^()\d]+\)|\[[\w/]+\]| [A-Z]{3,5}$| [+-]\d\d$)?`)
	zoneName      = regexp.MustCompile(`\[?\b[A-Z][A-Za-z]+(?:/[A-Z][A-Za-z_-]+)+\]?|\b(?:[A-Z]{3,4}|[Zz]|utc|gmt)\b|北京时间`)

	// CST, IST and BST each stand for several zones.
	zoneHours = map[string]int{
		"Z": 0, "UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
		"CET": 1, "CEST": 2, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "北京时间": 8,
	}
)

// cutZone takes a zone that it knows out of what stands before and after the clock.
func (p *dateParser) cutZone(before, after string) (rest string, _ *time.Location) {
	if after == "" && !hasWords(before) {
		return before, time.UTC
	}
	if i := max(strings.Index(before, "UTC"), strings.Index(before, "GMT")); i >= 0 { // a date with no clock
		before, after = before[:i], before[i:]+after
	}
	if m := offsetPattern.FindStringSubmatch(after); m != nil && number(m[2]) <= 14 {
		seconds := (number(m[2])*60 + number(m[3])) * 60
		if m[1] == "-" {
			seconds = -seconds
		}
		return before + " " + strings.Replace(after, m[0], " ", 1), time.FixedZone("", seconds)
	}
	rest = before + " " + after
	for _, name := range zoneName.FindAllString(rest, -1) {
		if zone := p.zone(strings.Trim(name, "[]")); zone != nil {
			return strings.Replace(rest, name, " ", 1), zone
		}
	}
	return rest, time.UTC
}

// zone is nil for an unknown name.
func (p *dateParser) zone(name string) *time.Location {
	if hours, ok := zoneHours[strings.ToUpper(name)]; ok {
		return time.FixedZone("", hours*60*60)
	}
	if p.places[name] == nil && strings.Contains(name, "/") {
		if place, err := time.LoadLocation(name); err == nil {
			p.places[name] = place
		}
	}
	return p.places[name]
}
