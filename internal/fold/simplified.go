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

// kept lists the words in which simplified text, too, has a traditional character.
var kept = map[rune]struct{ after, before string }{
	'乾': {"", "隆坤"},
	'著': {"显原名巨土编卓昭专论译拙遗所", "名作称稱述者"},
}

// simplify returns the simplified form of r, which stands between folded text and the rest.
func simplify(folded []byte, r rune, rest string) rune {
	if !isTraditional(r) {
		return r
	}
	if words, ok := kept[r]; ok {
		last, _ := utf8.DecodeLastRune(folded)
		next, _ := utf8.DecodeRuneInString(rest)
		if strings.ContainsRune(words.after, last) || strings.ContainsRune(words.before, next) {
			return r
		}
	}
	return rune(simpleForms[r-firstHan])
}

// Simplified returns text with its traditional characters folded, and nothing else.
func Simplified(text string) string {
	if !strings.ContainsFunc(text, isTraditional) {
		return text
	}
	folded := []byte(text)
	for i, r := range text {
		if isTraditional(r) {
			utf8.EncodeRune(folded[i:], simplify(folded[:i], r, text[i+3:]))
		}
	}
	return string(folded)
}

func isTraditional(r rune) bool { return firstHan <= r && r <= lastHan && simpleForms[r-firstHan] != 0 }
