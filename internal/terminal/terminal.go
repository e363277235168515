// Package terminal makes users' text safe to show: it takes out the control
// characters, C1 and bidirectional ones too, that a terminal would obey.
package terminal

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func obeyed(r rune) bool { return unicode.IsControl(r) || isBidi(r) }

func isBidi(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r) }

// Escape spells control characters out, as in \x1b.
func Escape(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if obeyed(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// OneLine turns line breaks into spaces, and gives no control character more than one cell.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r != '　' && unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		case isBidi(r):
			return -1
		}
		return r
	}, text)
}

// EscapeJSON escapes the control characters and line separators that JSON allows
// in strings. The value stays the same, so it suits files as well.
func EscapeJSON(value []byte) []byte {
	unsafe := func(r rune) bool { return r > '~' && (obeyed(r) || r == '\u2028' || r == '\u2029') }
	var safe []byte
	for {
		i := bytes.IndexFunc(value, unsafe)
		if i < 0 && safe == nil {
			return value
		} else if i < 0 {
			return append(safe, value...)
		}
		r, size := utf8.DecodeRune(value[i:])
		safe, value = fmt.Appendf(append(safe, value[:i]...), `\u%04x`, r), value[i+size:]
	}
}
