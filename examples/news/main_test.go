package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/affect/affect/registry"
)

func TestTheNewsMovesTheScoresOfAComment(t *testing.T) {
	if testing.Short() {
		t.Skip("trains a network")
	}
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "news.affect")
	if err := run(t.Context(), &out, "../data/news-comments.jsonl", path); err != nil {
		t.Fatal(err)
	}
	if strings.Count(out.String(), "weight of the article") != 2 || strings.Count(out.String(), "weight of the votes") != 2 {
		t.Errorf("got\n%s", &out)
	}
	model, err := registry.LoadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p, err := model.PredictBatch(t.Context(), comments)
	if err != nil {
		t.Fatal(err)
	}
	if park, leak := p[0].Scores, p[1].Scores; park["joy"] <= leak["joy"] || park["anger"] >= leak["anger"] {
		t.Errorf("under good news %v, under bad news %v", park, leak)
	}
}
