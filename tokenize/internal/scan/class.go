package scan

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// The tests of bytes are for folded text, which has no capitals.

func isLetter(b byte) bool { return b-'a' < 26 }
func isDigit(b byte) bool  { return b-'0' < 10 }
func isSpace(b byte) bool  { return b <= ' ' }

// isAlphanumeric is a table because one look-up beats two branches in the hottest loop.
var isAlphanumeric = func() (table [256]bool) {
	for b := range table {
		table[b] = isLetter(byte(b)) || isDigit(byte(b))
	}
	return table
}()

// letters counts the ASCII letters that start the eight bytes of text. It does
// not branch, since the length of a word cannot be predicted.
func letters(text []byte) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	x := binary.LittleEndian.Uint64(text)
	// A sum carries only out of a byte beyond ASCII, into bytes that do not count.
	fromA, pastZ := x+(0x80-'a')*ones, x+(0x7F-'z')*ones
	return bits.TrailingZeros64((x|^fromA|pastZ)&tops) / 8
}

// commonHan reports whether b starts a character from U+4000 to U+9FFF.
func commonHan(b byte) bool { return b-0xE4 < 6 }

// hanSize is the size of the Han character that starts text, or 0.
func hanSize(text []byte) int {
	if commonHan(text[0]) {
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

// IsHan reports whether r belongs in the runs that a [Cutter] is given.
func IsHan(r rune) bool {
	return 0x4000 <= r && r <= 0x9FFF || r == '〇' || r >= 0x3400 && unicode.Is(unicode.Han, r)
}

// isPicture reports whether r is an emoji or a like symbol. The range takes in
// emoji that are newer than Go's tables.
func isPicture(r rune) bool {
	return 0x1F000 <= r && r <= 0x1FAFF || r >= '←' && r != utf8.RuneError && unicode.IsSymbol(r)
}
