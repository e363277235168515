package fold

import (
	_ "embed" // the pairs
	"strings"
	"unicode/utf8"
)

//go:embed simplified.txt
var pairs string

const firstHan, lastHan = 0x4000, 0x9FFF // those that [CommonHan] finds

// hanSet is a set of common Han characters, looked up by their three bytes of UTF-8.
type hanSet [1 << 10]uint64

func (s *hanSet) has(b0, b1, b2 byte) bool {
	return s[uint(b0&0x0F)<<6|uint(b1&0x3F)]>>(b2&0x3F)&1 != 0
}

var (
	simpleForms        [lastHan - firstHan + 1]uint16 // zero for a character that stays
	traditional, noHan hanSet
)

func init() {
	for line := range strings.Lines(pairs) {
		if line[0] == '#' {
			continue
		}
		for pair := range strings.FieldsSeq(line) {
			from, size := utf8.DecodeRuneInString(pair)
			to, _ := utf8.DecodeRuneInString(pair[size:])
			simpleForms[from-firstHan] = uint16(to)
			traditional[from>>6] |= 1 << (from & 63)
		}
	}
}

// simplify returns the simplified form of r, which rest follows.
func simplify(r rune, rest string) rune {
	if r < firstHan || r > lastHan || simpleForms[r-firstHan] == 0 {
		return r
	}
	if r == '乾' && (strings.HasPrefix(rest, "隆") || strings.HasPrefix(rest, "坤")) { // simplified text spells these so too
		return r
	}
	return rune(simpleForms[r-firstHan])
}

// Simplified returns text with its traditional characters folded, and nothing else.
func Simplified(text string) string {
	var folded []byte
	for i, r := range text {
		if r < firstHan || r > lastHan {
			continue
		}
		if simple := simplify(r, text[i+3:]); simple != r {
			if folded == nil {
				folded = []byte(text)
			}
			utf8.EncodeRune(folded[i:], simple)
		}
	}
	if folded == nil {
		return text
	}
	return string(folded)
}
