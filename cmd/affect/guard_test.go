package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRepeatedFlagIsWrongUsage(t *testing.T) {
	for want, line := range map[string]string{
		"--model":  "predict --model a --model b text",
		"--output": "predict --out a.csv --output b.csv text",
		"--seed":   "embed train --data a --out b --seed 1 --seed 2",
		"--time":   "topics predict --model a --time --no-time text",
	} {
		affect(t, "", strings.Fields(line)...).expect(t, exitUsage, want+" may be given only once")
	}
}

func TestOutputNeverReplacesAnInput(t *testing.T) {
	const content = "text,label\ngood,up\nbad,down\n"
	file := tempFile(t, "file.csv", content)
	link := filepath.Join(t.TempDir(), "link.csv")
	if err := os.Symlink(file, link); err != nil {
		t.Skip(err)
	}
	spec := tempFile(t, "spec.yaml", affect(t, "", "models", "textcnn").out)
	names := strings.NewReplacer("FILE", file, "LINK", link, "FOLDER", filepath.Dir(file), "DATA", englishSample, "SPEC", spec)
	for _, line := range []string{
		"predict --output FILE <",
		"predict --input FILE --output LINK",
		"predict --input FOLDER --output LINK",
		"predict --input FILE >>",
		"predict < >>",
		"train --data - --out FILE <",
		"train --data DATA --dev FILE --out FILE",
		"train --data DATA --model textcnn --set words.file=LINK --out FILE",
		"train --data DATA --model SPEC --set tokenizer=gse --set tokenizer.user_dictionary=FILE --out FILE",
		"embed train --data - --out FILE <",
		"embed convert --vectors FILE --out FILE",
		"lexicon build --data - --out FILE <",
		"lexicon score --rules FILE --output FILE good",
		"topics report --model DATA --data - --out FILE <",
	} {
		opened, err := os.OpenFile(file, os.O_RDWR|os.O_APPEND, 0)
		if err != nil {
			t.Fatal(err)
		}
		var (
			in   io.Reader
			out  = io.Discard
			log  strings.Builder
			args []string
		)
		for word := range strings.FieldsSeq(line) {
			switch word {
			case "<":
				in = opened
			case ">>":
				out = opened
			default:
				args = append(args, names.Replace(word))
			}
		}
		status := run(t.Context(), args, newConsole(in, out, &log))
		if opened.Close(); status != exitUsage || !strings.Contains(log.String(), " input") || contentOf(t, file) != content {
			t.Fatalf("%s: status %d, %s", line, status, &log)
		}
	}
}
