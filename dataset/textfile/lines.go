package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// Lines cuts a file into lines of valid UTF-8. Its methods end with [io.EOF], and
// other errors have their position.
type Lines struct {
	Position // of the line last returned
	scanner  *bufio.Scanner
	unread   []string // given back, the next one last
}

// Lines reads the file by lines. A lone CR ends them only in a file that seems to
// have no LF, since texts in other files can hold one.
func (f *File) Lines() (*Lines, error) {
	hasLF := func(head []byte) bool { return bytes.IndexByte(head, '\n') >= 0 }
	if err := f.peek(hasLF); err != nil {
		return nil, err
	}
	end := byte('\n')
	if !hasLF(f.head) && bytes.IndexByte(f.head[:max(len(f.head)-1, 0)], '\r') >= 0 {
		end = '\r'
	}
	scanner := bufio.NewScanner(f)
	scanner.Buffer(make([]byte, bufferBytes), MaxRowBytes)
	searched := 0 // a pipe gives a long line in many pieces
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if i := bytes.IndexByte(data[searched:], end); i >= 0 {
			i, searched = i+searched, 0
			return i + 1, data[:i], nil
		}
		if searched = len(data); atEOF && len(data) > 0 {
			searched = 0
			return len(data), data, nil
		}
		return 0, nil, nil
	})
	return &Lines{File: f.Name, scanner: scanner}, f.refuseUTF16()
}

// Bytes returns the next line of the file, which is valid until the next call.
func (l *Lines) Bytes() ([]byte, error) {
	more := l.scanner.Scan()
	line, err := l.scanner.Bytes(), l.scanner.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		err = ErrLongRow
	case err != nil: // before the rest, as a failed read leaves a cut line
	case !more:
		return nil, io.EOF
	case !utf8.Valid(line):
		err = ErrEncoding
	}
	if err != nil {
		return nil, At(Position{l.File, l.Line + 1}, err)
	}
	l.Line++
	// Files joined end to end keep their byte-order marks.
	return bytes.TrimPrefix(bytes.TrimRight(line, "\r"), []byte(byteOrderMark)), nil
}

// Next returns the next line, starting with any that were given back.
func (l *Lines) Next() (string, error) {
	if last := len(l.unread) - 1; last >= 0 {
		line := l.unread[last]
		l.unread = l.unread[:last]
		l.Line++
		return line, nil
	}
	line, err := l.Bytes()
	return string(line), err
}

// NextFilled is Next that passes over blank lines.
func (l *Lines) NextFilled() (string, error) {
	for {
		if line, err := l.Next(); err != nil || !Blank(line) {
			return line, err
		}
	}
}

// Back gives the lines last read back to Next.
func (l *Lines) Back(read ...string) {
	for _, line := range slices.Backward(read) {
		l.unread = append(l.unread, line)
	}
	l.Line -= len(read)
}

// Blank reports whether s is empty but for white space.
func Blank(s string) bool { return strings.TrimSpace(s) == "" }
