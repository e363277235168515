package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/affect/affect/dataset/table"
)

// list prints each row as "line:cell|cell", and then any error.
func list(content string, o table.Options) string {
	var rows []string
	for row, err := range table.Rows(strings.NewReader(content), "f", o) {
		if err != nil {
			return strings.Join(append(rows, err.Error()), " ")
		}
		rows = append(rows, fmt.Sprintf("%d:%s", row.Line, strings.Join(row.Cells, "|")))
	}
	return strings.Join(rows, " ")
}

func TestRowsOfAList(t *testing.T) {
	for _, c := range []struct {
		name, content string
		options       table.Options
		want          string
	}{
		{"spaces", "糟糕 -3.2\n\n满意  2,1\n好 1\n", table.Options{}, "1:糟糕|-3.2 3:满意|2,1 4:好|1"},
		{"tabs", "My list\nnot good\t-1\t[1, 2]\n\":(\t-2\t[2, 2]\n", table.Options{}, `1:My list 2:not good|-1|[1, 2] 3:":(|-2|[2, 2]`},
		{"commas", "word, score\r\n\"so, so\", 0\r\n", table.Options{}, "1:word|score 2:so, so|0"},
		{"comments", "# a, b\n# c, d\nx;1\n", table.Options{Comment: "#"}, "3:x|1"},
		{"phrases", "not good\nso bad\n", table.Options{Separators: []string{"\t"}}, "1:not good 2:so bad"},
		{"emoji in gbk", "\xba\xc3\x94\x39\xfc\x36 1\n", table.Options{Encoding: "gbk"}, "1:好😀|1"},
		{"empty", "", table.Options{}, ""},
	} {
		if got := list(c.content, c.options); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	if got := list("a 1\n\xba\xc3 1\n", table.Options{}); !strings.HasPrefix(got, "f:2: not UTF-8") {
		t.Errorf("got %q", got)
	}
}
