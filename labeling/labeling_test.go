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
func sheet(header, good string, more ...string) string {
	lines := []string{header}
	for i := range 30 {
		lines = append(lines, fmt.Sprintf("00%d,lovely great stay number %d,%s", i, i, good), fmt.Sprintf("b%d,awful dirty stay number %d,down", i, i))
	}
	return strings.Join(append(lines, more...), "\n")
}

func review(t *testing.T, name, content string) []labeling.Verdict {
	t.Helper()
	set, err := dataset.ReadFrom(t.Context(), strings.NewReader(content), name, dataset.Options{KeepColumns: true})
	if err != nil {
		t.Fatal(err)
	}
	verdicts, err := labeling.Review(t.Context(), set, labeling.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return verdicts
}

func suspects(verdicts []labeling.Verdict) (ids []string) {
	for _, v := range verdicts {
		if v.Suspect {
			ids = append(ids, v.Row.ID)
		}
	}
	return ids
}

func TestAWrongLabelIsSuspect(t *testing.T) {
	for _, content := range []string{
		sheet("id,text,label", "up", "wrong,lovely great stay,down"),
		sheet("id,text,labels", "up;calm", "wrong,lovely great stay,down"),
	} {
		verdicts := review(t, "a.csv", content)
		if first := verdicts[0]; !slices.Equal(suspects(verdicts), []string{"wrong"}) || !slices.Contains(first.Suggestion, "up") || first.Doubt < 0.5 {
			t.Errorf("to check: %q, the first %+v", suspects(verdicts), first)
		}
	}
}

func write(t *testing.T, verdicts []labeling.Verdict, format export.Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := labeling.Write(&out, verdicts, export.Options{Format: format}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheSheetServesTheNextRound(t *testing.T) {
	first := review(t, "a.csv", sheet("id,text,情感", "up", "new,=1+1,", "wrong,lovely great stay,down"))
	second := review(t, "b.xlsx", write(t, first, export.XLSX))
	lines := strings.Split(write(t, second, export.CSV), "\r\n")
	if lines[0] != "\ufeffto_do,suggestion,doubt,source_line,id,text,情感" || len(lines) != 64 ||
		!strings.HasPrefix(lines[1], "check,up,") || !strings.HasSuffix(lines[2], ",3,000,lovely great stay number 0,up") ||
		lines[62] != ",,,63,new,'=1+1," {
		t.Errorf("the sheet starts %q, and has %d lines", lines[:4], len(lines))
	}
}
