package lexicon

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/wordfile"
	"github.com/affect/affect/store"
)

// ErrEncoding is wrapped by the error for a file that needs its [File.Encoding].
var ErrEncoding = wordfile.ErrEncoding

// File is a lexicon, word list or file of rules, with what it does not say itself.
//
// In any program it may be UTF-8 or UTF-16 with tabs between its cells. In one that
// imports dataset or dataset/table it may also be an xlsx workbook, or have commas,
// semicolons or spaces, another encoding, or gzip.
type File struct {
	Path     string
	Encoding string // such as "gb18030", unless the file is UTF-8
	Sheet    string // of a workbook; the first if empty

	// For a lexicon:
	WordColumn  string    // the header of the words, if it is neither a usual one nor the first
	ScoreColumn string    // the header of the scores, or the emotion whose rows to read
	Scale       []float64 // the most negative and the most positive score possible, such as 1 and 9
}

var (
	tabs       = []string{"\t"}
	separators = []string{"\t", ";", ",", wordfile.Space} // semicolons come with decimal commas
)

func readFile[T any](f File, separators []string, read func(sheet) (T, error)) (T, error) {
	return parse(f.Path, wordfile.File{Path: f.Path, Encoding: f.Encoding, Sheet: f.Sheet, Separators: separators}.Rows(), read)
}

func readFrom[T any](r io.Reader, name string, separators []string, read func(sheet) (T, error)) (T, error) {
	return parse(name, wordfile.File{Path: name, Separators: separators}.RowsFrom(r), read)
}

// Lexicon reads a lexicon, with or without a header, whose rows have a word and
//   - a score, as in AFINN, VADER and BosonNLP,
//   - a class such as positive or joy, and perhaps its value, as in NRC's,
//   - a column for positive and another for negative, or
//   - a strength and a polarity, as in DUTIR's.
//
// Scores on a wider scale than [-1, 1] are divided by the largest. Where their
// neutral point cannot be zero and there is no Scale, the error wraps [ErrScale].
func (f File) Lexicon() (Lexicon, error) { return readFile(f, separators, f.lexicon) }

// List reads one word or phrase a line. Comments start with # or ;.
func (f File) List() ([]string, error) { return readFile(f, tabs, sheet.list) }

// Rules reads rows of a word, a role and a weight. A missing weight is 1.
func (f File) Rules() (Rules, error) { return readFile(f, separators, sheet.rules) }

// ReadFile is [File.Lexicon] for a file that needs no options.
func ReadFile(path string) (Lexicon, error) { return File{Path: path}.Lexicon() }

// ReadListFile is [File.List] for a file that needs no options.
func ReadListFile(path string) ([]string, error) { return File{Path: path}.List() }

// ReadRulesFile is [File.Rules] for a file that needs no options.
func ReadRulesFile(path string) (Rules, error) { return File{Path: path}.Rules() }

// Read is [ReadFile] from a reader.
func Read(r io.Reader) (Lexicon, error) { return readFrom(r, "lexicon", separators, File{}.lexicon) }

// ReadList is [ReadListFile] from a reader.
func ReadList(r io.Reader) ([]string, error) { return readFrom(r, "list", tabs, sheet.list) }

// ReadRules is [ReadRulesFile] from a reader.
func ReadRules(r io.Reader) (Rules, error) { return readFrom(r, "rules", separators, sheet.rules) }

func (s sheet) list() (words []string, _ error) {
	if title := s.rows[0].Cells; len(title) == 2 && isNumber(title[1]) && len(s.rows) > 1 && len(s.rows[1].Cells) == 1 {
		s.rows = s.rows[1:] // with the number of words, as HowNet's lists start
	}
	err := s.each(func(cells []string) error {
		if len(cells) > 1 {
			return fmt.Errorf("%.40q has another cell after it; a list has one word or phrase a line", cells[0])
		}
		words = append(words, cells[0])
		return checkWord(cells[0])
	})
	if err != nil {
		return nil, err
	}
	return words, nil
}

func (s sheet) rules() (Rules, error) {
	rules, wordAt, roleAt, weightAt := Rules{}, 0, 1, 2
	err := s.each(func(cells []string) (err error) {
		word, rule := cell(cells, wordAt), Rule{Role(strings.ToLower(cell(cells, roleAt))), 1}
		switch h := header(cells); {
		case len(rules) == 0 && h.find("role") >= 0 && h.find(wordNames...) >= 0:
			wordAt, roleAt, weightAt = h.find(wordNames...), h.find("role"), h.find("weight")
			if weightAt < 0 { // under another name
				weightAt = max(wordAt, roleAt) + 1
			}
			return nil
		case rule.Role == "":
			return fmt.Errorf("%.40q has no role after it", word)
		case rule.Role == "role": // a header
			return nil
		case cell(cells, weightAt) != "":
			rule.Weight, err = parseNumber(cells[weightAt])
		}
		if err = cmp.Or(err, checkWord(word), rule.check(word)); err == nil {
			rules[word] = rule
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(rules) == 0 {
		return nil, s.fault(errNoWords)
	}
	return rules, nil
}

// Write writes lines of word<TAB>score, the most positive first.
func (l Lexicon) Write(w io.Writer) error {
	if err := l.Validate(); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, word := range l.Words() {
		if err := checkWord(word); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\t%s\n", guard(word), formatNumber(l[word]))
	}
	return out.Flush()
}

// WriteFile replaces the file at path with the lexicon, atomically.
func (l Lexicon) WriteFile(path string) error { return atomicfile.Write(path, l.Write) }

// Save keeps the lexicon in a model's store.
func (l Lexicon) Save(into store.Store) error { return save(into, "lexicon", l.Write) }

// Restore returns what [Lexicon.Save] kept.
func Restore(from store.Store) (Lexicon, error) {
	return restore(from, "lexicon", func(s sheet) (Lexicon, error) { return s.scores(columns{0, 1}.score) })
}

func save(into store.Store, name string, write func(io.Writer) error) error {
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	into.Put(name, text.Bytes())
	return nil
}

func restore[T ~map[string]V, V any](from store.Store, name string, read func(sheet) (T, error)) (value T, err error) {
	text, err := from.Get[byte](name)
	if err != nil {
		return value, err
	}
	if len(text) == 0 {
		return T{}, nil
	}
	return parse(name, wordfile.Plain(string(text), name), read)
}
