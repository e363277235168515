package table

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/nfp"
)

// cell is as a worksheet stores it.
type cell struct{ kind, style, value, formula string }

// text spells a cell in a way that no locale changes.
func (b *workbook) text(c cell) (string, error) {
	// pandas stores any text that starts with "=" as a formula. It has no result, or
	// zero in place of one, until Excel fails to work it out.
	noResult := c.value == "" && c.kind != "str" || c.value == "0" && b.uncalculated || c.value == "#NAME?"
	switch {
	case c.formula != "" && noResult:
		return "=" + unescape(c.formula), nil
	case c.value == "":
		return "", nil
	}
	switch c.kind {
	case "s":
		i, err := strconv.Atoi(strings.TrimSpace(c.value))
		if err != nil || i < 0 || i >= len(b.strings) {
			return "", damaged(errors.New("a cell refers to a text that is not there"))
		}
		return b.strings[i], nil
	case "b":
		return strconv.FormatBool(c.value == "1" || c.value == "true"), nil
	case "", "n":
		return b.number(c), nil
	}
	return unescape(c.value), nil
}

var escapes = regexp.MustCompile(`(?:_x[[:xdigit:]]{4}_)+`)

// unescape reads "_x000D_", the format's way to write a unit of UTF-16.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x000D_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

// numberKind is what a number format makes of a number.
type numberKind uint8

const (
	plainNumber numberKind = iota
	dateNumber
	durationNumber
)

func (b *workbook) number(c cell) string {
	kind := plainNumber
	if style, _ := strconv.Atoi(c.style); style >= 0 && style < len(b.formats) {
		kind = b.formats[style]
	}
	if kind == plainNumber && !strings.ContainsAny(c.value, ".eE") { // keeps every digit of a long id
		return c.value
	}
	number, err := strconv.ParseFloat(c.value, 64)
	const year10000 = 2958466
	switch {
	case err != nil:
		return c.value
	case kind == plainNumber, !(number >= 0 && number < year10000):
		return strconv.FormatFloat(number, 'f', -1, 64)
	case kind == durationNumber, number < 1:
		seconds := int64(math.Round(number * secondsInDay))
		return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	case b.from1904:
		const from1900To1904 = 1462
		number += from1900To1904
	}
	return strings.TrimSuffix(SerialTime(number).Format(time.DateTime), " 00:00:00")
}

const secondsInDay = 24 * 60 * 60

// SerialTime reads a spreadsheet's count of days since 1900, to the second.
func SerialTime(days float64) time.Time {
	const to1970, toMarch1900 = 25569, 61
	if days < toMarch1900 { // spreadsheets count a 29 February 1900
		days++
	}
	return time.Unix(int64(math.Round((days-to1970)*secondsInDay)), 0).UTC()
}

func (b *workbook) loadFormats(part string) error {
	if b.parts[part] == nil {
		return nil
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Styles []format `xml:"cellXfs>xf"`
	}
	if err := b.decode(part, &styles); err != nil {
		return err
	}
	custom := map[int]numberKind{}
	for _, f := range styles.Custom {
		custom[f.ID] = customKind(f.Code)
	}
	for _, style := range styles.Styles {
		kind, ok := custom[style.ID]
		if !ok {
			kind = builtInKind(style.ID)
		}
		b.formats = append(b.formats, kind)
	}
	return nil
}

// builtInKind follows ECMA-376 part 1, 18.8.30, with its East Asian and Thai formats.
func builtInKind(id int) numberKind {
	switch {
	case id == 46, id == 79:
		return durationNumber
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 45 && id <= 47, id >= 50 && id <= 58, id >= 71 && id <= 81:
		return dateNumber
	}
	return plainNumber
}

func customKind(code string) numberKind {
	const longest = 1024 // Excel allows 255 characters
	kind, parser := plainNumber, nfp.NumberFormatParser()
	for _, section := range parser.Parse(code[:min(len(code), longest)]) {
		for _, token := range section.Items {
			switch token.TType {
			case nfp.TokenTypeElapsedDateTimes:
				return durationNumber
			case nfp.TokenTypeDateTimes:
				kind = dateNumber
			}
		}
	}
	return kind
}
