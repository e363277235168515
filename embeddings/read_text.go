package embeddings

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/affect/affect/internal/kernel"
)

const (
	gaps   = " \t"
	blanks = " \t\r\n"
)

// surplus tells a row with too many numbers from one for a word like "web 2.0".
var surplus = regexp.MustCompile(`[ \t]-?\d*\.\d{3,}(?:[eE][-+]?\d+)?$`)

// textRows reads lines of a word and its numbers.
type textRows struct {
	in      *bufio.Reader
	dim     int
	line    int
	numbers []byte
}

func (t *textRows) place() string { return fmt.Sprintf("line %d", max(t.line, 1)) }

func (t *textRows) next() ([]byte, error) {
	for {
		line, err := t.in.ReadSlice('\n')
		if len(line) == 0 {
			return nil, err
		}
		t.line++
		if errors.Is(err, bufio.ErrBufferFull) {
			return nil, fmt.Errorf("the line is past the limit of %d bytes", maxLine)
		}
		if err != nil && err != io.EOF {
			return nil, err
		}
		if line = bytes.TrimRight(line, blanks); len(line) == 0 {
			continue
		}
		word, ok := t.split(line)
		switch {
		case !ok && err == io.EOF:
			return nil, errCut
		case !ok || bytes.ContainsAny(word, gaps) && surplus.Match(word):
			return nil, t.miscount(line)
		}
		return word, nil
	}
}

// split takes the last dim fields as the numbers, so the word may hold spaces.
func (t *textRows) split(line []byte) (word []byte, ok bool) {
	if bytes.Count(line, []byte(" ")) == t.dim && bytes.IndexByte(line, '\t') < 0 {
		word, t.numbers, _ = bytes.Cut(line, []byte(" "))
		return word, true
	}
	word = line
	for range t.dim {
		gap := bytes.LastIndexAny(bytes.TrimRight(word, gaps), gaps)
		if gap < 0 {
			return nil, false
		}
		word = word[:gap]
	}
	t.numbers = line[len(word):]
	if trimmed := bytes.Trim(word, gaps); len(trimmed) > 0 {
		word = trimmed
	}
	return word, true
}

func (t *textRows) miscount(line []byte) error {
	return fmt.Errorf("expected a word and %d numbers, found %d fields", t.dim, len(bytes.Fields(line)))
}

func (t *textRows) parse(into []float32) error {
	rest := t.numbers
	for i := range into {
		start := 0
		for start < len(rest) && isGap(rest[start]) {
			start++
		}
		end := start
		for end < len(rest) && !isGap(rest[end]) {
			end++
		}
		if start == end {
			return fmt.Errorf("expected %d numbers, found %d", t.dim, i)
		}
		number, err := strconv.ParseFloat(string(rest[start:end]), 32)
		if into[i] = float32(number); err != nil || !kernel.Finite(into[i]) {
			return fmt.Errorf("%.40q is not a finite number", rest[start:end])
		}
		rest = rest[end:]
	}
	return nil
}

func isGap(c byte) bool { return c == ' ' || c == '\t' }

// commonDim is how many numbers most of the first lines end with.
func commonDim(start []byte) int {
	votes, common, seen := map[int]int{}, 0, 0
	for line := range bytes.Lines(start) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		dim := countNumbers(line)
		if votes[dim]++; votes[dim] > votes[common] {
			common = dim
		}
		if seen++; seen == 9 {
			break
		}
	}
	return common
}

// countNumbers counts the numbers at the end of a line, after its word.
func countNumbers(line []byte) int {
	for n := 0; ; n++ {
		line = bytes.TrimRight(line, blanks)
		gap := bytes.LastIndexAny(line, gaps)
		if _, err := strconv.ParseFloat(string(line[gap+1:]), 64); gap < 0 || err != nil {
			return n
		}
		line = line[:gap]
	}
}
