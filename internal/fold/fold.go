// Package fold puts text in the normal form that all built-in tokenizers read,
// remembering where each part came from.
package fold

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Padding ends every folded text, as a space starts it, so that looking a few
// bytes around a position needs no test of the length.
const Padding = "\n\n\n\n\n\n\n\n"

const (
	invisible rune = -1
	joiner    rune = '\u200d'
)

// Form names a normal form. The zero value is the present one. A stored model
// depends on its form, so any change to the folding needs a new one.
type Form string

// V1 is the form of models in version 1 files. It leaves traditional characters,
// links, @names and hashtags as they are.
const V1 Form = "v1"

// Text is a text in normal form. Folding another reuses its memory.
type Text struct {
	// Bytes is valid UTF-8 in lower case and usual width, with no markup, and with
	// ' ' and '\n' as its only spaces. It starts with a space and ends with [Padding].
	Bytes []byte
	Form  Form

	original string
	shifts   []shift
	passed   int // the shift in force at the last call of Origin
	entities map[string]rune
}

// shift says that from Bytes[at] on, the original stands by bytes further.
type shift struct{ at, by int }

// plainASCII is the normal form of each byte that has one by itself, else 0.
var plainASCII = func() (table [256]byte) {
	for b := range rune(utf8.RuneSelf) {
		table[b] = byte(foldRune(b))
	}
	table['<'], table['&'], table['#'], table['['] = 0, 0, 0, 0
	return table
}()

// Fold replaces f by the normal form of original.
func (f *Text) Fold(original string, form Form) {
	f.original, f.Form, f.passed = original, form, 0
	stops := &traditional
	if form == V1 {
		stops = &noHan
	}
	f.Bytes = append(slices.Grow(f.Bytes[:0], 1+len(original)+len(Padding)), ' ')
	f.shifts = append(f.shifts[:0], shift{0, -1})
	for rest := original; rest != ""; {
		f.Bytes = slices.Grow(f.Bytes, len(rest))
		n := foldPlain(f.Bytes[len(f.Bytes):][:len(rest)], rest, stops)
		f.Bytes, rest = f.Bytes[:len(f.Bytes)+n], rest[n:]
		if rest == "" {
			break
		}
		r, size := f.character(rest)
		rest = rest[size:]
		f.append(r, rest)
		f.align(rest)
		switch {
		case form == V1:
		case r == '#' || r == '＃':
			rest = f.hashtag(rest)
		case r == '[':
			rest = f.spacedEmoticon(rest)
		}
	}
	f.Bytes = append(f.Bytes, Padding...)
	f.shifts = append(f.shifts, shift{at: len(f.Bytes)})
	if form != V1 {
		blankLinks(f.Bytes)
		blankNames(f.Bytes)
	}
}

// Release lets go of the original text.
func (f *Text) Release() { f.original = "" }

// align notes that what is appended next stands for the start of rest.
func (f *Text) align(rest string) {
	if by := len(f.original) - len(rest) - len(f.Bytes); by != f.shifts[len(f.shifts)-1].by {
		f.shifts = append(f.shifts, shift{len(f.Bytes), by})
	}
}

// foldPlain folds the ASCII and common Han characters that start src, up to any
// in stops, and returns how many bytes they have.
func foldPlain(dst []byte, src string, stops *hanSet) int {
	dst = dst[:len(src)]
	i := 0
	for i < len(src) {
		if b := plainASCII[src[i]]; b != 0 {
			dst[i] = b
			i++
		} else if CommonHan(src[i]) && i+2 < len(src) && src[i+1]&0xC0 == 0x80 && src[i+2]&0xC0 == 0x80 &&
			!stops.has(src[i], src[i+1], src[i+2]) {
			dst[i], dst[i+1], dst[i+2] = src[i], src[i+1], src[i+2]
			i += 3
		} else {
			break
		}
	}
	return i
}

// character reads the character that starts text, or that its markup stands for.
func (f *Text) character(text string) (r rune, size int) {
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
func (f *Text) append(r rune, rest string) {
	switch {
	case r == '…':
		f.Bytes = append(f.Bytes, "..."...)
	case 'ﬀ' <= r && r <= 'ﬆ':
		f.Bytes = append(f.Bytes, decomposition(r)...)
	case r == joiner:
		before, _ := utf8.DecodeLastRune(f.Bytes)
		if after, _ := utf8.DecodeRuneInString(rest); IsPicture(before) && IsPicture(after) {
			f.Bytes = utf8.AppendRune(f.Bytes, joiner)
		}
	default:
		if r = foldRune(r); f.Form != V1 {
			r = simplify(f.Bytes, r, rest)
		}
		if r != invisible {
			f.Bytes = utf8.AppendRune(f.Bytes, r)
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

// Origin is the offset in the original of Bytes[at]. Calls never go backwards.
func (f *Text) Origin(at int) int {
	for f.shifts[f.passed+1].at <= at {
		f.passed++
	}
	return at + f.shifts[f.passed].by
}

// From returns the original from Bytes[at] on. It looks ahead without moving [Text.Origin] on.
func (f *Text) From(at int) string {
	passed := f.passed
	rest := f.original[min(f.Origin(at), len(f.original)):]
	f.passed = passed
	return rest
}

// Written is the character that stands in the original for Bytes[at].
func (f *Text) Written(at int) rune {
	r, _ := utf8.DecodeRuneInString(f.From(at))
	return r
}
