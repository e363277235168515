package embeddings

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// Format is a layout of vector files.
type Format string

// The formats that [Vectors.Write] knows.
const (
	Text   Format = "text"   // word2vec's text, which is also fastText's .vec
	Binary Format = "binary" // word2vec's binary
	GloVe  Format = "glove"  // text without a header, as GloVe and wego write it
)

// Write writes the vectors, with no loss of precision. Words are spelled as
// [Escape] does, since other programs refuse the rest.
func (v *Vectors) Write(w io.Writer, format Format) error {
	out := bufio.NewWriterSize(w, 1<<16)
	switch format {
	case Text, Binary:
		fmt.Fprintln(out, v.Len(), v.Dim)
	case GloVe:
	default:
		return fmt.Errorf("unknown vector format %q: use %s, %s or %s", format, Text, Binary, GloVe)
	}
	var row []byte
	for id, word := range v.Vocabulary.Words() {
		row = append(row[:0], Escape(word)...)
		if format == Binary {
			row = append(row, ' ')
			for _, x := range v.Row(id) {
				row = binary.LittleEndian.AppendUint32(row, math.Float32bits(x))
			}
		} else {
			for _, x := range v.Row(id) {
				row = strconv.AppendFloat(append(row, ' '), float64(x), 'g', -1, 32)
			}
		}
		row = append(row, '\n')
		if _, err := out.Write(row); err != nil {
			return err
		}
	}
	return out.Flush()
}

// Escape spells a word as one field of valid UTF-8, fit for a file or a
// terminal. A space, or an empty word, becomes a no-break space; a control
// character or a broken byte becomes \xNN.
func Escape(word string) string {
	const noBreakSpace = "\u00a0"
	if word == "" {
		return noBreakSpace
	}
	var escaped []byte
	for len(word) > 0 {
		r, size := utf8.DecodeRuneInString(word)
		switch {
		case r == ' ':
			escaped = append(escaped, noBreakSpace...)
		case unicode.IsControl(r) || r == utf8.RuneError && size == 1:
			size = 1
			escaped = fmt.Appendf(escaped, `\x%02x`, word[0])
		default:
			escaped = append(escaped, word[:size]...)
		}
		word = word[size:]
	}
	return string(escaped)
}
