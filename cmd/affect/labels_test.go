package main

import (
	"strings"
	"testing"
)

func TestEvalMapsPlainLabels(t *testing.T) {
	model := polarityModel(t)
	for want, rows := range map[string]string{
		"0=negative, 1=positive":             "good,1\nbad,0.0\nso-so,1\nbad,0",
		"-1=negative, 0=neutral, 1=positive": "good,1\nbad,-1\nso-so,0\nbad,1",
		"1=negative, 3=neutral, 5=positive":  "good,5\nbad,1\nso-so,3\ngood,1",
		"中评=neutral, 好评=positive":            "good,好评\nbad,Negative\nso-so,中评\nbad,好评",
	} {
		r := affect(t, "text,label\n"+rows, "eval", "--model", model, "--data", "-", "--json").expect(t, 0, `"accuracy":0.75,`)
		if r.log != "reading the labels as "+want+"\n" {
			t.Errorf("it said %q, want %s", r.log, want)
		}
	}
}

func TestEvalMapsLabelsByFlag(t *testing.T) {
	model := polarityModel(t)
	eval := func(rows, flags string) result {
		return affect(t, "text,label\n"+rows, append([]string{"eval", "--model", model, "--data", "-", "--json"}, strings.Fields(flags)...)...)
	}
	const classes = "so-so,0\ngood,1\nbad,2"
	eval(classes, "").expect(t, exitFailure, `("0", "1", "2")`, "--map-labels")
	eval(classes, "--map-labels 0=neutral,1=positive --map-labels 2=negative").expect(t, 0, `"accuracy":1,`)
	eval("good,-1\nbad,1", "--map-labels -1=positive,1=negative").expect(t, 0, `"accuracy":1,`)
	eval("good,UP\nbad,down", "--map-labels up=positive,Down=negative").expect(t, 0, `"accuracy":1,`)
	eval("good,5\nbad,3\nbad,1", "--map-labels 3=-").expect(t, 0, `"rows":2,"accuracy":1,`, "1=negative, 3=-, 5=positive", "--map-labels: 1")
	eval("bad,3\npoison,5\nbad,1", "--map-labels 3=-").expect(t, exitFailure, "stdin:3")
	eval(classes, "--map-labels negative=2").expect(t, exitFailure, "names none")
	eval(classes, "--map-labels negative").expect(t, exitUsage, "pairs")
	eval(classes, "--map-labels 0=a,0=b").expect(t, exitUsage, "two names")
}

func TestTrainMapsLabels(t *testing.T) {
	stars := tempFile(t, "stars.csv", "text,stars\nzesty,5\nfine,4\nmeh,3\nlimp,1\n")
	dev := tempFile(t, "dev.csv", "text,stars\nsoggy,2\nfair,3\n")
	model, r := trainCounts(t, stars, "--dev", dev, "--map-labels", "1=low,2=low,3=-,4=high,5=high")
	r.expect(t, 0, "rows 3+1")
	affect(t, "", "models", model).expect(t, 0, "Labels: high, low\n")

	model, _ = trainCounts(t, stars)
	affect(t, "", "models", model).expect(t, 0, "Labels: 1, 3, 4, 5\n")

	model, r = trainCounts(t, stars, "--from", polarityModel(t), "--holdout", "0")
	r.expect(t, 0, "5=positive")
	affect(t, "", "predict", "--model", model, "zesty").expect(t, 0, "positive")
}

func TestEvalScoresALexicon(t *testing.T) {
	words := tempFile(t, "words.tsv", "zesty\t1\nlimp\t-1\n")
	data := tempFile(t, "d.csv", "text,label\nzesty,1\nnot zesty,0\nlimp,0\nlimp,1\n")
	affect(t, "", "eval", "--lexicon", words, "--data", data, "--json").expect(t, 0, `"accuracy":0.75,`)
	affect(t, "", "eval", "--negative", tempFile(t, "n.txt", "limp\n"), "--data", data, "--json").expect(t, 0, `"accuracy":0.25,`)
	affect(t, "", "eval", "--lexicon", words, "--model", "polarity", "--data", data).expect(t, exitUsage, "--model")
}

func polarityModel(t *testing.T) string {
	t.Helper()
	model, r := trainCounts(t, tempFile(t, "train.csv", "text,label\ngood,positive\nso-so,neutral\nbad,negative\n"), "--holdout", "0")
	r.expect(t, 0)
	return model
}
