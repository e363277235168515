package dictionary

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/store"
	"github.com/affect/affect/tokenize/internal/scan"
)

// MaxBytes limits each file. It is twice the size of jieba's largest dictionary.
const MaxBytes = 16 << 20

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)

// Format checks the text of a file and writes it again in the one form that
// the segmenters are known to take. Its own result passes through unchanged.
type Format func(text string) (string, error)

// ReadFile reads the file that an option names.
func (f Format) ReadFile(option, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("option %s: %w", option, err)
	}
	defer file.Close()
	text, err := f.read(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return "", fmt.Errorf("option %s: %s: %w", option, path, err)
	}
	return text, nil
}

// Unpack reads what [Pack] saved.
func (f Format) Unpack(from store.Store, name string) (string, error) {
	packed, err := from.Get[byte](name)
	if err != nil {
		return "", err
	}
	var text string
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		text, err = f.read(r)
	}
	if err != nil {
		return "", fmt.Errorf("the model's %s: %w", name, err)
	}
	return text, nil
}

func (f Format) read(r io.Reader) (string, error) {
	var raw strings.Builder
	if _, err := io.Copy(&raw, io.LimitReader(r, MaxBytes+1)); err != nil {
		return "", err
	}
	if raw.Len() > MaxBytes {
		return "", errTooLarge
	}
	text, err := f(raw.String())
	if len(text) > MaxBytes { // or a model could be saved that does not load
		return "", errTooLarge
	}
	return text, err
}

// Pack saves the text of a file, compressed.
func Pack(into store.Store, name, text string) error {
	var packed bytes.Buffer
	w, err := gzip.NewWriterLevel(&packed, 3) // higher levels take far longer to gain little
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, text)
	if err := errors.Join(err, w.Close()); err != nil {
		return err
	}
	into.Put(name, packed.Bytes())
	return nil
}

// unstatedCount is enough for a word to beat any two words that it divides into.
const unstatedCount = 20_000

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// WordList is the format of lines "word [count] [tag]". It becomes lines
// "word count x", without the words that no run of Han characters can hold.
var WordList Format = func(text string) (string, error) { return formatWords(text, false) }

func formatWords(text string, mixed bool) (string, error) {
	list, number := make([]byte, 0, len(text)), 0
	for line := range strings.Lines(lineEnds.Replace(text)) {
		number++
		word, count, err := parseEntry(line, mixed)
		if err != nil {
			return "", fmt.Errorf("line %d: %w", number, err)
		}
		if word != "" {
			list = appendEntry(list, word, count)
		}
	}
	if len(list) == 0 {
		return "", errNoWords
	}
	return string(list), nil
}

func appendEntry(list []byte, word string, count int) []byte {
	list = append(append(list, word...), ' ')
	return append(strconv.AppendInt(list, int64(count), 10), " x\n"...)
}

// parseEntry returns no word for a line to pass over.
func parseEntry(line string, mixed bool) (word string, count int, err error) {
	if !utf8.ValidString(line) {
		return "", 0, errors.New("not UTF-8; save the file in that encoding")
	}
	fields := make([]string, 0, 4)
	for field := range strings.FieldsSeq(line) {
		if fields = append(fields, strings.Trim(field, `"`)); len(fields) == cap(fields) {
			break
		}
	}
	if len(fields) == 0 {
		return "", 0, nil
	}
	rest := strings.TrimLeftFunc(fields[0], fold.IsHan)
	if len(fields) == 1 && rest != fields[0] && strings.IndexAny(rest, ",;") == 0 {
		return "", 0, fmt.Errorf("%.40q must have spaces or tabs between its columns", fields[0])
	}
	if usable := rest == "" || mixed && isMixed(fields[0]); !usable || len(fields[0]) > scan.MaxWord {
		return "", 0, nil
	}
	if len(fields) == 1 || len(fields) == 2 && isTag(fields[1]) {
		return fields[0], unstatedCount, nil
	}
	stated, err := strconv.Atoi(strings.TrimSuffix(fields[1], ".0"))
	if err != nil && rest != "" { // a phrase, which is never one word
		return "", 0, nil
	}
	if err != nil || stated < 0 || stated > 1e9 || len(fields) > 3 {
		return "", 0, fmt.Errorf(`%.40q is not "word [count] [tag]" with a whole count from 0 to 1e9`, strings.TrimSpace(line))
	}
	return fields[0], max(1, stated), nil
}

func isTag(field string) bool { return field == "" || 'a' <= field[0]|0x20 && field[0]|0x20 <= 'z' }
