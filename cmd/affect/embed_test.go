package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestEmbed(t *testing.T) {
	t.Chdir(t.TempDir())
	corpus := strings.Repeat("Cats chase mice\nDogs chase mice\nRain falls softly\nSnow falls softly\n", 200)
	if err := os.WriteFile("corpus.txt", []byte(corpus), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args     string
		status   int
		out, log string
	}{
		{"train --data corpus.txt --out a.vec --dim 8 --sample 1", 0, "", "saved a.vec: 8 words of 8 dimensions"},
		{"similar --vectors a.vec -n 1 Cats", 0, "dogs", ""},
		{"similar --vectors a.vec -n 1 cats rain --minus dogs", 0, "snow", ""},
		{"convert --vectors a.vec --out b.bin.gz", 0, "", "saved b.bin.gz"},
		{"convert --vectors b.bin.gz --out c.vec", 0, "", "saved c.vec"},
		{"convert --vectors a.vec --out d.txt --format glove --limit 3", 0, "", "3 words"},
		{"train --data corpus.txt --from d.txt --out e.vec", 0, "", "saved e.vec: 8 words of 8 dimensions"},
		{"similar --vectors a.vec zebras", exitFailure, "", `a.vec: no vector for the word "zebras"`},
		{"similar --vectors corpus.txt cats", exitFailure, "", "corpus.txt: not a file of word vectors"},
		{"train --data corpus.txt --out a.vec --min-count 999", exitFailure, "", "--min-count"},
		{"train --data corpus.txt --out a.vec --method glove", exitUsage, "", "skipgram"},
		{"train --data corpus.txt --out corpus.txt", exitUsage, "", "would destroy"},
	} {
		got := affect(t, "", strings.Fields("embed "+c.args)...)
		if got.status != c.status || !strings.HasPrefix(got.out, c.out) || !strings.Contains(got.log, c.log) {
			t.Errorf("%s: got %+v", c.args, got)
		}
	}
	trained, _ := os.ReadFile("a.vec")
	converted, _ := os.ReadFile("c.vec")
	if !strings.HasPrefix(string(trained), "8 8\n") || !slices.Equal(trained, converted) {
		t.Errorf("trained:\n%s\nto binary and back:\n%s", trained, converted)
	}
}
