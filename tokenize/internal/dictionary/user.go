package dictionary

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/wordfile"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/scan"
)

// userOption names the user dictionary, in a spec and in a model.
const userOption = "user_dictionary"

// userList is [WordList] that also keeps words such as T恤.
var userList Format = func(text string) (string, error) { return formatWords(text, true) }

// UserFile is a user dictionary, or none if it has no Path.
type UserFile struct{ Path, Encoding string }

// Read returns the words as [Files.User] holds them, spelled as tokenizers see them.
func (f UserFile) Read() (string, error) {
	if f.Path == "" {
		return "", nil
	}
	list, err := f.read()
	if err != nil {
		return "", wordfile.Advise(userOption, err)
	}
	return list, nil
}

func (f UserFile) read() (string, error) {
	var list []byte
	file := wordfile.File{Path: f.Path, Encoding: f.Encoding, Separators: []string{"\t", ",", ";"}}
	for row, err := range file.Rows() {
		if err != nil {
			return "", err
		}
		word, count, err := parseEntry(strings.Join(row.Cells, " "), true)
		if err != nil {
			return "", wordfile.At(f.Path, row.Line, err)
		}
		folded := string(fold.AppendKey(nil, word))
		if word != folded && allHan(word) { // for the form that leaves traditional characters
			list = appendEntry(list, word, count)
		}
		if folded != "" && len(folded) <= scan.MaxWord && (allHan(folded) || isMixed(folded)) {
			list = appendEntry(list, folded, count)
		}
		if len(list) > MaxBytes {
			return "", fmt.Errorf("%s: %w", f.Path, errTooLarge)
		}
	}
	if len(list) == 0 {
		return "", fmt.Errorf("%s: %w", f.Path, errNoWords)
	}
	return string(list), nil
}

var errNoWords = errors.New(`no Chinese words; each line must be "word [count] [tag]"`)

// PackUser saves the user dictionary, if there is one, in a model.
func (f Files) PackUser(into store.Store) error {
	if f.User == "" {
		return nil
	}
	return Pack(into, userOption, f.User)
}

// UnpackUser reads what [Files.PackUser] saved.
func UnpackUser(from store.Store) (string, error) {
	if !from.Has(userOption) {
		return "", nil
	}
	return userList.Unpack(from, userOption)
}

func allHan(word string) bool { return strings.TrimLeftFunc(word, fold.IsHan) == "" }

// isMixed reports whether a word is not Han alone, and has more than the Latin
// letters and digits that stay together anyway. A comment is no word.
func isMixed(word string) bool {
	return !allHan(word) && word[0] != '#' && !strings.ContainsAny(word, `",;`) &&
		strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) &&
		strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII || !fold.IsAlphanumeric[r] })
}

// splitUser returns the lines that a segmenter takes, and the words that it would never see.
func splitUser(list string) (han string, mixed scan.Whole) {
	var lines strings.Builder
	for line := range strings.Lines(list) {
		if word, _, _ := strings.Cut(line, " "); allHan(word) {
			lines.WriteString(line)
		} else {
			mixed.Add(word)
		}
	}
	return lines.String(), mixed
}
