package relabel

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// polarities are indexed by their sign plus one.
var polarities = [...]struct {
	name     string
	synonyms []string
}{
	{"negative", strings.Fields("neg bad poor rotten dislike unfavorable unfavourable dissatisfied notrecommended " +
		"差评 差評 负面 負面 负向 負向 负 負 消极 消極 贬义 貶義 差 坏 壞 不好 不满 不滿 不满意 不滿意 不推荐 不推薦")},
	{"neutral", strings.Fields("neu 中评 中評 中性 中立 中 一般 还行 還行")},
	{"positive", strings.Fields("pos good fresh favorable favourable satisfied recommended " +
		"好评 好評 正面 正向 正 积极 積極 褒义 褒義 好 满意 滿意 推荐 推薦 力荐 力薦")},
}

// Polarity maps a data set's labels to those of a model of polarity, where
// their meaning is plain. It reads:
//
//   - words, such as pos, Very Negative, 好评 and 中性;
//   - 0/1, 0/2/4, and numbers around zero such as -1/0/1;
//   - ratings of up to 5 (3 is neutral), 10 (5 and 6 are) or 50 (30 is),
//     as numbers or as in "4 stars", "四星" and "★★★★☆".
//
// Numbers that data sets use in several ways, such as 0/1/2 and 1/2, are not
// mapped; nor is anything, unless all the model's labels are words for polarity.
// Where the model lacks a polarity, its English name is used.
func Polarity(labels, modelLabels []string) Map {
	var names [len(polarities)]string
	for _, label := range modelLabels {
		sign, ok := wordSign(label)
		if !ok || names[sign+1] != "" { // with "positive" and "very positive", which is meant?
			return Map{}
		}
		names[sign+1] = label
	}
	signOf, m := wordSign, Map{}
	if scale := findScale(labels); scale != nil {
		signOf = scale.sign
	}
	for _, label := range labels {
		sign, ok := signOf(label)
		if name := cmp.Or(names[sign+1], polarities[sign+1].name); ok && name != label && len(modelLabels) > 0 {
			m[label] = name
		}
	}
	return m
}

var (
	spacing = strings.NewReplacer(" ", "", "_", "", "-", "")
	degree  = regexp.MustCompile(`^(very|extremely|strongly|somewhat|slightly|weakly|非常|比较|比較|很|较|較|极|極)`)
)

func wordSign(label string) (int, bool) {
	word := degree.ReplaceAllString(spacing.Replace(strings.ToLower(label)), "")
	for i, p := range polarities {
		if word == p.name || slices.Contains(p.synonyms, word) {
			return i - 1, true
		}
	}
	return 0, false
}

// scale is a range of ratings by its neutral part.
type scale struct{ neutralFrom, neutralTo float64 }

func (s *scale) sign(label string) (int, bool) {
	rating, _, ok := parseRating(label)
	return cmp.Compare(rating, min(max(rating, s.neutralFrom), s.neutralTo)), ok
}

// findScale is nil unless all the labels are ratings, and only one usual scale fits them.
func findScale(labels []string) *scale {
	var ratings []float64
	stars := true
	for _, label := range labels {
		rating, inStars, ok := parseRating(label)
		if !ok {
			return nil
		}
		ratings, stars = append(ratings, rating), stars && inStars
	}
	if ratings == nil {
		return nil
	}
	low, high := slices.Min(ratings), slices.Max(ratings)
	among := func(values ...float64) bool {
		return !slices.ContainsFunc(ratings, func(r float64) bool { return !slices.Contains(values, r) })
	}
	switch {
	case low > 0 && high <= 5 && (stars || high > 4): // from 0, they may well number six classes
		return &scale{3, 3}
	case low > 0 && high == 10:
		return &scale{5, 6}
	case high == 50 && among(10, 20, 30, 40, 50):
		return &scale{30, 30}
	case low == 0 && high == 1 && among(0, 1):
		return &scale{0.5, 0.5}
	case low == 0 && high == 4 && among(0, 2, 4):
		return &scale{2, 2}
	case low < 0 && (low == -high || among(-1, 0)): // -2 beside -1/0/1 may mean "not mentioned"
		return &scale{0, 0}
	}
	return nil
}

var (
	starUnit   = regexp.MustCompile(`(?i)\s*(stars?|[颗顆]?星[级級]?|/\s*5|out of 5( stars)?)$`)
	starGlyphs = regexp.MustCompile(`^[★⭐]+☆*$`)
	numerals   = strings.NewReplacer("一", "1", "二", "2", "两", "2", "兩", "2", "三", "3", "四", "4", "五", "5", "\ufe0f", "")
)

func parseRating(label string) (rating float64, inStars, ok bool) {
	label = numerals.Replace(label)
	if starGlyphs.MatchString(label) {
		return float64(utf8.RuneCountInString(strings.TrimRight(label, "☆"))), true, true
	}
	number := starUnit.ReplaceAllString(label, "")
	rating, ok = parseNumber(strings.TrimSuffix(number, "分"))
	return rating, number != label, ok
}

func parseNumber(label string) (float64, bool) {
	number, err := strconv.ParseFloat(label, 64)
	return number, err == nil && math.Abs(number) <= math.MaxFloat64
}
