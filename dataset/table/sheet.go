package table

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/affect/affect/dataset/textfile"
)

// sheet streams the rows that a worksheet stores.
type sheet struct {
	textfile.Position
	book    *workbook
	scanner *scanner
	unread  []Row

	merges []merge // that are yet to start, from the top
	open   []merge // that reach down to this row
}

// merge is a cell that covers several rows.
type merge struct {
	column, top, bottom int
	value               string
}

// openSheet gives io.EOF if the sheet has no rows.
func (b *workbook) openSheet(entry sheetEntry) (_ *sheet, err error) {
	s := &sheet{File: b.file, book: b}
	if s.merges, err = b.findMerges(entry.part); err != nil {
		return nil, err
	}
	if s.scanner, err = b.scan(entry.part); err != nil {
		return nil, err
	}
	first, err := s.next()
	s.unread = []Row{first}
	return s, err
}

// next returns the next row that is not empty.
func (s *sheet) next() (Row, error) {
	if len(s.unread) > 0 {
		row := s.unread[0]
		s.unread = s.unread[1:]
		return row, nil
	}
	for {
		start, err := s.scanner.nextStart(0)
		if err != nil {
			return Row{}, textfile.At(s.Position, err)
		}
		if start.Name.Local != "row" {
			continue
		}
		number, _ := strconv.Atoi(attribute(start, "r"))
		s.Line = max(number, s.Line+1)
		cells, err := s.readCells()
		if err != nil {
			return Row{}, textfile.At(s.Position, err)
		}
		if filled(cells) > 0 {
			return Row{s.Position, s.fillMerged(cells)}, nil
		}
	}
}

func (s *sheet) readCells() (cells []string, _ error) {
	for depth, column := s.scanner.depth, -1; ; {
		start, err := s.scanner.nextStart(depth)
		if err != nil {
			return cells, ignoreEOF(err)
		}
		if start.Name.Local != "c" {
			continue
		}
		if column++; attribute(start, "r") != "" {
			column, _ = parseReference(attribute(start, "r"))
		}
		if column < 0 || column >= MaxColumns {
			return nil, damaged(errors.New("a cell outside the sheet"))
		}
		c := cell{kind: attribute(start, "t"), style: attribute(start, "s")}
		if err := s.scanner.readCell(&c); err != nil {
			return nil, err
		}
		value, err := s.book.text(c)
		if err != nil {
			return nil, err
		}
		cells = withCell(cells, column, value)
	}
}

func withCell(cells []string, column int, value string) []string {
	if value == "" {
		return cells
	}
	cells = append(cells, make([]string, max(column+1-len(cells), 0))...)
	cells[column] = value
	return cells
}

// fillMerged repeats a merged cell on each row that it covers. It is not repeated
// across, where it would turn a title into a header.
func (s *sheet) fillMerged(cells []string) []string {
	s.open = slices.DeleteFunc(s.open, func(m merge) bool { return m.bottom < s.Line })
	for _, m := range s.open {
		if m.column >= len(cells) || cells[m.column] == "" {
			cells = withCell(cells, m.column, m.value)
		}
	}
	for ; len(s.merges) > 0 && s.merges[0].top <= s.Line; s.merges = s.merges[1:] {
		if m := s.merges[0]; m.top == s.Line && m.column < len(cells) && len(s.open) < MaxColumns {
			m.value = cells[m.column]
			s.open = append(s.open, m)
		}
	}
	return cells
}

var mergeTag = regexp.MustCompile(`<(?:\w+:)?mergeCell\s[^>]*ref=["'](\w+):(\w+)`)

// findMerges looks ahead, as merged cells are listed after the rows. It matches
// tags, since parsing the XML twice would double the time of reading.
func (b *workbook) findMerges(part string) (merges []merge, _ error) {
	r, err := b.open(part)
	if err != nil {
		return nil, err
	}
	tags := bufio.NewReaderSize(r, 64<<10)
	for {
		tag, err := tags.ReadSlice('>')
		if errors.Is(err, io.EOF) {
			slices.SortFunc(merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
			return merges, nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, damaged(err)
		}
		if !bytes.Contains(tag, []byte("mergeCell")) {
			continue
		}
		if corners := mergeTag.FindSubmatch(tag); corners != nil {
			column, top := parseReference(string(corners[1]))
			if _, bottom := parseReference(string(corners[2])); column >= 0 && bottom > top {
				merges = append(merges, merge{column: column, top: top, bottom: bottom})
			}
		}
	}
}

// parseReference turns "B7" into 1 and 7. The column is negative if there is none.
func parseReference(reference string) (column, row int) {
	letters := strings.TrimRight(reference, "0123456789")
	for _, letter := range letters {
		if letter < 'A' || letter > 'Z' || column > MaxColumns {
			return -1, 0
		}
		column = 26*column + int(letter-'A') + 1
	}
	row, _ = strconv.Atoi(reference[len(letters):])
	return column - 1, row
}

// scanner walks the XML of a large part, several times faster than unmarshalling.
type scanner struct {
	decoder *xml.Decoder
	depth   int // the number of open elements
	started bool
}

func (b *workbook) scan(part string) (*scanner, error) {
	r, err := b.open(part)
	// Some programs write characters that XML forbids.
	allowed := runes.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff {
			return unicode.ReplacementChar
		}
		return r
	})
	return &scanner{decoder: xml.NewDecoder(transform.NewReader(r, allowed))}, err
}

// token gives io.EOF only at the proper end of the part.
func (s *scanner) token() (xml.Token, error) {
	token, err := s.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		s.depth, s.started = s.depth+1, true
	case xml.EndElement:
		s.depth--
	}
	switch {
	case errors.Is(err, io.EOF) && (s.depth > 0 || !s.started), s.depth < 0:
		return nil, damaged(io.ErrUnexpectedEOF)
	case ignoreEOF(err) != nil:
		return nil, damaged(err)
	}
	return token, err
}

// nextStart returns the next element inside the one open at depth, or io.EOF.
func (s *scanner) nextStart(depth int) (xml.StartElement, error) {
	for s.depth >= depth {
		token, err := s.token()
		if start, ok := token.(xml.StartElement); ok || err != nil {
			return start, err
		}
	}
	return xml.StartElement{}, io.EOF
}

// readCell reads the content of the cell or shared string that has just started.
func (s *scanner) readCell(c *cell) error {
	var (
		value, formula []byte
		inside         string
		phonetic       bool // in a reading aid, which is not part of the text
	)
	for depth := s.depth; s.depth >= depth; {
		token, err := s.token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			inside = token.Name.Local
			phonetic = phonetic || inside == "rPh"
		case xml.EndElement:
			inside, phonetic = "", phonetic && token.Name.Local != "rPh"
		case xml.CharData:
			if inside == "f" {
				formula = append(formula, token...)
			} else if inside == "v" || inside == "t" && !phonetic {
				value = append(value, token...)
			}
		}
	}
	c.value, c.formula = string(value), string(formula)
	return nil
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
