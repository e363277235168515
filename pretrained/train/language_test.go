package main

import (
	"maps"
	"strings"
	"testing"
)

func TestCapitalsCountOnlyInsideCasedSentences(t *testing.T) {
	lower, capital := countCapitals(&corpus{rows: []*row{{text: "We met Dana by the Rose garden. Then a rose fell"}, {text: "all in small: dana"}}})
	if !maps.Equal(capital, map[string]int{"dana": 1, "rose": 1}) || lower["rose"] != 1 || lower["dana"] != 0 {
		t.Errorf("small %v, capital %v", lower, capital)
	}
}

func TestTheGlossaryGivesEachSignOneMeaning(t *testing.T) {
	seen := map[string]bool{}
	for line := range strings.Lines(glossary) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if strings.HasPrefix(line, "#") {
			continue
		}
		if len(fields) != 3 {
			t.Fatalf("the line %q has %d fields", line, len(fields))
		}
		for sign := range strings.SplitSeq(fields[2], "|") {
			if seen[sign] || sign == "" {
				t.Errorf("%q is empty or repeated", sign)
			}
			seen[sign] = true
		}
	}
}

func TestTheTeacherReadsShortTextsAsSentences(t *testing.T) {
	n := notes{glosses: map[string]string{":)": "I am happy."}}
	for text, want := range map[string]string{"tedious": "Tedious.", "很干净 不错": "很干净，不错。", "why?": "why?", ":)": "I am happy."} {
		if got := n.gloss(text); got != want {
			t.Errorf("%q is read as %q", text, got)
		}
	}
}
