package embeddings

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/internal/atomicfile"
)

const bufferSize = 1 << 16

// Format is a layout of vector files.
type Format string

// The formats that [Vectors.Write] knows.
const (
	Text   Format = "text"   // word2vec's text, which is also fastText's .vec
	Binary Format = "binary" // word2vec's binary
	GloVe  Format = "glove"  // text without a header, as GloVe and wego write it
)

// WriteFile is [Vectors.Write] to a file that appears whole or not at all. A name
// that ends in .gz is gzipped. An empty format is Binary for .bin, else Text.
func (v *Vectors) WriteFile(path string, format Format) error {
	name, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	if format == "" && strings.HasSuffix(name, ".bin") {
		format = Binary
	}
	format = cmp.Or(format, Text)
	return atomicfile.Write(path, func(file io.Writer) error {
		if !zipped {
			return v.Write(file, format)
		}
		buffer := bufio.NewWriterSize(file, bufferSize)
		zipper, _ := gzip.NewWriterLevel(buffer, gzip.BestSpeed) // fails only on a wrong level
		return cmp.Or(v.Write(zipper, format), zipper.Close(), buffer.Flush())
	})
}

// Write writes the vectors with no loss of precision. Other programs need a word
// to be one field of valid UTF-8, so a space in it becomes a no-break space, and
// a control character or a broken byte becomes \xNN.
func (v *Vectors) Write(w io.Writer, format Format) error {
	out := bufio.NewWriterSize(w, bufferSize)
	switch format {
	case Text, Binary:
		fmt.Fprintln(out, v.Len(), v.Dim)
	case GloVe:
	default:
		return fmt.Errorf("unknown vector format %q: use %s, %s or %s", format, Text, Binary, GloVe)
	}
	var row []byte
	for id, word := range v.Vocabulary.Words() {
		row = append(row[:0], escape(word)...)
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

func escape(word string) string {
	const noBreakSpace, byteOrderMark = "\u00a0", '\ufeff'
	if word == "" {
		return noBreakSpace
	}
	var escaped []byte
	for len(word) > 0 {
		r, size := utf8.DecodeRuneInString(word)
		switch {
		case r == ' ':
			escaped = append(escaped, noBreakSpace...)
		case unicode.IsControl(r) || r == byteOrderMark || r == utf8.RuneError && size == 1:
			size = 1
			escaped = fmt.Appendf(escaped, `\x%02x`, word[0])
		default:
			escaped = append(escaped, word[:size]...)
		}
		word = word[size:]
	}
	return string(escaped)
}
