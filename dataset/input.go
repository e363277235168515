package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferBytes = 64 << 10

var (
	errEncoding = errors.New("not UTF-8; name the encoding with --encoding (gb18030, big5, windows-1252, utf-16le...; " +
		"utf-8 replaces the bad bytes)")
	errLongRow = fmt.Errorf("the row is over the limit of %d MiB", MaxRowBytes>>20)
	errBomb    = fmt.Errorf("unpacks to over %d times its size, the limit", MaxPackingRatio)
)

// peek reads until it has enough, a full buffer or all of r. It returns that
// head, and a reader that starts with it.
func peek(r io.Reader, enough func(head []byte) bool) ([]byte, io.Reader, error) {
	head := make([]byte, 0, 4<<10)
	for len(head) < bufferBytes && !enough(head) {
		head = slices.Grow(head, 1)
		n, err := r.Read(head[len(head):cap(head)])
		head = head[:len(head)+n]
		if err == io.EOF {
			return head, bytes.NewReader(head), nil
		} else if err != nil {
			return nil, nil, err
		}
	}
	return head, io.MultiReader(bytes.NewReader(head), r), nil
}

func hasMagic(head []byte) bool { return len(head) >= 5 || bytes.IndexByte(head, '\n') >= 0 }

// unpack undoes gzip, and returns the first bytes of the content as well.
func unpack(r io.Reader) (magic []byte, _ io.Reader, err error) {
	if magic, r, err = peek(r, hasMagic); err != nil || !bytes.HasPrefix(magic, []byte("\x1f\x8b")) {
		return magic, r, err
	}
	packed := &counter{r: r}
	unpacked, err := gzip.NewReader(bufio.NewReaderSize(packed, bufferBytes))
	if err != nil {
		return nil, nil, gzipError(err)
	}
	return peek(&gunzipper{packed: packed, unpacked: counter{r: unpacked}}, hasMagic)
}

type counter struct {
	r io.Reader
	n int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	return n, err
}

type gunzipper struct {
	packed   *counter
	unpacked counter
	lines    int64
}

func (g *gunzipper) Read(p []byte) (int, error) {
	n, err := g.unpacked.Read(p)
	if g.unpacked.n > unpackLimit(g.packed.n) {
		return 0, fmt.Errorf("%w; unpack it first if it is real data", errBomb)
	}
	// A row in memory takes far more than its bytes.
	if g.lines += int64(bytes.Count(p[:n], []byte("\n"))); g.lines > max(1_000_000, g.packed.n) {
		return 0, errors.New("unpacks to more lines than it has bytes, the limit; unpack it first if it is real data")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = gzipError(err)
	}
	return n, err
}

func gzipError(err error) error {
	if errors.Is(err, io.EOF) { // which callers would take for the proper end
		err = io.ErrUnexpectedEOF
	}
	return fmt.Errorf("the gzip data is cut short or damaged: %w", err)
}

func unpackLimit(packed int64) int64 { return max(32<<20, MaxPackingRatio*packed) }

// toUTF8 decodes r, which starts with magic. UTF-8 passes through unchecked.
func toUTF8(r io.Reader, magic []byte, encoding string) (io.Reader, error) {
	var decoder transform.Transformer
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fmt.Errorf("unknown --encoding %q; try utf-8, gb18030, big5, windows-1252 or utf-16le", encoding)
		}
		decoder = named.NewDecoder()
	}
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(magic, []byte(mark)) {
			if decoder != nil && len(mark) == 3 { // still replace bad bytes
				return transform.NewReader(r, unicode.UTF8BOM.NewDecoder()), nil
			}
			decoder = unicode.BOMOverride(transform.Nop)
		}
	}
	if decoder == nil {
		return r, nil
	}
	return transform.NewReader(r, decoder), nil
}

// lines cuts text into checked lines.
type lines struct {
	Position // of the line last returned
	scanner  *bufio.Scanner
	unread   []string // given back, the next one last
}

// newLines reads r, which starts with head. A lone CR ends lines only in a file
// that seems to have no LF, since texts in other files can hold one.
func newLines(r io.Reader, name string, head []byte) *lines {
	end := byte('\n')
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head[:max(len(head)-1, 0)], '\r') >= 0 {
		end = '\r'
	}
	searched := 0
	return &lines{File: name, scanner: newScanner(r, func(data []byte, atEOF bool) (int, []byte, error) {
		if i := bytes.IndexByte(data[searched:], end); i >= 0 {
			i, searched = i+searched, 0
			return i + 1, data[:i], nil
		}
		if searched = len(data); atEOF && len(data) > 0 {
			searched = 0
			return len(data), data, nil
		}
		return 0, nil, nil
	})}
}

func newScanner(r io.Reader, split bufio.SplitFunc) *bufio.Scanner {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, bufferBytes), MaxRowBytes)
	scanner.Split(split)
	return scanner
}

// scan returns the next token as valid UTF-8, or io.EOF.
func scan(scanner *bufio.Scanner) ([]byte, error) {
	more := scanner.Scan()
	switch err := scanner.Err(); { // first, as a failed read leaves a cut token
	case errors.Is(err, bufio.ErrTooLong):
		return nil, errLongRow
	case err != nil:
		return nil, err
	case !more:
		return nil, io.EOF
	case !utf8.Valid(scanner.Bytes()):
		return nil, errEncoding
	}
	return scanner.Bytes(), nil
}

// bytes returns the next line, which is valid until the next call.
func (l *lines) bytes() ([]byte, error) {
	line, err := scan(l.scanner)
	if err != nil {
		return nil, at(Position{l.File, l.Line + 1}, err)
	}
	l.Line++
	// Files joined end to end keep their byte-order marks.
	return bytes.TrimPrefix(bytes.TrimRight(line, "\r"), []byte("\ufeff")), nil
}

func (l *lines) next() (string, error) {
	if last := len(l.unread) - 1; last >= 0 {
		line := l.unread[last]
		l.unread = l.unread[:last]
		l.Line++
		return line, nil
	}
	line, err := l.bytes()
	return string(line), err
}

// nextFilled passes over blank lines.
func (l *lines) nextFilled() (string, error) {
	for {
		if line, err := l.next(); err != nil || !blank(line) {
			return line, err
		}
	}
}

// back gives the lines last read back to next.
func (l *lines) back(read ...string) {
	for _, line := range slices.Backward(read) {
		l.unread = append(l.unread, line)
	}
	l.Line -= len(read)
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

// quote shows a value in a message: short, and harmless to a terminal.
func quote(s string) string {
	if short := fmt.Sprintf("%.40s", s); len(short) < len(s) {
		s = short + "…"
	}
	return strconv.Quote(s)
}

func quoteAll(values []string) string {
	const most = 30
	var quoted []string
	for _, value := range values[:min(len(values), most)] {
		quoted = append(quoted, quote(value))
	}
	if len(values) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
