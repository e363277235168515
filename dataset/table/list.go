package table

import (
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/affect/affect/dataset/textfile"
)

// Space as a separator stands for any run of white space.
const Space = " "

// Options say what a list does not say itself. The zero value reads most.
type Options struct {
	Encoding string // such as "gb18030"; UTF-8 if empty
	Sheet    string // of a workbook; the first visible one with any rows if empty
	Comment  string // starts the lines of a text file to leave out

	// Separators are those to choose from: the one in most of the first lines wins,
	// or the earlier of two. If empty, they are tab, comma, semicolon, bar and [Space].
	Separators []string
}

// Rows streams the rows of a list that are not empty, any header among them: a
// sheet of a workbook, or a text file with a row on each line, gzipped or not.
// Cells are trimmed, and rows may differ in length. Errors name the file and row,
// and one is the last thing yielded.
func Rows(r io.Reader, name string, o Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		next, err := openList(r, name, o)
		for err == nil {
			var row Row
			if row, err = next(); err == nil && filled(row.Cells) > 0 && !yield(Row{row.Position, trimmed(row.Cells)}, nil) {
				return
			}
		}
		if ignoreEOF(err) != nil {
			yield(Row{}, textfile.At(textfile.Position{File: name}, err))
		}
	}
}

func openList(r io.Reader, name string, o Options) (next func() (Row, error), _ error) {
	f, err := textfile.Open(r, name, o.Encoding)
	if err != nil {
		return nil, err
	}
	if f.Zip {
		return openFirstSheet(f, o.Sheet, len(o.Separators) != 1)
	}
	lines, err := f.Lines()
	if err != nil {
		return nil, err
	}
	separator, err := o.chooseSeparator(lines)
	return func() (Row, error) {
		line, err := lines.Next()
		if err != nil || o.isComment(line) {
			return Row{}, err
		}
		cells := splitListed(line, separator)
		if len(cells) > MaxColumns {
			return Row{}, textfile.BadRow(lines.Position, ErrManyColumns)
		}
		return Row{lines.Position, cells}, nil
	}, err
}

func (o Options) isComment(line string) bool {
	return o.Comment != "" && strings.HasPrefix(line, o.Comment) || DeclaredSeparator(line) != ""
}

// decimalComma matches a line such as "good 0,5", whose one comma divides no cells.
var decimalComma = regexp.MustCompile(`^[^,]*\s[-+−]?\d+,\d+\s*$`)

func (o Options) chooseSeparator(lines *textfile.Lines) (string, error) {
	const sampleLines, sampleBytes = 200, 1 << 20
	candidates := o.Separators
	if len(candidates) == 0 {
		candidates = []string{"\t", ",", ";", "|", Space}
	}
	var read []string
	splits := map[string]int{}
	for size := 0; len(read) < sampleLines && size < sampleBytes; {
		line, err := lines.Next()
		if ignoreEOF(err) != nil {
			return "", err
		} else if err != nil {
			break
		}
		read, size = append(read, line), size+len(line)
		for _, separator := range candidates {
			if !o.isComment(line) && len(splitListed(line, separator)) > 1 && (separator != "," || !decimalComma.MatchString(line)) {
				splits[separator]++
			}
		}
	}
	lines.Back(read...)
	best := candidates[0]
	for _, separator := range candidates {
		// Space also splits at tabs, and in titles and phrases: it has to win clearly.
		if splits[separator] > splits[best] && (separator != Space || splits[Space] > 2*splits[best]) {
			best = separator
		}
	}
	return best, nil
}

func splitListed(line, separator string) []string {
	if separator == Space {
		return strings.Fields(line)
	}
	return Split(line, separator)
}
