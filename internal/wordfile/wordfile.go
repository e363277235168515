// Package wordfile reads the rows of lexicons, word lists and dictionaries.
//
// Parts of models name such files, yet a program that only predicts must not link
// a reader of workbooks and encodings. So, as with image formats, importing
// dataset/table offers it here. Without it, a file is the plain form that affect
// itself writes: UTF-8, or UTF-16 with a byte order mark, with tabs between cells.
package wordfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes limits a file.
const MaxBytes = 256 << 20

// Space as a separator stands for any run of white space.
const Space = " "

// ErrEncoding is the fault of a file that is not in the encoding given for it.
var ErrEncoding = errors.New("the text is not UTF-8")

const notLinked = `files other than tab-separated Unicode text need import _ "github.com/affect/affect/dataset/table"`

// Row is the trimmed cells of a row that is not empty.
type Row struct {
	Line  int
	Cells []string
}

// File says how to read a file.
type File struct {
	Path       string
	Encoding   string   // unless the file is UTF-8
	Sheet      string   // of a workbook
	Separators []string // to choose from, the likeliest first
}

// Table is the reader of tables, if the program has it.
var Table func(io.Reader, File) iter.Seq2[Row, error]

// Rows streams the rows of the file. An error names the file, and is the last thing yielded.
func (f File) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		file, err := os.Open(f.Path)
		if err != nil {
			yield(Row{}, err)
			return
		}
		defer file.Close()
		f.RowsFrom(file)(yield)
	}
}

// RowsFrom is Rows for content that Path only names.
func (f File) RowsFrom(r io.Reader) iter.Seq2[Row, error] {
	content, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if utf8.Valid(content) && !bytes.Contains(content, []byte{0}) {
		f.Encoding = "" // which may have been meant for the data, or for another list
	}
	switch {
	case err != nil:
	case len(content) > MaxBytes:
		err = fmt.Errorf("the file is over the limit of %d MiB", MaxBytes>>20)
	case Table != nil:
		return Table(bytes.NewReader(content), f)
	case f.Encoding != "" || bytes.HasPrefix(content, []byte("PK\x03\x04")) || bytes.HasPrefix(content, []byte("\x1f\x8b")):
		err = errors.New(notLinked)
	default:
		if content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content); err == nil {
			return Plain(string(content), f.Path)
		}
	}
	return func(yield func(Row, error) bool) { yield(Row{}, fmt.Errorf("%s: %w", f.Path, err)) }
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Plain streams the rows of a text with tabs between its cells.
func Plain(text, name string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		number := 0
		for line := range strings.SplitSeq(lineEnds.Replace(text), "\n") {
			number++
			if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
				yield(Row{}, At(name, number, ErrEncoding))
				return
			}
			if strings.TrimSpace(line) != "" && !yield(Row{number, splitTabs(line)}, nil) {
				return
			}
		}
	}
}

func splitTabs(line string) []string {
	cells := strings.Split(line, "\t")
	for i, cell := range cells {
		if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
		}
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

// At gives an error its file and line.
func At(name string, line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s:%d: %w", name, line, err)
}

// Hint ends the message about a row that lacks a cell, where a missing import may be the cause.
func Hint() string {
	if Table != nil {
		return ""
	}
	return "; " + notLinked
}

// Advise names the option that a file's error is about, and the cure for a wrong encoding.
func Advise(option string, err error) error {
	if errors.Is(err, ErrEncoding) {
		return fmt.Errorf("option %s: %w; save it so, or set the option encoding beside it, as to gb18030 or big5", option, err)
	}
	return fmt.Errorf("option %s: %w", option, err)
}
