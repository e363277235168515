package registry_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/registry"
)

// prose returns reviews of made-up words, with the frequencies of real ones.
func prose(rows, words int) []emotion.Example {
	r := rand.New(rand.NewPCG(1, 1))
	zipf := rand.NewZipf(r, 1.2, 3, 30_000)
	examples := make([]emotion.Example, rows)
	for i := range examples {
		label := []string{"bad", "good"}[i%2]
		var text strings.Builder
		for range words/2 + r.IntN(words) {
			if fmt.Fprintf(&text, "w%d ", zipf.Uint64()); r.IntN(20) == 0 {
				text.WriteString(". ")
			}
		}
		examples[i] = emotion.Example{Label: label,
			Text: text.String() + label, User: fmt.Sprint(i % 31), Product: fmt.Sprint(i % 17)}
	}
	return examples
}

// BenchmarkPresets times every preset from raw text, on texts of about 100 words.
func BenchmarkPresets(b *testing.B) {
	examples := prose(1000, 100)
	docs := make([]emotion.Document, len(examples))
	for i := range docs {
		docs[i] = examples[i].Document
	}
	for _, preset := range registry.Presets() {
		b.Run(preset.Name, func(b *testing.B) {
			family, err := registry.Preset(preset.Name)
			if err != nil {
				b.Fatal(err)
			}
			if network, ok := family.(emotion.Network); ok && network.Text != nil {
				b.Skip("it needs a checkpoint")
			}
			var model emotion.Model
			train := func() (err error) {
				model, err = family.Fit(b.Context(), examples, emotion.Training{Epochs: 3, AllRows: true})
				return err
			}
			if err := train(); err != nil {
				b.Fatal(err)
			}
			measure(b, "train", len(docs), train)
			measure(b, "batch", len(docs), func() error {
				_, err := model.PredictBatch(b.Context(), docs)
				return err
			})
			next := 0
			measure(b, "single", 1, func() error {
				next++
				_, err := model.Predict(b.Context(), docs[next%len(docs)])
				return err
			})
		})
	}
}

func measure(b *testing.B, name string, docs int, run func() error) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if err := run(); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(b.N*docs)/b.Elapsed().Seconds(), "docs/s")
	})
}
