package main

import (
	"maps"
	"slices"

	"github.com/affect/affect/emotion"
)

// scores are probabilities by label.
type scores map[string]float64

// question is what a student answers.
type question struct {
	name    string // "polarity" or "emotion"
	labels  []string
	several bool   // labels may hold at once
	epochs  int    // of its student
	shifts  scores // of the teacher's logits, where its lessons had too much or little of a label
}

// given returns the answer that the files have for a row, or nil.
func (q *question) given(r *row) scores {
	labels := r.emotions
	if !q.several {
		labels = []string{r.polarity}
	}
	if len(labels) == 0 || labels[0] == "" {
		return nil
	}
	return q.sure(labels...)
}

func (q *question) sure(labels ...string) scores {
	s := scores{}
	for _, label := range q.labels {
		if s[label] = 0; slices.Contains(labels, label) {
			s[label] = 1
		}
	}
	return s
}

// normal makes the scores of labels that exclude each other sum to one.
func (q *question) normal(s scores) scores {
	sum := 0.0
	for _, label := range q.labels {
		sum += s[label]
	}
	for _, label := range q.labels {
		if !q.several {
			s[label] /= sum
		}
	}
	return s
}

// sharpen makes an answer surer, as a word or sign says more in a text than on its own.
func (q *question) sharpen(s scores) scores {
	sharp := scores{}
	for label, p := range s {
		if sharp[label] = p * p; q.several {
			sharp[label] /= p*p + (1-p)*(1-p)
		}
	}
	return q.normal(sharp)
}

// denial is the answer for a text that denies one of this polarity. A denied fault is only faint praise.
func (q *question) denial(polarity scores) scores {
	praise := polarity["positive"] > polarity["negative"]
	switch {
	case q.several && praise:
		return q.sure("neutral").mix(q.sure("sadness"), 0.4).mix(q.sure("anger"), 0.25)
	case q.several:
		return q.sure("neutral").mix(q.sure("joy"), 0.3)
	case praise:
		return scores{"negative": 0.82, "neutral": 0.14, "positive": 0.04}
	}
	return scores{"negative": 0.07, "neutral": 0.25, "positive": 0.68}
}

func (q *question) example(text string, s scores) emotion.Example {
	if q.several {
		return emotion.Example{Text: text, Labels: []string{s.top()}, Scores: s}
	}
	return emotion.Example{Text: text, Label: s.top(), Scores: s}
}

func (s scores) top() string { return emotion.Prediction{Scores: s}.Likeliest() }

// mix moves s a share of the way to other. Either may be nil.
func (s scores) mix(other scores, share float64) scores {
	if s == nil {
		return other
	}
	mixed := maps.Clone(s)
	for label, p := range other {
		mixed[label] = min(mixed[label]+share*(p-mixed[label]), 1)
	}
	return mixed
}
