package auto

import (
	"fmt"
	"strings"
	"testing"

	"github.com/affect/affect/emotion"
)

func TestFewRowsTeachWordsThatTheyLack(t *testing.T) {
	for _, c := range []struct{ keep, leave, unseenKeep, unseenLeave string }{
		{"great lovely excellent perfect amazing", "awful terrible horrible bad poor", "wonderful", "disgusting"},
		{"满意 喜欢 很好 不错 完美", "失望 糟糕 很差 讨厌 垃圾", "精彩", "恶心"},
	} {
		var examples []emotion.Example
		for i := range 30 {
			words := strings.Fields([]string{c.keep, c.leave}[i%2])
			examples = append(examples, emotion.Example{Text: fmt.Sprint(i, " ", words[i/2%len(words)]), Label: []string{"keep", "leave"}[i%2]})
		}
		model := fitAndReload(t, examples, emotion.Training{})
		for text, want := range map[string]string{c.unseenKeep: "keep", c.unseenLeave: "leave"} {
			if p, err := model.Predict(t.Context(), emotion.Document{Text: text}); p.Scores[want] < 0.7 {
				t.Errorf("%s is judged %v (%v)", text, p, err)
			}
		}
	}
}

func TestARareLabelWeighsMoreOnFewRows(t *testing.T) {
	// A tenth of the rows are rare, and they are nine in twenty of those that say "table".
	model, err := Fit(t.Context(), rows(180, "", func(i int, e *emotion.Example) {
		if e.Text, e.Label = fmt.Sprint("window zq", i), fmt.Sprint(i < 18); i < 40 {
			e.Text = fmt.Sprint("table zq", i)
		}
	}), emotion.Training{})
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{"table zq": "true", "window zq": "false"} {
		if p, err := model.Predict(t.Context(), emotion.Document{Text: text}); p.Label != want {
			t.Errorf("%s is judged %v (%v)", text, p, err)
		}
	}
}

func TestValidationDataDoesNotMakeFewRowsMany(t *testing.T) {
	task, err := emotion.NewTask(rows(300, english, nil), emotion.Training{Dev: rows(2000, "another text", nil)})
	if err != nil || !few(task) {
		t.Errorf("300 rows are not few (%v)", err)
	}
}
