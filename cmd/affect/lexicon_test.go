package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func lexiconFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLexiconBuildThenScore(t *testing.T) {
	lexiconFiles(t, map[string]string{
		"texts.txt": strings.Repeat("good and roomy\nbad and damp\n", 20),
		"words.vec": "good 1 0\nbad -1 0\nmusty -1 0.1\nroomy 1 0.1\n",
		"rules.tsv": "nae\tnegator\n",
		"mine.txt":  "; mine\ndamp\n",
	})
	if r := affect(t, "", "lexicon", "build", "--data", "texts.txt", "--out", "l.tsv", "--vectors", "words.vec"); r.status != 0 {
		t.Fatal(r.log)
	}
	for args, want := range map[string]string{
		"--lexicon l.tsv damp":                     "negative",
		"--lexicon l.tsv musty":                    "negative",
		"--lexicon l.tsv --positive mine.txt damp": "positive",
		"--rules rules.tsv nae不错":                  "negative",
		"damp":                                     "neutral",
		"这家店我不满意":                                  "negative",
	} {
		r := affect(t, "", strings.Fields("lexicon score --format jsonl "+args)...)
		if !strings.HasPrefix(r.out, `{"label":"`+want) {
			t.Errorf("%s: got %+v, want %s", args, r, want)
		}
	}
}

func TestLexiconAsPublished(t *testing.T) {
	lexiconFiles(t, map[string]string{"nine.csv": "word,valence\ndank,2\ncosy,8\n", "gbk.txt": "\xba\xc3\n"})
	for args, want := range map[string]string{
		"score --format jsonl --lexicon nine.csv dank":                  "as in --scale 1,9",
		"score --format jsonl --lexicon nine.csv --scale 1,9 dank":      `"label":"negative"`,
		"score --format jsonl --negative gbk.txt 好":                     "with --list-encoding",
		"score --format jsonl --negative gbk.txt --encoding gbk 好":      `"label":"negative"`,
		"score --format jsonl --negative gbk.txt --list-encoding gbk 好": `"label":"negative"`,
		"convert --lexicon nine.csv --scale 1,9 --out l.tsv":            "2 words",
	} {
		if r := affect(t, "", strings.Fields("lexicon "+args)...); !strings.Contains(r.out+r.log, want) {
			t.Errorf("%s: got %+v, want %s", args, r, want)
		}
	}
	if text, err := os.ReadFile("l.tsv"); string(text) != "cosy\t0.75\ndank\t-0.75\n" {
		t.Errorf("converted to %q, %v", text, err)
	}
}

func TestLexiconByLabel(t *testing.T) {
	lexiconFiles(t, map[string]string{"d.csv": "text,label\n" + strings.Repeat("puppy news,joy\ntax news,../怒\n", 3)})
	if r := affect(t, "", "lexicon", "build", "--by-label", "--data", "d.csv", "--out", "e.tsv"); r.status != 0 {
		t.Fatal(r.log)
	}
	for path, top := range map[string]string{"e.joy.tsv": "puppy\t", "e...%2F怒.tsv": "tax\t"} {
		if text, err := os.ReadFile(path); err != nil || !strings.HasPrefix(string(text), top) {
			t.Errorf("%s: got %q, %v", path, text, err)
		}
	}
}

func TestLexiconDefaultsCanBeGivenBack(t *testing.T) {
	files, args := map[string]string{}, []string{"lexicon", "score", "--format", "jsonl", "not very good, but 非常满意, bad"}
	want := affect(t, "", args...)
	for _, list := range []string{"positive", "negative", "rules"} {
		files[list], args = affect(t, "", "lexicon", "defaults", list).out, append(args, "--"+list, list)
	}
	lexiconFiles(t, files)
	if got := affect(t, "", args...); got != want || got.status != 0 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLexiconBuildRefuses(t *testing.T) {
	lexiconFiles(t, map[string]string{"texts.txt": "good\ngreat\n", "seeds.txt": "bearish\n"})
	for args, want := range map[string]result{
		"--out l.tsv --negative seeds.txt":     {log: `"bearish"; give others with --negative`, status: 1},
		"--out seeds.txt --negative seeds.txt": {log: "would destroy", status: 2},
		"--out l.tsv --scope page":             {log: "scope", status: 2},
		"--out l.tsv --by-label --window 3":    {log: "--by-label takes no", status: 2},
	} {
		if r := affect(t, "", strings.Fields("lexicon build --data texts.txt "+args)...); r.status != want.status || !strings.Contains(r.log, want.log) {
			t.Errorf("%s: got %+v, want %+v", args, r, want)
		}
	}
	if names, _ := filepath.Glob("*"); len(names) != 2 {
		t.Errorf("left %v", names)
	}
}
