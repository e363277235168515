package embeddings

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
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
		if r == utf8.RuneError && size == 1 || isControl(vector[at]) {
			return true
		}
		at += size
	}
	return false
}

// binaryRows reads rows of a word, a space and little-endian float32s. Some
// writers end each row with a newline; gensim does not, and writes any word as
// it is, even one that is empty or holds spaces and newlines.
type binaryRows struct {
	in       *bufio.Reader
	dim      int
	row      int
	newlines bool
	numbers  []byte
}

// newBinaryRows looks at the first rows of the body to see if newlines end them.
func newBinaryRows(in *bufio.Reader, dim int, body []byte) *binaryRows {
	const sample = 9
	b, lead := &binaryRows{in: in, dim: dim}, 0
	for range sample {
		space := b.wordEnd(body)
		if space < 0 || space+1+4*dim == len(body) {
			break
		}
		var ended bool
		if body, ended = bytes.CutPrefix(body[space+1+4*dim:], []byte("\n")); ended {
			lead++
		} else {
			lead--
		}
	}
	b.newlines = lead > 0
	return b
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
	space := b.wordEnd(ahead)
	switch {
	case space < 0 && err == io.EOF:
		return nil, errCut
	case space < 0:
		return nil, fmt.Errorf("expected a word of up to %d bytes and %d numbers", maxWord, b.dim)
	}
	end := space + 1 + size
	if b.numbers = ahead[space+1 : end]; b.newlines && end < len(ahead) {
		end++
	}
	_, err = b.in.Discard(end)
	return ahead[:space], err
}

// wordEnd finds the space between the word and the numbers that start data, or is -1.
// Of several in a stretch of text, it takes the first that likely numbers follow.
func (b *binaryRows) wordEnd(data []byte) int {
	first := -1
	for space := 0; space <= maxWord && space+4*b.dim < len(data); space++ {
		if first >= 0 && isControl(data[space]) {
			break
		}
		end := space + 1 + 4*b.dim
		if data[space] != ' ' || b.newlines && end < len(data) && data[end] != '\n' {
			continue
		}
		if likelyNumbers(data[space+1:end]) && (first < 0 || utf8.Valid(data[:space])) {
			return space
		}
		if first < 0 {
			first = space
		}
	}
	return first
}

func isControl(b byte) bool { return b < ' ' && b != '\t' && b != '\r' && b != '\n' }

// likelyNumbers looks at the first float32s. Read from a wrong offset, they have wild exponents.
func likelyNumbers(data []byte) bool {
	const sampleBytes, least, most = 64, 1e-15, 1e6
	for number := range slices.Chunk(data[:min(len(data), sampleBytes)], 4) {
		x := math.Abs(float64(math.Float32frombits(binary.LittleEndian.Uint32(number))))
		if x != 0 && !(least < x && x < most) {
			return false
		}
	}
	return true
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
