package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/affect/affect/emotion"
)

// reasons lists the weightiest words, and the side sources, as "small +0.41".
func (r *Result) reasons() string {
	const most = 5
	if r.Evidence == nil {
		return ""
	}
	tokens := slices.Clone(r.Evidence.Tokens)
	slices.SortStableFunc(tokens, func(a, b emotion.Span) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	var reasons []string
	for _, token := range tokens[:min(len(tokens), most)] {
		if token.Weight != 0 {
			reasons = append(reasons, fmt.Sprintf("%s %+.2g", spanText(r.Row.Text, token), token.Weight))
		}
	}
	for _, source := range r.Evidence.Sources {
		reasons = append(reasons, fmt.Sprintf("(%s) %+.2g", source.Source, source.Weight))
	}
	return strings.Join(reasons, "  ")
}

func spanText(text string, s emotion.Span) string {
	if s.Start < 0 || s.Start > s.End || s.End > len(text) {
		return ""
	}
	return text[s.Start:s.End]
}

// appendNumber writes the digits that models compute, which are those of a float32.
func appendNumber(to []byte, x float64) []byte {
	if !(math.Abs(x) <= math.MaxFloat32) {
		return append(to, "null"...)
	}
	return strconv.AppendFloat(to, float64(float32(x)), 'g', -1, 32)
}

func appendIf[T any](to []T, wanted bool, item T) []T {
	if wanted {
		return append(to, item)
	}
	return to
}
