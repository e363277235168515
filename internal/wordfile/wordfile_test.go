package wordfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/affect/affect/internal/wordfile"
)

func TestRowsWithoutTheTableReader(t *testing.T) {
	for content, want := range map[string]string{
		"\uFEFFa b\t 1\r\n\r\n\"\"\"c\"\t2\r \"d\"": `{1 ["a b" "1"]}{3 ["\"c" "2"]}{4 ["\"d\""]}`,
		"\xff\xfea\x00\t\x001\x00":                  `{1 ["a" "1"]}`,
		"a\n\xba\xc3":                               `{1 ["a"]}f:2: the text is not UTF-8`,
		"PK\x03\x04":                                `f: files other than tab-separated Unicode text need import _`,
	} {
		var got strings.Builder
		for row, err := range (wordfile.File{Path: "f"}).RowsFrom(strings.NewReader(content)) {
			if err != nil {
				got.WriteString(err.Error())
			} else {
				fmt.Fprintf(&got, "{%d %q}", row.Line, row.Cells)
			}
		}
		if !strings.HasPrefix(got.String(), want) {
			t.Errorf("%q: got %s, want %s", content, &got, want)
		}
	}
}
