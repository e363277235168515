package embeddings

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode/utf8"

	"github.com/affect/affect/internal/kernel"
)

// isBinary looks at the first row after a header. A faulty row of text is still
// text, so that the error can name its line.
func isBinary(body []byte, dim int) bool {
	line, _, _ := bytes.Cut(bytes.TrimLeft(body, "\r\n"), []byte("\n"))
	if countNumbers(line) >= dim {
		return false
	}
	_, vector, _ := bytes.Cut(body, []byte(" "))
	sample := vector[:min(len(vector), max(4*dim, 64))]
	for at := 0; at < len(sample); {
		r, size := utf8.DecodeRune(vector[at:])
		if r == utf8.RuneError && size == 1 || r < ' ' && r != '\t' && r != '\r' && r != '\n' {
			return true
		}
		at += size
	}
	return false
}

// binaryRows reads rows of a word, a space and little-endian float32s. Some
// writers end each row with a newline.
type binaryRows struct {
	in       *bufio.Reader
	dim      int
	row      int
	newlines bool
	numbers  []byte
}

func (b *binaryRows) place() string { return fmt.Sprintf("vector %d", max(b.row, 1)) }

func (b *binaryRows) next() ([]byte, error) {
	size := 4 * b.dim
	ahead, err := b.in.Peek(maxWord + size + 2)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if err == io.EOF && len(bytes.Trim(ahead, "\r\n")) == 0 {
		return nil, io.EOF
	}
	b.row++
	// A word has at least one byte, which may be a space. It may hold more of
	// them only where a newline shows the end of the row.
	for space := 1; space+size < len(ahead); space++ {
		if ahead[space] != ' ' {
			continue
		}
		end := space + 1 + size
		b.numbers = ahead[space+1 : end]
		if end < len(ahead) && ahead[end] == '\n' {
			b.newlines = true
			end++
		} else if b.newlines && (end < len(ahead) || err == nil) {
			continue
		}
		_, err := b.in.Discard(end)
		return ahead[:space], err
	}
	if err == io.EOF {
		return nil, errCut
	}
	return nil, fmt.Errorf("expected a word of up to %d bytes and %d numbers", maxWord, b.dim)
}

func (b *binaryRows) parse(into []float32) error {
	for i := range into {
		into[i] = math.Float32frombits(binary.LittleEndian.Uint32(b.numbers[4*i:]))
		if !kernel.Finite(into[i]) {
			return errors.New("a number is not finite")
		}
	}
	return nil
}
