package fold

import (
	"unicode"
	"unicode/utf8"
)

// The tests of bytes are for folded text, which has no capitals.

// IsLetter reports whether b is an ASCII letter.
func IsLetter(b byte) bool { return b-'a' < 26 }

// IsDigit reports whether b is an ASCII digit.
func IsDigit(b byte) bool { return b-'0' < 10 }

// IsSpace reports whether b is a space or a line break.
func IsSpace(b byte) bool { return b <= ' ' }

// IsAlphanumeric is a table because one look-up beats two branches in the hottest loop.
var IsAlphanumeric = func() (table [256]bool) {
	for b := range table {
		table[b] = IsLetter(byte(b)) || IsDigit(byte(b))
	}
	return table
}()

// CommonHan reports whether b starts a character from U+4000 to U+9FFF.
func CommonHan(b byte) bool { return b-0xE4 < 6 }

// HanSize is the size of the Han character that starts text, or 0.
func HanSize(text []byte) int {
	if CommonHan(text[0]) {
		return 3
	}
	return rareHanSize(text)
}

func rareHanSize(text []byte) int {
	if r, size := utf8.DecodeRune(text); IsHan(r) {
		return size
	}
	return 0
}

// IsHan reports whether r is a Chinese character.
func IsHan(r rune) bool {
	return 0x4000 <= r && r <= 0x9FFF || r == '〇' || r >= 0x3400 && unicode.Is(unicode.Han, r)
}

// IsPicture reports whether r is an emoji or a like symbol. The range takes in
// emoji that are newer than Go's tables.
func IsPicture(r rune) bool {
	return 0x1F000 <= r && r <= 0x1FAFF || r >= '←' && r != utf8.RuneError && unicode.IsSymbol(r)
}
