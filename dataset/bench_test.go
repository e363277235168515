package dataset_test

import (
	"io"
	"strings"
	"testing"

	"github.com/affect/affect/dataset"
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

func BenchmarkWrite(b *testing.B) {
	result := dataset.Result{Prediction: prediction}
	result.Row.Text = "so tired today, 太累了"
	for _, format := range []dataset.Format{dataset.JSONL, dataset.CSV, dataset.Table} {
		b.Run(string(format), func(b *testing.B) {
			w, _ := dataset.NewWriter(io.Discard, dataset.Output{Format: format, Labels: []string{"高兴", "-1"}, Width: 80})
			b.ReportAllocs()
			for b.Loop() {
				if err := w.Write(result); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
