package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/emotion"
)

var (
	polarities = []string{"negative", "neutral", "positive"}
	emotions   = []string{"anger", "disgust", "fear", "joy", "neutral", "sadness", "surprise"}
)

// row is a text with all that the files say of it.
type row struct {
	text, source string
	polarity     string
	emotions     []string
	place        float64 // in the last file that has it, from 0 to 1
}

// corpus is the rows of one language, each text once.
type corpus struct {
	listed  []*row // file by file, those with a polarity first
	rows    []*row // all but the held ones, evenly mixed
	held    []*row // that no student learns; they calibrate it
	aspects []emotion.Example
}

// Sources of plain statements, which stand in for the neutral rows that reviews and posts lack.
var factual = []string{"baidu", "plots"}

func readCorpus(ctx context.Context, folder, language string) (*corpus, error) {
	c, byText := new(corpus), map[string]*row{}
	for _, name := range []string{"polarity", "emotion", "texts", "aspects"} {
		set, err := dataset.Read(ctx, filepath.Join(folder, language+"-"+name+".jsonl.gz"), dataset.Options{Unlabeled: name == "texts"})
		if err != nil {
			return nil, err
		}
		if name == "aspects" {
			c.aspects = set.Examples
			continue
		}
		for i, e := range set.Examples {
			r := byText[e.Text]
			if r == nil {
				r = &row{text: e.Text, source: e.Extra["source"]}
				byText[e.Text], c.listed = r, append(c.listed, r)
			}
			r.place = float64(i) / float64(len(set.Examples))
			switch {
			case name == "polarity":
				r.polarity = e.Label
			case name == "emotion" && e.Label != "":
				r.emotions = []string{e.Label}
			case name == "emotion":
				r.emotions = e.Labels
			case slices.Contains(factual, r.source):
				r.emotions = []string{"neutral"}
			}
			if r.polarity == "" && len(r.emotions) == 1 {
				r.polarity = polarityOf[r.emotions[0]]
			}
		}
	}
	c.rows = slices.SortedStableFunc(slices.Values(c.listed), func(a, b *row) int { return cmp.Compare(b.place, a.place) })
	c.held = take(c.rows, heldOut, func(r *row) bool { return r.polarity != "" || r.emotions != nil })
	held := map[*row]bool{}
	for _, r := range c.held {
		held[r] = true
	}
	c.rows = slices.DeleteFunc(c.rows, func(r *row) bool { return held[r] })
	return c, nil
}

var heldOut = map[string]int{"goemotions": 3000, "dynasent": 600, "vader": 500, "mr": 500, "cmacd": 800, "snownlp": 800}

// Surprise may be of either kind.
var polarityOf = map[string]string{
	"anger": "negative", "disgust": "negative", "fear": "negative", "sadness": "negative", "joy": "positive", "neutral": "neutral",
}

// take returns the first rows of each source that pass, as many as it has a quota for.
func take(rows []*row, quota map[string]int, pass func(*row) bool) (taken []*row) {
	counts := map[string]int{}
	for _, r := range rows {
		if counts[r.source] < quota[r.source] && pass(r) {
			counts[r.source]++
			taken = append(taken, r)
		}
	}
	return taken
}
