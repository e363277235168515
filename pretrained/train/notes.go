package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/store"
)

// notes are the teacher's vectors for the texts that it has read. They are kept
// in a folder, so that a run which stops, or trains the students anew, reads none twice.
type notes struct {
	teacher *emotion.Trained
	folder  string
	pages   int
	vectors map[string][]float32
	glosses map[string]string // what the teacher reads in place of a sign

	labels          []string
	weights, biases []float32 // of the teacher's classifier
}

func openNotes(teacher *emotion.Trained, folder string, glosses map[string]string) (*notes, error) {
	n, state := &notes{teacher: teacher, folder: folder, vectors: map[string][]float32{}, glosses: glosses, labels: teacher.Labels()}, store.New()
	if err := cmp.Or(os.MkdirAll(folder, 0o755), teacher.Scorer().Save(state)); err != nil {
		return nil, err
	}
	for name, tensor := range state.Sub("classifier").All() {
		if name == "weight" {
			n.weights, _ = tensor.Data.([]float32)
		} else {
			n.biases, _ = tensor.Data.([]float32)
		}
	}
	for ; ; n.pages++ {
		file, err := os.Open(n.page())
		if os.IsNotExist(err) {
			return n, nil
		} else if err != nil {
			return nil, err
		}
		if err := cmp.Or(gob.NewDecoder(bufio.NewReader(file)).Decode(&n.vectors), file.Close()); err != nil {
			return nil, err
		}
	}
}

func (n *notes) page() string { return filepath.Join(n.folder, fmt.Sprint(n.pages, ".gob")) }

// gloss returns what the teacher reads for a text. A short one becomes a finished sentence,
// as the teacher takes bare words for subtitles, whose labels say little about them.
func (n *notes) gloss(text string) string {
	const short = 75 // bytes
	text = cmp.Or(n.glosses[text], text)
	first, size := utf8.DecodeRuneInString(text)
	if last, _ := utf8.DecodeLastRuneInString(text); len(text) > short || !unicode.In(last, unicode.Letter, unicode.Digit) {
		return text
	}
	if fold.IsChinese(text) {
		return strings.ReplaceAll(text, " ", "，") + "。"
	}
	return string(unicode.ToUpper(first)) + text[size:] + "."
}

// read has the teacher read those of the texts that are new.
func (n *notes) read(ctx context.Context, texts []string) error {
	var docs []emotion.Document
	for _, text := range texts {
		if _, ok := n.vectors[n.gloss(text)]; !ok {
			n.vectors[n.gloss(text)], docs = nil, append(docs, emotion.Document{Text: n.gloss(text)})
		}
	}
	left := len(docs)
	for batch := range slices.Chunk(docs, 4096) {
		log.Printf("the teacher has %d texts to read", left)
		vectors, err := n.teacher.Vectors(ctx, batch)
		if err != nil {
			return err
		}
		page := map[string][]float32{}
		for i, doc := range batch {
			page[doc.Text], n.vectors[doc.Text] = vectors[i], vectors[i]
		}
		if err := atomicfile.Write(n.page(), func(w io.Writer) error { return gob.NewEncoder(w).Encode(page) }); err != nil {
			return err
		}
		n.pages, left = n.pages+1, left-len(batch)
	}
	return nil
}

// Vectors implements [emotion.Vectorizer], for texts that have been read.
func (n *notes) Vectors(_ context.Context, docs []emotion.Document) (vectors [][]float32, _ error) {
	for _, doc := range docs {
		vectors = append(vectors, n.vectors[n.gloss(doc.Text)])
	}
	return vectors, nil
}

// opinion returns the teacher's probabilities for a question, or nil if it has not read the text.
func (n *notes) opinion(q *question, text string) scores {
	vector := n.vectors[n.gloss(text)]
	if vector == nil {
		return nil
	}
	logits := slices.Clone(n.biases)
	for i, x := range vector {
		kernel.Axpy(logits, x, n.weights[i*len(logits):][:len(logits)])
	}
	s := scores{}
	for i, label := range n.labels {
		if name, ok := strings.CutPrefix(label, q.name+"/"); ok {
			s[name] = 1 / (1 + math.Exp(-float64(logits[i])-q.shifts[name]))
		}
	}
	return q.normal(s)
}
