// Package textfile turns the bytes of a user's file into checked lines of UTF-8,
// and gives errors their file and line.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on files, set well above real use.
const (
	MaxRowBytes     = 16 << 20
	MaxPackingRatio = 200 // of gzip and zip, once they unpack to over 32 MiB
)

const bufferBytes = 64 << 10

// Faults of a whole file.
var (
	ErrEncoding = Needs(errors.New("not UTF-8"), "Encoding")
	ErrLongRow  = fmt.Errorf("the row is over the limit of %d MiB", MaxRowBytes>>20)
)

// File is the content of a file: unpacked if it was gzipped, and as UTF-8 unless
// it is a zip archive. Read does not check the UTF-8; [Lines] does.
type File struct {
	Name string
	Zip  bool // an archive, such as a workbook

	head []byte // looked at, but not yet read
	rest io.Reader
}

// Open starts to read r. The encoding is a WHATWG name such as "gb18030", or
// empty for UTF-8. A byte-order mark overrides it.
func Open(r io.Reader, name, encoding string) (*File, error) {
	f := &File{Name: name, rest: r}
	if err := f.peek(hasMagic); err != nil {
		return nil, err
	}
	if f.startsWith("\x1f\x8b") {
		unpacked, err := gunzip(f)
		if err != nil {
			return nil, err
		}
		f = &File{Name: name, rest: unpacked}
		if err := f.peek(hasMagic); err != nil {
			return nil, err
		}
	}
	switch {
	case f.startsWith("\xd0\xcf\x11\xe0"):
		return nil, errors.New("an old .xls workbook, or one with a password; save it as a plain .xlsx or CSV file")
	case f.startsWith("PAR1\x15"):
		return nil, errors.New("a Parquet file; save it as CSV or JSON Lines")
	case f.startsWith("PK\x03\x04"):
		f.Zip = true
		return f, nil
	}
	return f.decoded(encoding)
}

func hasMagic(head []byte) bool { return len(head) >= 5 || bytes.IndexByte(head, '\n') >= 0 }

func (f *File) startsWith(magic string) bool { return bytes.HasPrefix(f.head, []byte(magic)) }

func (f *File) decoded(encoding string) (*File, error) {
	var decoder transform.Transformer
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, Needs(fmt.Errorf("unknown encoding %q", encoding), "Encoding")
		}
		if named == simplifiedchinese.GBK { // as browsers do: GBK alone lacks emoji
			named = simplifiedchinese.GB18030
		}
		decoder = named.NewDecoder()
	}
	switch marked := f.startsWith(byteOrderMark); {
	case marked && decoder != nil:
		decoder = unicode.UTF8BOM.NewDecoder() // which still replaces bad bytes
	case marked, f.startsWith("\xff\xfe"), f.startsWith("\xfe\xff"):
		decoder = unicode.BOMOverride(transform.Nop)
	case decoder == nil:
		return f, nil
	}
	return &File{Name: f.Name, rest: transform.NewReader(f, decoder)}, nil
}

const byteOrderMark = "\ufeff"

func (f *File) Read(p []byte) (int, error) {
	if len(f.head) == 0 {
		return f.rest.Read(p)
	}
	n := copy(p, f.head)
	f.head = f.head[n:]
	return n, nil
}

// peek fills f.head until it has enough, a full buffer or all of the file. It
// waits for no more, so that a line from a pipe can be answered at once.
func (f *File) peek(enough func(head []byte) bool) error {
	for len(f.head) < bufferBytes && !enough(f.head) {
		f.head = slices.Grow(f.head, 4<<10)
		n, err := f.rest.Read(f.head[len(f.head):cap(f.head)])
		f.head = f.head[:len(f.head)+n]
		if err == io.EOF {
			f.rest = strings.NewReader("") // a terminal would wait again
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// FirstLine returns the first line that is not blank, or the first 64 KiB of it,
// and leaves it unread.
func (f *File) FirstLine() (string, error) {
	if err := f.peek(func(head []byte) bool { return bytes.IndexByte(trimSpace(head), '\n') >= 0 }); err != nil {
		return "", err
	}
	return string(f.firstLine()), f.refuseUTF16()
}

func trimSpace(head []byte) []byte { return bytes.TrimLeft(head, " \t\r\n") }

func (f *File) firstLine() []byte {
	first := trimSpace(f.head)
	if end := bytes.IndexAny(first, "\r\n"); end >= 0 {
		return first[:end]
	}
	return first
}

// refuseUTF16 catches UTF-16 without a mark, which can pass for UTF-8.
func (f *File) refuseUTF16() error {
	if bytes.IndexByte(bytes.TrimRight(f.firstLine(), "\x00"), 0) >= 0 && bytes.Count(f.head, []byte{0}) > len(f.head)/8 {
		return ErrEncoding
	}
	return nil
}
