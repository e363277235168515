package dataset

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const labelSeparators = ",;|，；、"

func splitLabels(cell string) []string {
	return strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(labelSeparators, r) })
}

// missing reports whether a trimmed value is how a program says there is none.
func missing(value string) bool {
	switch value {
	case "", "NA", "N/A", "n/a", "NaN", "nan", "NaT", "NULL", "null", "<NA>", `\N`,
		"#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!":
		return true
	}
	return false
}

// tidyLabel removes what is never part of a label: padding, and the ".0" of "5.0".
func tidyLabel(label string) string {
	label = norm.NFC.String(strings.TrimSpace(label))
	if missing(label) {
		return ""
	}
	if number, ok := strings.CutPrefix(label, "−"); ok && isDecimal(number) {
		label = "-" + number
	}
	if isDecimal(label) && strings.Contains(label, ".") {
		return strings.TrimSuffix(strings.TrimRight(label, "0"), ".")
	}
	return label
}

// labelKey is the same for all spellings of a label.
func labelKey(label string) string {
	key := strings.ToLower(norm.NFKC.String(tidyLabel(label)))
	if word := strings.TrimRight(key, ".。"); word != "" {
		key = word
	}
	const exactDigits = 15
	if mantissa, _, _ := strings.Cut(key, "e"); isDecimal(mantissa) && len(mantissa) <= exactDigits {
		if number, err := strconv.ParseFloat(key, 64); err == nil {
			return strconv.FormatFloat(number+0, 'f', -1, 64) // adding zero drops the sign of -0
		}
	}
	return key
}

func isDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// isDecimal reports whether s is like "5", "-1" or "+4.50".
func isDecimal(s string) bool {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		s = s[1:]
	}
	whole, fraction, hasPoint := strings.Cut(s, ".")
	return isDigits(whole) && (!hasPoint || isDigits(fraction))
}

// speller has the known labels by their keys.
type speller map[string]string

func newSpeller(known []string) speller {
	s := speller{}
	for _, label := range known {
		key := labelKey(label)
		if other, taken := s[key]; taken && other != label {
			s[key] = "" // a model that tells the two apart needs them kept apart
		} else {
			s[key] = label
		}
	}
	return s
}

func (s speller) spell(label string) string {
	if len(s) > 0 {
		if known := s[labelKey(label)]; known != "" {
			return known
		}
	}
	return tidyLabel(label)
}

func (s speller) knows(label string) bool { _, ok := s[labelKey(label)]; return ok }

func (s speller) knowsAll(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return !s.knows(label) })
}

// respell replaces labels in place, and drops those that are empty or repeated.
func respell(labels []string, spell func(string) string) []string {
	kept := labels[:0]
	for _, label := range labels {
		if label = spell(label); label != "" && !slices.Contains(kept, label) {
			kept = append(kept, label)
		}
	}
	return kept
}

// commonSpellings maps each spelling to the most common one of its label. Ties
// go to the plainest.
func commonSpellings(counts map[string]int) map[string]string {
	groups := map[string][]string{}
	for label := range counts {
		key := labelKey(label)
		groups[key] = append(groups[key], label)
	}
	spellings := make(map[string]string, len(counts))
	for _, group := range groups {
		best := slices.MaxFunc(group, func(a, b string) int {
			return cmp.Or(counts[a]-counts[b], len(b)-len(a), strings.Compare(a, b))
		})
		for _, label := range group {
			spellings[label] = best
		}
	}
	return spellings
}
