package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestRepeatedDataReadsAllFiles(t *testing.T) {
	first := tempFile(t, "a,b.csv", "text,label\ngood,up\nbad,down\n")
	second := tempFile(t, "c.tsv", "id\tshop\ttext\tlabel\n7\tNY\tzesty\tUp\n")
	model, r := trainCounts(t, "", "--data", first, "--data", second, "--holdout", "0")
	r.expect(t, 0, "2 labels from 3 rows")
	affect(t, "", "eval", "--model", model, "--data", first, "--data", second, "--json").expect(t, 0, `"rows":3,"accuracy":1,`)

	predict := []string{"predict", "--model", model, "--format", "csv", "--input", first, "--data", "-", "--input", second}
	affect(t, "bad\ngood\n", predict...).expect(t, 0, "id,text,label", "\n,good,up", "\n7,zesty,up")
	if r := affect(t, "bad\ngood\n", append(predict, "--carry")...).expect(t, 0, "shop", "NY"); strings.Count(r.out, "\n") != 6 {
		t.Errorf("five rows gave:\n%s", r.out)
	}
	if r := affect(t, "bad\n", append(predict, "--input", "absent.csv")...).expect(t, exitFailure, "absent.csv"); r.out != "" {
		t.Errorf("a missing file was found only after %s", r.out)
	}

	embed := []string{"embed", "train", "--min-count", "1", "--out", filepath.Join(t.TempDir(), "v.txt"), "--data", englishSample}
	affect(t, "", append(embed, "--data", second)...).expect(t, 0)
	if !strings.Contains(contentOf(t, embed[5]), "\nzesty ") || !strings.Contains(contentOf(t, embed[5]), "\nrude ") {
		t.Error("the vectors lack one file's words")
	}
}

func TestOnlyTheFieldsThatAModelReadsCanStopIt(t *testing.T) {
	data := tempFile(t, "d.csv", "time,text,label\n2023-05-01,good,up\nsoon,bad,down\n")
	model, r := trainCounts(t, data, "--holdout", "0")
	if r.expect(t, 0, "2 rows"); strings.Contains(r.log, "soon") {
		t.Errorf("an unused column is mentioned: %s", r.log)
	}
	affect(t, "", "predict", "--model", model, "--data", data).expect(t, 0, "down")
	affect(t, "", "eval", "--model", model, "--data", data).expect(t, 0, "2 rows")

	model, r = trainCounts(t, data, "--holdout", "0", "--set", "reads=[time]")
	r.expect(t, 0, "without their time: 1", "d.csv:3")
	affect(t, "", "predict", "--model", model, "--data", data).expect(t, exitFailure, "d.csv:3")
}

func TestMissingFieldsAreNamedOnce(t *testing.T) {
	model, _ := trainCounts(t, tempFile(t, "d.csv", "text,label,user,product\ngood,up,ann,tea\nbad,down,bo,tea\n"),
		"--holdout", "0", "--set", "reads=[user, product]")
	plainRows := strings.Repeat("good,up,\n", batchRows)
	for input, want := range map[string]string{
		"text,label,user\n" + plainRows + plainRows:                   "product, user",
		"text,label,user\n" + plainRows + "bad,down,bo\n" + plainRows: "product",
		"text,label,user,product\ngood,up,ann,\nbad,down,,tea\n":      "",
	} {
		if want != "" {
			want = "the model learned with " + want + ", which the input lacks; it judged by the rest\n"
		}
		for _, verb := range []string{"predict", "eval"} {
			if r := affect(t, input, verb, "--model", model, "--data", "-").expect(t, 0); r.log != want {
				t.Errorf("%s said %q, want %q", verb, r.log, want)
			}
		}
	}
}
