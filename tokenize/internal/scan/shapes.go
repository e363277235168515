package scan

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/internal/fold"
)

// Each function here looks for one shape of token at the start of a folded and
// padded text, and returns its size, or 0.

// sticker finds a Weibo emoticon such as [嘻嘻] or [笑cry].
func sticker(text []byte) int {
	if text[0] != '[' {
		return 0
	}
	end := 1
	for range fold.MaxEmoticon {
		if fold.IsLetter(text[end]) {
			end++
		} else if size := fold.HanSize(text[end:]); size > 0 {
			end += size
		} else {
			return 0
		}
		if text[end] == ']' {
			return end + 1
		}
	}
	return 0
}

// sidewaysFace finds :-) and its kin, and the heart <3. The first form bytes
// leave out a repeated mouth.
func sidewaysFace(text []byte) (size, form int) {
	nose, mouths := "-'", `)(dpo/\|*][`
	switch text[0] {
	case ':':
	case ';', '=':
		mouths = ")(dp"
	case '<':
		nose, mouths = "/", "3"
	default:
		return 0, 0
	}
	if form = 2; oneOf(text[1], nose) {
		form++
	}
	mouth := text[form-1]
	if !oneOf(mouth, mouths) {
		return 0, 0
	}
	size = skip(text, form, mouth)
	// What follows tells a face from "note:(1)", "配置:(内存", "c://" and "<3.5".
	next := text[size]
	continues := fold.IsAlphanumeric[next] || fold.CommonHan(next) || next == '.' && fold.IsDigit(text[size+1])
	if mouth != ')' && continues || mouth == '/' && size > form {
		return 0, 0
	}
	return size, form
}

// uprightFace finds two like eyes around a mouth, as in ^_^, T.T, >_< and →_→.
func uprightFace(text []byte) int {
	left, end := utf8.DecodeRune(text)
	switch mouth := text[end]; {
	case mouth == '_' && (left >= '←' && fold.IsPicture(left) || strings.ContainsRune("^-><=;*@+~.toqux0", left)):
		end = skip(text, end, '_')
	case mouth == '.' && strings.ContainsRune("^-><=to", left), left == '^' && oneOf(mouth, "-ov"):
		end++
	case left != '^':
		return 0
	}
	right, size := utf8.DecodeRune(text[end:])
	end += size
	continues := fold.IsAlphanumeric[text[0]] && fold.IsAlphanumeric[text[end]] || right == '.' && text[end] == '.'
	if right != left && (left != '>' || right != '<') || continues {
		return 0
	}
	return end
}

// letters counts the ASCII letters that start the eight bytes of text. It does
// not branch, since the length of a word cannot be predicted.
func letters(text []byte) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	x := binary.LittleEndian.Uint64(text)
	// A sum carries only out of a byte beyond ASCII, into bytes that do not count.
	fromA, pastZ := x+(0x80-'a')*ones, x+(0x7F-'z')*ones
	return bits.TrailingZeros64((x|^fromA|pastZ)&tops) / 8
}

// abbreviation finds "mr." and its like, or single letters between full stops
// as in "e.g." and "u.s.a". The first word of text has the given size.
func abbreviation(text []byte, word int) int {
	if text[word] != '.' || text[word+1] == '.' {
		return 0
	}
	switch string(text[:word]) {
	case "mr", "mrs", "ms", "dr", "prof", "st", "jr", "sr", "mt", "vs", "cf", "etc", "approx",
		"gen", "gov", "sen", "rep", "rev", "lt", "col", "sgt", "capt", "inc", "ltd", "corp", "dept", "vol",
		"jan", "feb", "aug", "sept", "oct", "nov", "dec":
		return word + 1
	}
	if word > 1 || !fold.IsLetter(text[0]) {
		return 0
	}
	end := 1
	for text[end] == '.' && fold.IsLetter(text[end+1]) && !fold.IsAlphanumeric[text[end+2]] && text[end+2] != '\'' {
		end += 2
	}
	if end == 1 {
		return 0
	}
	if text[end] == '.' && text[end+1] != '.' {
		end++
	}
	return end
}

// joins reports whether the mark text[at] is inside a word or a number, as in
// "don't", "3.5" and "1,000".
func joins(text []byte, at int) bool {
	before, after := text[at-1], text[at+1]
	switch text[at] {
	case '\'':
		return (fold.IsLetter(before) || before >= utf8.RuneSelf) && (fold.IsLetter(after) || after >= utf8.RuneSelf) ||
			fold.IsDigit(before) && fold.IsDigit(after)
	case '.':
		return fold.IsDigit(before) && fold.IsDigit(after)
	case ',':
		return fold.IsDigit(before) && fold.IsDigit(after) && fold.IsDigit(text[at+2]) && fold.IsDigit(text[at+3]) && !fold.IsDigit(text[at+4])
	}
	return false
}

func oneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

// skip returns the first place from at on that does not hold b.
func skip(text []byte, at int, b byte) int {
	for text[at] == b {
		at++
	}
	return at
}
