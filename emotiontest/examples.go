package emotiontest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/affect/affect/emotion"
)

// Examples returns a small made-up data set with three labels, always the same.
// Most rows have every field of a document, with "shop" and "price" in Extra;
// some have only their text.
func Examples() []emotion.Example {
	labels := []string{"anger", "joy", "sadness"}
	cues := [][]string{
		{"terrible", "rude", "bad", "愤怒", "差"},
		{"excellent", "happy", "good", "高兴", "好"},
		{"sad", "lonely", "poor", "难过", "失望"},
	}
	filler := strings.Fields("room staff film story very not 房间 服务 很 不")
	r := rand.New(rand.NewPCG(1, 1))
	sentence := func(label int) string {
		var words []string
		for range 1 + r.IntN(3) {
			words = append(words, filler[r.IntN(len(filler))], cues[label][r.IntN(len(cues[label]))])
		}
		return strings.Join(words, " ") + " !"
	}
	examples := make([]emotion.Example, 72)
	for i := range examples {
		label := i % len(labels)
		doc := emotion.Document{ID: fmt.Sprint(i), Text: sentence(label)}
		for range i % 4 {
			doc.Text += " " + sentence(label)
		}
		if i%7 != 6 {
			doc.Article = fmt.Sprintf("story %d . %s", i%18, strings.Join(cues[label], " "))
			doc.Votes = map[string]float64{"anger": 1, "joy": float64(i % 2), "sadness": 2}
			doc.Votes[labels[(label+i%5/4)%3]] += 9 // votes that always gave the label would be no input
			doc.User, doc.Product = fmt.Sprint("user", i%5), fmt.Sprint("product", i%4)
			doc.Context = []string{sentence(label), sentence(label)}[:1+i%2]
			doc.Time = time.Date(2020, time.January, 1+5*i, 0, 0, 0, 0, time.UTC)
			doc.Extra = map[string]string{"shop": fmt.Sprint("shop", i%6), "price": fmt.Sprint(10*label + i%8)}
		}
		examples[i] = emotion.Example{Document: doc, Label: labels[label]}
	}
	return examples
}

// oddTexts are what real data holds now and then.
var oddTexts = []string{
	"", " \r\n\t", "!", "good", "unheard-of 生僻 wörds 👩‍👩‍👧", "nul\x00 and \xff\xfe bytes",
	strings.Repeat("a", 3000),
	strings.Repeat("good 差 ", 600),
	strings.Repeat("bad room. 很好。\n", 200),
}

// probes returns documents to predict: some of the examples, then odd ones.
func probes(examples []emotion.Example) []emotion.Document {
	var docs []emotion.Document
	for _, example := range examples[:min(len(examples), 8)] {
		docs = append(docs, example.Document)
	}
	for _, text := range oddTexts {
		docs = append(docs, emotion.Document{Text: text})
	}
	return append(docs, emotion.Document{
		Text: "good", Article: " ", Votes: map[string]float64{"unseen": 1}, User: "unseen", Product: "unseen",
		Context: []string{""}, Time: time.Date(1900, time.May, 1, 0, 0, 0, 0, time.UTC), Extra: map[string]string{"unseen": "1"},
	})
}

// retarget returns Examples with another kind of answer.
func retarget(kind emotion.Kind) []emotion.Example {
	examples := Examples()
	for i := range examples {
		switch example := &examples[i]; kind {
		case emotion.MultiLabel:
			example.Label, example.Labels = "", []string{example.Label, "surprise"}[:1+i%2]
		case emotion.VoteShares:
			example.Label = ""
		}
	}
	return examples
}
