package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTopicsVerbs(t *testing.T) {
	dir := t.TempDir()
	data, model, page := filepath.Join(dir, "news.jsonl"), filepath.Join(dir, "news.affect"), filepath.Join(dir, "news.html")
	var rows strings.Builder
	for i := range 40 {
		fmt.Fprintf(&rows, `{"text":"flood warning river \u001b[2J n%d","time":"2024-03-%02d","votes":{"sad":9,"love":1}}`+"\n", i%4, 1+i%20)
		fmt.Fprintf(&rows, `{"text":"panda cub zoo n%d","time":"2024-08-%02d","votes":{"sad":1,"love":9}}`+"\n", i%4, 1+i%20)
	}
	if err := os.WriteFile(data, []byte(rows.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	const undecided = `{"id":"x","text":"river zoo","time":"2024-%s-10"}` + "\n"
	for _, c := range []struct{ stdin, command, want string }{
		{"", "train --model btmese --set topics=2 --epochs 40 --data DATA --out MODEL", ""},
		{"", "topics show --model MODEL", "panda cub"},
		{"", "topics show timeline --model MODEL", "90%"},
		{"", "topics show surprises --model MODEL --data DATA", " 90%  "},
		{"", "topics show --json --model MODEL", `"labels":["love","sad"]`},
		{"", "topics infer --model MODEL panda", `"time":"2024-08`},
		{fmt.Sprintf(undecided, "03"), "topics predict --model MODEL --format jsonl", `"label":"sad"`},
		{fmt.Sprintf(undecided, "08"), "topics predict --model MODEL --format jsonl", `"label":"love"`},
		{"", "topics eval --model MODEL --data DATA", "NDCG@1         1.0000         1.0000"},
		{"", "topics choose --data DATA --topics 1,2 --epochs 20", "perplexity"},
		{"", "topics report --model MODEL --out PAGE --title Spring", ""},
	} {
		args := strings.Fields(c.command)
		for i, arg := range args {
			args[i] = strings.NewReplacer("DATA", data, "MODEL", model, "PAGE", page).Replace(arg)
		}
		if got := affect(t, c.stdin, args...); got.status != 0 || !strings.Contains(got.out, c.want) || strings.Contains(got.out, "\x1b") {
			t.Fatalf("%s: %+v, want %q", c.command, got, c.want)
		}
	}
	if html, err := os.ReadFile(page); err != nil || !strings.Contains(string(html), "<title>Spring") {
		t.Errorf("the report is missing or has no title: %v", err)
	}
	if got := affect(t, "", "topics", "report", "--model", model, "--out", model); got.status != exitUsage {
		t.Errorf("a report over its model: %+v", got)
	}
	if got := affect(t, "", "topics", "show", "surprises", "--model", model); got.status != exitUsage || !strings.Contains(got.log, "--data") {
		t.Errorf("surprises without articles: %+v", got)
	}
	bad := `{"text":"a","time":"2024-03-01","votes":{"sad":1,"love":2}}` + "\n" + `{"text":"b","time":"soon","votes":{"sad":1}}` + "\n"
	if got := affect(t, bad, "train", "--model", "btmese", "--data", "-", "--out", model); got.status != exitFailure || !strings.Contains(got.log, "stdin:2") {
		t.Errorf("an unreadable date: %+v", got)
	}
}
