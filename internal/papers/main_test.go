package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/registry"
)

func TestEveryEntryIsASpecAndEveryClaimNamesEntries(t *testing.T) {
	for _, s := range studies() {
		var names []string
		for _, e := range s.entries {
			if _, err := registry.Preset(e.preset, e.set...); err != nil || slices.Contains(names, e.name) {
				t.Errorf("%s, %s: repeated, or %v", s.Title, e.name, err)
			}
			names = append(names, e.name)
		}
		for _, c := range s.claims {
			for _, name := range append(c.losers, c.winner) {
				if !slices.Contains(names, name) {
					t.Errorf("%s has no entry %s", s.Title, name)
				}
			}
		}
	}
}

func TestThePageShowsTheResults(t *testing.T) {
	results, err := openResults("results.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var want bytes.Buffer
	got, err := os.ReadFile("../../doc/papers.md")
	if err := cmp.Or(err, writePage(&want, studies(), results)); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("the page is out of date; write it with -seeds 0 (%v)", err)
	}
}

func TestPiecesAddUpAndNoRunIsRepeated(t *testing.T) {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	folder := t.TempDir()
	var rows bytes.Buffer
	zipped := gzip.NewWriter(&rows)
	good, bad := `{"text":"good","label":"yes"}`+"\n", `{"text":"bad","label":"no"}`+"\n"
	_, err := zipped.Write([]byte(strings.Repeat(good+good+good+bad, 10)))
	must(err)
	must(zipped.Close())
	must(os.Mkdir(filepath.Join(folder, "toy"), 0o777))
	for _, name := range []string{"train", "test"} {
		must(os.WriteFile(filepath.Join(folder, "toy", name+".jsonl.gz"), rows.Bytes(), 0o666))
	}
	toy := []study{{
		Title: "Toy", data: "toy", Metrics: []metric{accuracy},
		entries: []entry{slow(preset("naive-bayes")), preset("majority")},
		claims:  []claim{beats("`naive-bayes`", "`majority`"), beats("`majority`", "`naive-bayes`")},
	}}
	expect := func(data, only string, seeds int, wanted ...string) {
		t.Helper()
		j := job{data: data, results: filepath.Join(folder, "results"), page: filepath.Join(folder, "page"), only: *regexp.MustCompile(only), seeds: seeds}
		must(j.do(t.Context(), toy))
		page, err := os.ReadFile(j.page)
		must(err)
		for _, want := range wanted {
			if !bytes.Contains(page, []byte(want)) {
				t.Errorf("the page lacks %q:\n%s", want, page)
			}
		}
	}
	expect(folder, "/majority$", 1, "| `majority` | 0.750 | 1 |", "Not run: `naive-bayes`.")
	whole := []string{
		"| `naive-bayes` | 1.000 | 1 |", "| `majority` | 0.750 ± 0.000 | 3 |",
		"`naive-bayes` is ahead of `majority`.", "`majority` is **behind** `naive-bayes`.",
	}
	expect(folder, "", 3, whole...)
	expect("no such folder", "", 3, whole...)
}
