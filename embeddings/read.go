package embeddings

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/memory"
)

const (
	maxDim     = 8192
	maxWord    = 4096    // bytes
	maxLine    = 1 << 19 // bytes
	maxNumbers = 1 << 30 // kept in one table
	maxWords   = 1 << 24 // kept in one table, or told apart in a corpus
)

// A few broken words are common; more than half of the first so many mean
// another encoding, in which no word would ever be found.
const encodingSample = 200

var errCut = errors.New("the file is cut short")

// Filter picks the words to keep of a vector file. The numbers of the rest are
// not even parsed. The zero value keeps every word.
type Filter struct {
	Wanted func(word []byte) bool // words to keep wherever they stand
	Others int                    // how many other words to keep, from the top of the file
}

// ReadFile is [Read] for the file at path.
func ReadFile(ctx context.Context, path string, filter Filter) (*Vectors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	vectors, err := Read(ctx, file, filter)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return vectors, nil
}

// Read reads word2vec's text or binary format, GloVe's, fastText's .vec or
// wego's, gzipped or not, telling them apart by their content. Words keep their
// bytes and their order, and a repeated word keeps its first vector.
func Read(ctx context.Context, r io.Reader, filter Filter) (*Vectors, error) {
	in, err := unpack(r)
	if err != nil {
		return nil, err
	}
	rows, shape, err := open(in)
	if err != nil {
		return nil, err
	}
	vectors, err := collect(ctx, rows, shape, filter)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rows.place(), err)
	}
	return vectors, nil
}

// rowReader steps through the rows of one format.
type rowReader interface {
	next() (word []byte, err error) // io.EOF after the last row
	parse(into []float32) error     // the numbers of the current row
	place() string                  // names the current row in errors
}

// shape is the size of a file's table. Without a header, words is negative.
type shape struct{ words, dim int }

func unpack(r io.Reader) (*bufio.Reader, error) {
	in := bufio.NewReaderSize(r, maxLine)
	if magic, _ := in.Peek(2); string(magic) == "\x1f\x8b" { // the next read repeats an error
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, err
		}
		in = bufio.NewReaderSize(unzipped, maxLine)
	}
	return bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), maxLine), nil
}

// open finds the format and the shape, and reads past the header.
func open(in *bufio.Reader) (rowReader, shape, error) {
	start, err := in.Peek(maxLine)
	if err != nil && err != io.EOF {
		return nil, shape{}, cutIfEnded(err)
	}
	if bytes.HasPrefix(start, []byte("\xba\x16\x4f\x2f")) {
		return nil, shape{}, errors.New("this is a whole fastText model: use the .vec file that comes with it")
	}
	first, body, _ := bytes.Cut(bytes.TrimLeft(start, blanks), []byte("\n"))
	if len(body) == 0 && bytes.Contains(bytes.TrimSpace(first), []byte("\r")) {
		return nil, shape{}, errors.New("lines end in a carriage return alone: save the file with LF or CRLF")
	}
	size, hasHeader := parseHeader(first)
	if !hasHeader {
		size, body = shape{-1, commonDim(start)}, start
	}
	if size.dim < 1 {
		return nil, size, errors.New("not a file of word vectors: expected lines of a word and its numbers, or word2vec's binary format")
	}
	if size.dim > maxDim {
		return nil, size, fmt.Errorf("vectors of %d dimensions are past the limit of %d", size.dim, maxDim)
	}
	head := start[:len(start)-len(body)]
	var rows rowReader = &textRows{in: in, dim: size.dim, line: bytes.Count(head, []byte("\n"))}
	if hasHeader && isBinary(body, size.dim) {
		rows = newBinaryRows(in, size.dim, body)
	}
	_, err = in.Discard(len(head))
	return rows, size, err
}

func parseHeader(line []byte) (size shape, ok bool) {
	fields := bytes.Fields(line)
	if len(fields) != 2 {
		return size, false
	}
	words, wordsErr := strconv.Atoi(string(fields[0]))
	dim, dimErr := strconv.Atoi(string(fields[1]))
	return shape{words, dim}, wordsErr == nil && dimErr == nil && words >= 0
}

func collect(ctx context.Context, rows rowReader, size shape, filter Filter) (*Vectors, error) {
	limit := min(maxWords, maxNumbers/size.dim)
	tooMany := fmt.Errorf("more than the limit of %d vectors of %d dimensions: keep fewer words", limit, size.dim)
	others := filter.Others
	if filter.Wanted == nil && others <= 0 {
		if size.words > limit {
			return nil, tooMany
		}
		others = limit + 1
	}
	if err := checkMemory(min(size.words, others), size.dim); err != nil {
		return nil, err
	}
	v := &Vectors{Vocabulary: &emotion.Vocabulary{}, Dim: size.dim}
	for read, broken := 0, 0; filter.Wanted != nil || others > 0; read++ {
		if read%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		word, err := rows.next()
		switch {
		case errors.Is(err, io.EOF) && read < size.words:
			return nil, fmt.Errorf("%w: it has %d of the %d words in its header", errCut, read, size.words)
		case errors.Is(err, io.EOF):
			return v, nil
		case err != nil:
			return nil, cutIfEnded(err)
		case read == size.words:
			return nil, fmt.Errorf("more words than the %d in the header", size.words)
		case len(word) > maxWord:
			return nil, fmt.Errorf("a word is past the limit of %d bytes", maxWord)
		}
		if read < encodingSample && !utf8.Valid(word) {
			if broken++; broken > encodingSample/2 {
				return nil, errors.New("most words are not UTF-8: convert the file, as with iconv -f gb18030 -t utf-8")
			}
		}
		wanted := filter.Wanted != nil && filter.Wanted(word)
		if !wanted && others <= 0 {
			continue
		}
		if id := v.Len(); int(v.Vocabulary.Add(word)) == id {
			if id == limit {
				return nil, tooMany
			}
			if err := v.addRow(rows, size.words); err != nil {
				return nil, err
			}
			if !wanted {
				others--
			}
		}
	}
	return v, nil
}

// addRow extends Data by the current row. The rows that a header claims may cut the
// growth short, but never cause it.
func (v *Vectors) addRow(from rowReader, claimed int) error {
	rows := len(v.Data) / v.Dim
	if len(v.Data) == cap(v.Data) {
		room := 2*rows + 1
		if claimed > rows {
			room = min(room, claimed)
		}
		if err := checkMemory(rows+room, v.Dim); err != nil {
			return err
		}
		v.Data = append(make([]float32, 0, room*v.Dim), v.Data...)
	}
	v.Data = v.Data[:len(v.Data)+v.Dim]
	return from.parse(v.Row(rows))
}

// checkMemory refuses so many vectors if they cannot fit.
func checkMemory(vectors, dim int) error {
	return memory.Check(fmt.Sprintf("word vectors of %d dimensions", dim), 4*float64(vectors)*float64(dim))
}

func cutIfEnded(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	return err
}
