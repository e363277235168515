package main

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSayFillsSlots(t *testing.T) {
	book := readPhrasebook("# A comment\nthing:\n\tthe {noun}\nnoun:\n\tcup\nevent denied:\n\t{thing} never {worded}\n")
	got := book.say(rand.New(rand.NewPCG(1, 1)), "event denied", forms("leak/leaks/leaked/leaking"))
	if want := "the cup never leaked"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPhrasebooksAreSound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, book := range []phrasebook{readPhrasebook(englishPhrases), readPhrasebook(chinesePhrases)} {
		for _, class := range book.classes() {
			good, bad := book[class+" good"], book[class+" bad"]
			if len(good) == 0 || len(bad) == 0 {
				t.Fatalf("%s lacks a side", class)
			}
			words := slices.Concat(good, bad, book[class+" plain"])
			patterns := slices.Concat(book[class+" affirmed"], book[class+" denied"])
			for i, word := range words {
				if slices.Contains(words[:i], word) {
					t.Errorf("%s has %q twice", class, word)
				}
				book["all"] = []string{strings.Join(patterns, "\n")}
				if text := book.say(random, "all", forms(word)); strings.ContainsAny(text, "{}/") {
					t.Errorf("%q leaves a slot unfilled in %q", word, text)
				}
			}
		}
	}
}
