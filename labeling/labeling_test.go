package labeling_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/export"
	"github.com/affect/affect/labeling"
)

// sheet has plain labelled rows, and then some more.
func sheet(header, good, bad string, more ...string) string {
	lines := []string{header}
	for i := range 30 {
		lines = append(lines, fmt.Sprintf("00%d,lovely great stay number %d,%s", i, i, good), fmt.Sprintf("b%d,awful dirty stay number %d,%s", i, i, bad))
	}
	return strings.Join(append(lines, more...), "\n")
}

func advise(t *testing.T, name, content string, rows int) []labeling.Advice {
	t.Helper()
	set, err := dataset.ReadFrom(t.Context(), strings.NewReader(content), name, dataset.Options{KeepColumns: true})
	if err != nil {
		t.Fatal(err)
	}
	advice, err := labeling.Advise(t.Context(), set, labeling.Options{Rows: rows})
	if err != nil {
		t.Fatal(err)
	}
	return advice
}

func with(task labeling.Task, advice []labeling.Advice) (ids []string) {
	for _, a := range advice {
		if a.Task == task {
			ids = append(ids, a.Row.ID)
		}
	}
	return ids
}

func TestAWrongLabelIsSuspect(t *testing.T) {
	for _, content := range []string{
		sheet("id,text,label", "up", "down", "wrong,lovely great stay,down"),
		sheet("id,text,labels", "up;calm", "down", "wrong,lovely great stay,down"),
	} {
		advice := advise(t, "a.csv", content, 5)
		if first := advice[0]; !slices.Equal(with(labeling.Check, advice), []string{"wrong"}) || !slices.Contains(first.Suggestion, "up") || first.Doubt < 0.5 {
			t.Errorf("to check: %q, the first %+v", with(labeling.Check, advice), first)
		}
	}
}

func TestTheRowsToLabelAreUnsureAndTellOfOthers(t *testing.T) {
	more := []string{"odd,qqq,", "rare,zzz,", "common,noisy lift,", "copy,Noisy lift.,", "empty,,"}
	for i := range 10 {
		more = append(more, fmt.Sprintf("sure,lovely great stay number %d noisy lift,", i))
	}
	advice := advise(t, "a.csv", sheet("id,text,label", "up", "down", more...), 1)
	if next := with(labeling.Label, advice); len(next) != 1 || next[0] != "common" && next[0] != "copy" {
		t.Errorf("to label: %q", next)
	}
	advice = advise(t, "a.csv", sheet("id,text,label", "up", "down", "a,noisy lift,", "a,Noisy lift.,", "empty,,", "known,lovely great stay number 1,"), 9)
	if next := with(labeling.Label, advice); !slices.Equal(next, []string{"a"}) || len(advice) != 64 {
		t.Errorf("to label: %q, among %d rows", next, len(advice))
	}
}

func write(t *testing.T, advice []labeling.Advice, format export.Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := labeling.Write(&out, advice, export.Options{Format: format}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheSheetServesTheNextRound(t *testing.T) {
	first := advise(t, "a.csv", sheet("id,text,情感", "up", "down", "new,=1+1,", "wrong,lovely great stay,down"), 5)
	second := advise(t, "b.xlsx", write(t, first, export.XLSX), 5)
	lines := strings.Split(write(t, second, export.CSV), "\r\n")
	if lines[0] != "\ufeffto_do,suggestion,doubt,source_line,id,text,情感" || len(lines) != 64 ||
		!strings.HasPrefix(lines[1], "label,") || !strings.HasSuffix(lines[1], ",2,new,'=1+1,") ||
		!strings.HasPrefix(lines[2], "check,up,") || !strings.HasSuffix(lines[3], ",000,lovely great stay number 0,up") {
		t.Errorf("the sheet starts %q, and has %d lines", lines[:4], len(lines))
	}
}

func TestWithNoLabelsTheSheetHasAColumnForThem(t *testing.T) {
	for content, header := range map[string]string{"id,text\n1,a\n2,b\n3,c\n": ",id,text,label\r\n", "text,情感\na,\nb,\nc,\n": ",text,情感\r\n"} {
		advice := advise(t, "a.csv", content, 2)
		if out := write(t, advice, export.CSV); len(with(labeling.Label, advice)) != 2 || !strings.Contains(out, header) {
			t.Errorf("%q gives %q", content, out)
		}
	}
}
