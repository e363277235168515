package lexicon

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on lexicons, word lists and rules, set well above real use.
const (
	MaxWords     = 5_000_000
	MaxWordBytes = 256
	maxLineBytes = 64 << 10
)

// readRows calls row with the tab-separated cells of each line that is neither
// empty nor a comment. The first cell is a valid word and the last is not empty.
func readRows(r io.Reader, row func(cells []string) error) error {
	lines := bufio.NewScanner(transform.NewReader(r, utf.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	lines.Split(scanLines)
	number, rows := 0, 0
	for lines.Scan() {
		number++
		cells := splitCells(lines.Text())
		if len(cells) == 0 {
			continue
		}
		if rows++; rows > MaxWords {
			return fmt.Errorf("line %d: the limit is %d words", number, MaxWords)
		}
		err := checkWord(cells[0])
		if err == nil {
			err = row(cells)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: the limit is %d bytes a line", number+1, maxLineBytes)
	}
	return lines.Err()
}

// scanLines also ends a line at a lone CR, which Excel for Mac writes.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && data[i] == '\r' && i+1 < len(data) && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// splitCells returns nothing for a comment, which is a lone cell that starts
// with # or ; so that a hashtag or ;) with a score is still a word.
func splitCells(line string) []string {
	cells := strings.Split(strings.TrimRightFunc(line, unicode.IsSpace), "\t")
	for i, cell := range cells {
		if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
		}
		cells[i] = strings.TrimSpace(cell)
	}
	if first := cells[0]; len(cells) == 1 && (first == "" || first[0] == '#' || first[0] == ';') {
		return nil
	}
	return cells
}

// guard puts a space, which readers drop, before a word that a spreadsheet
// would take for a formula, or a reader for a quotation or a byte order mark.
func guard(word string) string {
	if first, _ := utf8.DecodeRuneInString(word); strings.ContainsRune("=+-@\"\uFEFF", first) {
		return " " + word
	}
	return word
}

// checkWord reports whether a word can be a cell of a file.
func checkWord(word string) error {
	switch {
	case word == "":
		return errors.New("the word is missing")
	case !utf8.ValidString(word) || strings.ContainsRune(word, 0):
		return errors.New("the text is not UTF-8, nor UTF-16 with a byte order mark")
	case len(word) > MaxWordBytes:
		return fmt.Errorf("a word has %d bytes; the limit is %d", len(word), MaxWordBytes)
	case strings.ContainsFunc(word, unicode.IsControl) || strings.TrimSpace(word) != word:
		return fmt.Errorf("the word %q holds a control character or outer space", word)
	}
	return nil
}

func parseNumber(cell string) (float64, error) {
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%.40q is not a number such as -0.5", cell)
	}
	return x, nil
}

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func readFile[T any](path string, read func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close()
	if value, err = read(file); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return value, err
}
