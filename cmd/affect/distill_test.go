package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/affect/affect/checkpoint/checkpointtest"
)

func TestDistill(t *testing.T) {
	out := filepath.Join(t.TempDir(), "student.affect")
	data := tempFile(t, "rows.csv", "text,label\n"+strings.Repeat("good room,up\nbad room,down\n", 3))
	texts := tempFile(t, "texts.txt", "good\nbad\ngood good room\n")
	teacher, _ := trainCounts(t, data, "--model", "ngram")
	encoder := checkpointtest.Write(t, checkpointtest.Spec{})
	for _, flags := range [][]string{{"--teacher", teacher, "--unlabeled", texts}, {"--teacher", encoder, "--data", data}} {
		affect(t, "", append([]string{"distill", "--out", out, "--epochs", "60"}, flags...)...).expect(t, 0, "saved "+out)
		affect(t, "", "eval", "--model", out, "--data", data, "--json").expect(t, 0, `"accuracy":1,`)
	}
	affect(t, "", "distill", "--teacher", teacher, "--out", out).expect(t, exitUsage, "--data, --unlabeled or both")
	affect(t, "", "distill", "--teacher", teacher, "--unlabeled", texts, "--out", teacher).expect(t, exitUsage, "would destroy")
	affect(t, "", "distill", "--teacher", encoder, "--unlabeled", texts, "--out", out).expect(t, exitFailure, "no classifier")
	affect(t, "", "distill", "--teacher", teacher, "--data", tempFile(t, "other.csv", "text,label\nok,up\nso so,level\n"), "--out", out).
		expect(t, exitFailure, "other.csv", "3", `"level" is not one of the teacher's`)
}
