package lexicon

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/affect/affect/internal/wordfile"
)

// Limits on lexicons, word lists and rules, set well above real use.
const (
	MaxWords     = 5_000_000
	MaxWordBytes = 256
)

var errNoWords = errors.New("there are no words")

// sheet is the rows of a file, none of which ends in an empty cell.
type sheet struct {
	name string
	rows []wordfile.Row
}

// parse collects the rows of the file with this name, and returns what read makes of them.
func parse[T any](name string, rows iter.Seq2[wordfile.Row, error], read func(sheet) (T, error)) (value T, err error) {
	s := sheet{name: name}
	for row, err := range rows {
		if err != nil {
			return value, err
		}
		if len(s.rows) == MaxWords {
			return value, wordfile.At(name, row.Line, fmt.Errorf("the limit is %d words", MaxWords))
		}
		for len(row.Cells) > 0 && row.Cells[len(row.Cells)-1] == "" {
			row.Cells = row.Cells[:len(row.Cells)-1]
		}
		if len(row.Cells) > 1 || len(row.Cells) == 1 && !isComment(row.Cells) {
			s.rows = append(s.rows, row)
		}
	}
	if len(s.rows) == 0 {
		return value, s.fault(errNoWords)
	}
	return read(s)
}

// isComment applies only to a row that is no entry, as a hashtag or ;) with a score is a word.
func isComment(cells []string) bool {
	return strings.HasPrefix(cells[0], "#") || strings.HasPrefix(cells[0], ";")
}

// each stops at the first row that is neither an entry nor a comment.
func (s sheet) each(entry func(cells []string) error) error {
	for _, row := range s.rows {
		if err := entry(row.Cells); err != nil && !isComment(row.Cells) {
			return wordfile.At(s.name, row.Line, err)
		}
	}
	return nil
}

// fault names the file in an error about all of it.
func (s sheet) fault(err error) error { return fmt.Errorf("%s: %w", s.name, err) }

// cell is empty past the end of a row.
func cell(cells []string, column int) string {
	if column < 0 || column >= len(cells) {
		return ""
	}
	return cells[column]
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
		return wordfile.ErrEncoding
	case len(word) > MaxWordBytes:
		return fmt.Errorf("a word has %d bytes; the limit is %d", len(word), MaxWordBytes)
	case strings.ContainsFunc(word, unicode.IsControl) || strings.TrimSpace(word) != word:
		return fmt.Errorf("the word %q holds a control character or outer space", word)
	}
	return nil
}

// plainNumber can take any comma for a decimal point, since no score runs to thousands.
var plainNumber = strings.NewReplacer(",", ".", "−", "-")

func parseNumber(cell string) (float64, error) {
	x, err := strconv.ParseFloat(plainNumber.Replace(width.Narrow.String(cell)), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%.40q is not a number such as -0.5", cell)
	}
	return x, nil
}

func isNumber(cell string) bool { _, err := parseNumber(cell); return err == nil }

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
