package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func TestModelKeepsNoLocalPath(t *testing.T) {
	lexiconFiles(t, map[string]string{
		"d.csv":       "text,label\n" + strings.Repeat("good XR-7 room,a\nbad damp room,b\n", 10),
		"secret.vec":  "good 1 0\nbad -1 0\n",
		"secret.lex":  "good 2\nbad -2\n",
		"secret.list": "XR-7\n",
	})
	for _, options := range []string{
		"--model textcnn --vectors secret.vec --set sources=[lexicon] --set sources.0.file=secret.lex",
		"--model ngram --set tokenizer=gse --set tokenizer.user_dictionary=secret.list",
	} {
		for _, args := range []string{options, "--from m.affect"} {
			if r := affect(t, "", strings.Fields("train --data d.csv --out m.affect --epochs 2 "+args)...); r.status != 0 {
				t.Fatalf("%s: %s", args, r.log)
			}
			if model, err := os.ReadFile("m.affect"); err != nil || bytes.Contains(model, []byte("secret")) {
				t.Errorf("%s: the model names its files (%v)", args, err)
			}
		}
	}
	if r := affect(t, "", "predict", "--model", "m.affect", "--explain", "--format", "jsonl", "XR-7"); !strings.Contains(strings.ToLower(r.out), `"xr-7"`) {
		t.Errorf("the model has lost its dictionary: %+v", r)
	}
}
