package scan

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// padding ends every folded text, as a space starts it, so that looking a few
// bytes around a position needs no test of the length.
const padding = "\n\n\n\n\n\n\n\n"

const (
	invisible rune = -1
	joiner    rune = '\u200d'
)

// folded is a text in normal form: valid UTF-8 in lower case and usual width,
// with no markup, and with ' ' and '\n' as its only spaces.
type folded struct {
	original string
	text     []byte
	shifts   []shift
	passed   int // the shift in force at the last call of origin
	entities map[string]rune
}

// shift says that from text[at] on, the original stands by bytes further.
type shift struct{ at, by int }

// plainASCII is the normal form of each byte that has one by itself, else 0.
var plainASCII = func() (table [256]byte) {
	for b := range rune(utf8.RuneSelf) {
		table[b] = byte(foldRune(b))
	}
	table['<'], table['&'] = 0, 0
	return table
}()

func (f *folded) fold(original string) {
	f.original, f.passed = original, 0
	f.text = append(slices.Grow(f.text[:0], 1+len(original)+len(padding)), ' ')
	f.shifts = append(f.shifts[:0], shift{0, -1})
	for rest := original; rest != ""; {
		f.text = slices.Grow(f.text, len(rest))
		n := foldPlain(f.text[len(f.text):][:len(rest)], rest)
		f.text, rest = f.text[:len(f.text)+n], rest[n:]
		if rest == "" {
			break
		}
		r, size := f.character(rest)
		rest = rest[size:]
		f.append(r, rest)
		if by := len(original) - len(rest) - len(f.text); by != f.shifts[len(f.shifts)-1].by {
			f.shifts = append(f.shifts, shift{len(f.text), by})
		}
	}
	f.text = append(f.text, padding...)
	f.shifts = append(f.shifts, shift{at: len(f.text)})
}

// foldPlain folds the ASCII and common Han characters that start src, and
// returns how many bytes they have.
func foldPlain(dst []byte, src string) int {
	dst = dst[:len(src)]
	i := 0
	for i < len(src) {
		if b := plainASCII[src[i]]; b != 0 {
			dst[i] = b
			i++
		} else if commonHan(src[i]) && i+2 < len(src) && src[i+1]&0xC0 == 0x80 && src[i+2]&0xC0 == 0x80 {
			dst[i], dst[i+1], dst[i+2] = src[i], src[i+1], src[i+2]
			i += 3
		} else {
			break
		}
	}
	return i
}

// character reads the character that starts text, or that its markup stands for.
func (f *folded) character(text string) (r rune, size int) {
	if text[0] == '<' || text[0] == '&' {
		if r, size = tag(text); size > 0 {
			return r, size
		}
		if r, size = f.entity(text); size > 0 {
			return r, size
		}
	}
	return utf8.DecodeRuneInString(text)
}

// append adds the normal form of r, which rest follows.
func (f *folded) append(r rune, rest string) {
	switch {
	case r == '…':
		f.text = append(f.text, "..."...)
	case 'ﬀ' <= r && r <= 'ﬆ':
		f.text = append(f.text, decomposition(r)...)
	case r == joiner:
		before, _ := utf8.DecodeLastRune(f.text)
		if after, _ := utf8.DecodeRuneInString(rest); isPicture(before) && isPicture(after) {
			f.text = utf8.AppendRune(f.text, joiner)
		}
	default:
		if r = foldRune(r); r != invisible {
			f.text = utf8.AppendRune(f.text, r)
		}
	}
}

func foldRune(r rune) rune {
	if '！' <= r && r <= '～' {
		r -= '！' - '!'
	}
	switch r {
	case ',', '!', '?', '。', '、': // the commonest, spared the look-ups
		return r
	case '\n', '\r', '\v', '\f', '\u2028', '\u2029':
		return '\n'
	case '‘', '’', 'ʼ', '´', '`':
		return '\''
	case '“', '”':
		return '"'
	case utf8.RuneError:
		return ' '
	}
	switch {
	case unicode.IsSpace(r) || unicode.IsControl(r):
		return ' '
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return invisible
	case r < utf8.RuneSelf:
		return unicode.ToLower(r)
	}
	if usual := width.LookupRune(r).Folded(); usual != 0 {
		r = usual
	}
	// Styled letters become plain ones, but signs such as ² and ㊗ mean something else.
	if plain := decomposition(r); utf8.RuneCount(plain) == 1 && unicode.In(r, unicode.L, unicode.Nd, unicode.P, unicode.Radical) {
		r, _ = utf8.DecodeRune(plain)
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

func decomposition(r rune) []byte {
	var encoded [utf8.UTFMax]byte
	return norm.NFKC.Properties(utf8.AppendRune(encoded[:0], r)).Decomposition()
}

// origin is the offset in the original of text[at]. Calls never go backwards.
func (f *folded) origin(at int) int {
	for f.shifts[f.passed+1].at <= at {
		f.passed++
	}
	return at + f.shifts[f.passed].by
}

// written is the character that stands in the original for text[at].
func (f *folded) written(at int) rune {
	passed := f.passed
	r, _ := utf8.DecodeRuneInString(f.original[min(f.origin(at), len(f.original)):])
	f.passed = passed
	return r
}
