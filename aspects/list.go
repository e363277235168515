// Package aspects finds what a text is about, such as price or delivery, and
// what it says of each. It needs no training.
//
// A [List] names the aspects and their words. [Propose] draws one up from
// texts, for the user to edit. A [Finder] finds the clauses that use those
// words, and has a model judge them.
package aspects

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/stopwords"
	"github.com/affect/affect/internal/wordfile"
)

// Aspect is a subject of opinions. A text mentions it by its name or by one of its words.
type Aspect struct {
	Name  string   `json:"name"`
	Words []string `json:"words"`
}

func (a *Aspect) terms() []string { return append([]string{a.Name}, a.Words...) }

// List is some aspects, in the user's order.
type List []Aspect

// Limits on a list, set well above real use.
const (
	MaxAspects   = 1000
	MaxWords     = 100_000 // of all the aspects
	MaxWordBytes = 256
)

// ErrEncoding is wrapped by the error for a file that needs its encoding named.
var ErrEncoding = wordfile.ErrEncoding

// ReadFile reads a list that has an aspect on each line, as in
//
//	price: cheap, expensive, value for money
//
// The name comes first, and colons, commas, semicolons or tabs divide the rest.
// Lines with one name add up, and those that start with # are comments. The
// encoding may be empty for Unicode. In a program that imports dataset, the
// file may have another encoding, or be a workbook.
func ReadFile(path, encoding string) (List, error) {
	return parse(path, wordfile.File{Path: path, Encoding: encoding, Separators: []string{"\t"}}.Rows())
}

// Read is [ReadFile] from a reader.
func Read(r io.Reader) (List, error) {
	const name = "aspects"
	return parse(name, wordfile.File{Path: name, Separators: []string{"\t"}}.RowsFrom(r))
}

var (
	nameHeading  = regexp.MustCompile(`(?i)^(aspects?|aspect[ _]name|name|category|方面|名称|类别|维度)$`)
	wordsHeading = regexp.MustCompile(`(?i)^((key ?)?words?|terms?|词|词语|关键词)[ _]?\d*$`)
	nested       = regexp.MustCompile(`^[{\[]|^- [^:：]*$`) // JSON or YAML
	openQuote    = regexp.MustCompile(`(^|[,;\t])"[^"]*$`) // of a cell that goes on below, if no other quote is its pair
	bullet       = regexp.MustCompile(`^([-*•]|\d+[.)])\s+|^\d+、`)
)

func parse(file string, rows iter.Seq2[wordfile.Row, error]) (list List, _ error) {
	places, words, headed := map[string]int{}, 0, false
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		line := strings.Join(row.Cells, "\t")
		cells := split(bullet.ReplaceAllString(line, ""))
		switch {
		case len(cells) == 0 || strings.HasPrefix(cells[0], "#"):
			continue
		case nested.MatchString(line), openQuote.MatchString(line) && strings.Count(line, `"`)%2 == 1:
			return nil, wordfile.At(file, row.Line, errors.New(`expected an aspect on one line, as in "price: cheap, expensive"`))
		case len(cells) > 1 && wordsHeading.MatchString(cells[0]) && nameHeading.MatchString(cells[1]):
			return nil, wordfile.At(file, row.Line, errors.New("the column of aspects must come before that of their words"))
		case len(cells) > 1 && nameHeading.MatchString(cells[0]) && wordsHeading.MatchString(cells[1]):
			if !headed && !slices.ContainsFunc(list, func(a Aspect) bool { return len(a.Words) > 1 }) { // titles
				list, places = nil, map[string]int{}
			}
			headed = true
			continue
		}
		key := string(fold.AppendKey(nil, cells[0]))
		if _, seen := places[key]; !seen {
			places[key], list = len(list), append(list, Aspect{Name: cells[0]})
		}
		aspect := &list[places[key]]
		aspect.Words, words = append(aspect.Words, cells[1:]...), words+len(cells)-1
		if err := checkSize(len(list), words, cells); err != nil {
			return nil, wordfile.At(file, row.Line, err)
		}
	}
	if err := list.checkLayout(); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return list, nil
}

// split cuts a line into a name and words. Chinese words may have just spaces between them.
func split(line string) (cells []string) {
	for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("\t\r\n:：,，、;；|", r) }) {
		cell = strings.Trim(cell, " \u00a0\u3000\"'“”‘’[]。")
		parts := strings.Fields(cell)
		if !strings.ContainsFunc(cell, fold.IsHan) || strings.HasPrefix(cell, "#") {
			parts = []string{strings.Join(parts, " ")}
		}
		cells = append(cells, parts...)
	}
	return slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
}

func checkSize(aspects, words int, cells []string) error {
	if aspects > MaxAspects || words > MaxWords {
		return fmt.Errorf("the list is over the limit of %d aspects and %d words", MaxAspects, MaxWords)
	}
	if i := slices.IndexFunc(cells, func(cell string) bool { return len(cell) > MaxWordBytes }); i >= 0 {
		return fmt.Errorf("%.40q… is over the limit of %d bytes for a word", cells[i], MaxWordBytes)
	}
	return nil
}

// checkLayout refuses words with only spaces between them, which as one phrase would never be found.
func (l List) checkLayout() error {
	var runOn []string
	for _, a := range l {
		last := a.Name
		if len(a.Words) > 0 {
			last = a.Words[0]
		}
		if len(a.Words) < 2 && strings.Count(last, " ") > 1 {
			runOn = append(runOn, last)
		}
	}
	switch {
	case !slices.ContainsFunc(l, func(a Aspect) bool { return stopwords.Meaningful(a.Name) }):
		return errors.New(`no aspects; put each on a line, as in "price: cheap, expensive"`)
	case 2*len(runOn) > len(l):
		return fmt.Errorf("%.60q would be read as one phrase; put commas between the words", runOn[0])
	}
	return nil
}

// String gives the lines that [ReadFile] reads.
func (l List) String() string {
	var lines strings.Builder
	for _, a := range l {
		lines.WriteString(strings.TrimSpace(a.Name+": "+strings.Join(a.Words, ", ")) + "\n")
	}
	return lines.String()
}

// Names lists the names of the aspects.
func (l List) Names() []string {
	names := make([]string, len(l))
	for i, a := range l {
		names[i] = a.Name
	}
	return names
}
