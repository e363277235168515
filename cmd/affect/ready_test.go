package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadyModels(t *testing.T) {
	data := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(data, []byte("text,label\nwonderful,positive\nawful,negative\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		`"label":"negative"`: {"predict", "--format", "jsonl", "房间太小了"},
		`"label":"positive"`: {"predict", "--format", "jsonl", "--explain", "Loved every minute"},
		`"labels":["fear"]`:  {"predict", "--format", "jsonl", "--model", "en-emotion", "I'm terrified"},
		`"accuracy":1,`:      {"eval", "--json", "--model", "en-polarity", "--data", data},
		"zh-polarity":        {"models"},
		"Weak spots":         {"models", "en-emotion"},
		"saved":              {"train", "--from", "en-polarity", "--data", data, "--out", data + ".affect"},
	} {
		if r := affect(t, "", args...); r.status != 0 || !strings.Contains(r.out+r.log, want) {
			t.Errorf("%q: want %s in %+v", args, want, r)
		}
	}
}
