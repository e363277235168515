package dataset_test

import (
	"encoding/csv"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Whatever the standard library writes as CSV or JSON is read back as it was.
func TestStandardFilesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a好 ,;\"\n\\{}[]"))), 1, 5).Draw(t, "texts")
		var table, lines strings.Builder
		w := csv.NewWriter(&table)
		w.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		w.UseCRLF = rapid.Bool().Draw(t, "crlf")
		_ = w.Write([]string{"id", "text"})
		var objects []map[string]string
		for i, text := range texts {
			objects = append(objects, map[string]string{"text": text})
			_ = w.Write([]string{"1", text})
			_ = json.MarshalEncode(jsontext.NewEncoder(&lines), objects[i])
		}
		w.Flush()
		array, _ := json.Marshal(objects, jsontext.WithIndent(" "))
		for _, content := range []string{table.String(), lines.String(), string(array)} {
			set, err := read("stdin", content, options{})
			if err != nil || len(set.Examples) != len(texts) {
				t.Fatalf("%q: %v, %v", content, set, err)
			}
			for i, e := range set.Examples {
				if e.Text != texts[i] {
					t.Fatalf("%q: text %d is %q", content, i, e.Text)
				}
			}
		}
	})
}
