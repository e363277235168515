package dataset_test

import (
	"strings"
	"testing"
)

func BenchmarkRead(b *testing.B) {
	review := strings.Repeat("The film was long, and the 演员 were rather good. ", 26)
	for _, c := range []struct{ name, header, row string }{
		{"reviews.jsonl", "", `{"text": "` + review + `\"Fine\"", "label": "positive"}`},
		{"reviews.csv", "text,label\n", `"` + review + `""Fine""",positive`},
		{"reviews.txt", "", review},
		{"tweets.txt", "", "so tired today"},
		{"votes.jsonl", "", `{"text": "so tired today", "votes": {"joy": 1, "anger": 20, "fear": 3}, "time": "2016-06-05T14:00:04Z"}`},
	} {
		content := c.header + strings.Repeat(c.row+"\n", 25000)
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := read(c.name, content, options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
