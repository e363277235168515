package dataset

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/transform"
)

// literal is members for JSON in a cell, or a list or dict that Python printed there.
func (p *jsonParser) literal(cell string) ([]Column, error) {
	members, err := p.members([]byte(cell))
	if err != nil {
		return p.members([]byte(pythonToJSON(cell)))
	}
	return members, nil
}

const pythonString = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

var (
	pythonToken   = regexp.MustCompile(pythonString + `|\b(?:True|False|None|nan|NaN)\b`)
	numpyScalar   = regexp.MustCompile(`\bnp\.(?:\w+\((` + pythonString + `|[^()]*)\)|(True|False)_)`) // as NumPy 2 prints one
	pythonWords   = map[string]string{"True": "true", "False": "false", "None": "null", "nan": "null", "NaN": "null"}
	pythonEscapes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `"`, `\"`, `\x`, `\u00`)
)

func pythonToJSON(literal string) string {
	return pythonToken.ReplaceAllStringFunc(numpyScalar.ReplaceAllString(literal, "$1$2"), func(token string) string {
		if token[0] == '\'' {
			return `"` + pythonEscapes.Replace(token[1:len(token)-1]) + `"`
		}
		return cmp.Or(pythonWords[token], token)
	})
}

// mender makes valid JSON of what programs write in its place: Python's NaN and
// Infinity, and tabs and other control characters in strings.
type mender struct{ inString, escaped bool }

func (m *mender) Reset() { *m = mender{} }

func (m *mender) Transform(dst, src []byte, atEOF bool) (written, read int, _ error) {
	const longestPiece = len(`\u0000`)
	for read < len(src) {
		if len(dst)-written < longestPiece {
			return written, read, transform.ErrShortDst
		}
		if m.inString && !m.escaped {
			if n := copy(dst[written:], plainRun(src[read:])); n > 0 {
				written, read = written+n, read+n
				continue
			}
		}
		b := src[read]
		switch {
		case m.escaped:
			m.escaped = false
		case b == '"':
			m.inString = !m.inString
		case b == '\\':
			m.escaped = m.inString
		case m.inString && b < ' ' && b != '\n':
			written, read = len(fmt.Appendf(dst[:written], `\u%04x`, b)), read+1
			continue
		case !m.inString && (b == 'N' || b == 'I' || b == '-'):
			n, cut := notANumber(src[read:])
			if cut && !atEOF {
				return written, read, transform.ErrShortSrc
			} else if n > 0 {
				written, read = written+copy(dst[written:], "null"), read+n
				continue
			}
		}
		dst[written] = b
		written, read = written+1, read+1
	}
	return written, read, nil
}

// plainRun is the start of a string's bytes that needs no attention.
func plainRun(data []byte) []byte {
	for i, b := range data {
		if b < ' ' || b == '"' || b == '\\' {
			return data[:i]
		}
	}
	return data
}

// notANumber gives the length of the word that data starts with, or reports that data ends within one.
func notANumber(data []byte) (length int, cut bool) {
	for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
		if bytes.HasPrefix(data, []byte(word)) {
			return len(word), false
		}
		cut = cut || bytes.HasPrefix([]byte(word), data)
	}
	return 0, cut
}
